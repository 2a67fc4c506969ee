#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "kernels/rays/path_point.hpp"
#include "run/pipeline.hpp"

namespace raytrace::products {

/// Appends `count` ray states to the columns of time, position and slowness that a group has, in the survey's
/// coordinates. read(column, first, span<T>) fetches values from one of `columns`.
template <class T, int D, class Read>
void put_states(const run::Batch& batch, const std::string& group, const kernels::PathPoint<T*, D>& columns,
                std::int64_t count, Read read) {
  const model::Model& model = batch.run.survey.model;
  const physics::Frame& frame = model.frame;

  const auto put_as_it_is = [&](const char* name, const T* column) {
    batch.out.put_pieces<T>(group + name, count,
                            [&](std::int64_t first, std::span<T> out) { read(column, first, out); });
  };
  const auto piece_of = [&](const T* column, std::int64_t first, std::size_t size) {
    std::vector<T> values(size);
    read(column, first, std::span(values));
    return values;
  };
  // A float32 on the far edge stands for that edge exactly.
  const auto put_position = [&](const char* name, const T* column, bool is_moved, double edge,
                                auto to_survey) {
    if (!is_moved) return put_as_it_is(name, column);
    batch.out.put_pieces<double>(group + name, count, [&](std::int64_t first, std::span<double> out) {
      std::ranges::transform(piece_of(column, first, out.size()), out.begin(),
                             [&](T at) { return to_survey(at == static_cast<T>(edge) ? edge : at); });
    });
  };
  const bool is_flattened = frame.radius != 0;
  const auto put_slowness = [&](const char* name, const T* column) {
    if (!is_flattened) return put_as_it_is(name, column);
    batch.out.put_pieces<double>(group + name, count, [&](std::int64_t first, std::span<double> out) {
      std::ranges::transform(piece_of(column, first, out.size()),
                             piece_of(columns.position.z, first, out.size()), out.begin(),
                             [&](T slowness, T depth) { return slowness / frame.shrink(depth); });
    });
  };

  put_as_it_is("/t", columns.t);
  put_position("/x", columns.position.x, frame.x0 != 0, model.width,
               [&](double x) { return frame.survey_x(x); });
  put_position("/z", columns.position.z, frame.z0 != 0 || is_flattened, model.height,
               [&](double z) { return frame.survey_z(z); });
  put_slowness("/px", columns.slowness.x);
  put_slowness("/pz", columns.slowness.z);
  if constexpr (D == 3) {
    put_position("/y", columns.position.y, frame.y0 != 0, model.breadth,
                 [&](double y) { return frame.survey_y(y); });
    put_as_it_is("/py", columns.slowness.y);
  }
}

/// The reader for columns whose rows simply follow each other.
inline auto packed_reader(kernels::Queue& queue) {
  return [&queue]<class T>(const T* column, std::int64_t first, std::span<T> out) {
    queue.download(out.data(), column + first, out.size_bytes());
  };
}

}  // namespace raytrace::products
