#pragma once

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

  // `convert` sees each value beside the same row of `beside`.
  const auto put = [&](const char* name, T* column, bool unchanged, T* beside, auto convert) {
    if (unchanged) {
      batch.out.put_pieces<T>(group + name, count,
                              [&](std::int64_t first, std::span<T> out) { read(column, first, out); });
      return;
    }
    batch.out.put_pieces<double>(group + name, count, [&](std::int64_t first, std::span<double> out) {
      std::vector<T> values(out.size());
      std::vector<T> others(beside == nullptr ? 0 : out.size());
      read(column, first, std::span(values));
      if (beside != nullptr) read(beside, first, std::span(others));
      for (std::size_t i = 0; i < out.size(); ++i)
        out[i] = convert(values[i], beside == nullptr ? 0 : others[i]);
    });
  };
  // A float32 on the far edge stands for that edge exactly.
  const auto exact = [](T value, double edge) { return value == static_cast<T>(edge) ? edge : value; };
  const auto x = [&](T value, T /*other*/) { return frame.survey_x(exact(value, model.width)); };
  const auto z = [&](T value, T /*other*/) { return frame.survey_z(exact(value, model.height)); };
  const auto slowness = [&](T value, T depth) { return value / frame.shrink(depth); };
  const bool flat = frame.radius == 0;

  put("/t", columns.t, true, nullptr, x);
  put("/x", columns.position.x, frame.x0 == 0, nullptr, x);
  put("/z", columns.position.z, frame.z0 == 0 && flat, nullptr, z);
  put("/px", columns.slowness.x, flat, columns.position.z, slowness);
  put("/pz", columns.slowness.z, flat, columns.position.z, slowness);
  if constexpr (D == 3) {
    const auto y = [&](T value, T /*other*/) { return frame.survey_y(exact(value, model.breadth)); };
    put("/y", columns.position.y, frame.y0 == 0, nullptr, y);
    put("/py", columns.slowness.y, true, nullptr, y);
  }
}

/// The reader for columns whose rows simply follow each other.
inline auto packed_reader(kernels::Queue& queue) {
  return [&queue]<class T>(const T* column, std::int64_t first, std::span<T> out) {
    queue.download(out.data(), column + first, out.size_bytes());
  };
}

}  // namespace raytrace::products
