#include "input/point_axes.hpp"

#include <cmath>

#include "base/text.hpp"
#include "input/extent.hpp"
#include "input/limits.hpp"
#include "model/to_map.hpp"

namespace raytrace::input {
namespace {

void pair_axes(const Section& section, survey::Points& points) {
  const std::size_t count = std::max({points.x.size(), points.y.size(), points.z.size()});
  const std::string counts =
      fmt::format("x has {}, y has {}{}", text::counted(points.x.size(), "value"), points.y.size(),
                  points.z.empty() ? "" : fmt::format(" and z has {}", points.z.size()));
  for (std::vector<double>* axis : {&points.x, &points.y, &points.z}) {
    if (axis->size() == 1) axis->resize(count, double{axis->front()});
    if (axis->empty() || axis->size() == count) continue;
    section.fail(counts + (section.has("file") ? "; give z as one depth, or one for each row of the file"
                                               : "; give as many of each, or a single number for one, or add "
                                                 "grid: true for every x with every y"));
  }
}

void cross_axes(const Section& section, survey::Points& points) {
  const std::vector<double> x = std::move(points.x), y = std::move(points.y), z = std::move(points.z);
  const std::size_t depths = std::max<std::size_t>(z.size(), 1);
  if (static_cast<double>(x.size() * y.size()) * static_cast<double>(depths) > limits::points) {
    section.fail(fmt::format(
        "a grid of {} x {} x {} points is past the limit of {}; make it coarser, or split the survey",
        x.size(), y.size(), depths, limits::points));
  }
  points.x = points.y = points.z = {};
  for (const double along_x : x) {
    for (const double along_y : y) {
      points.x.insert(points.x.end(), depths, along_x);
      points.y.insert(points.y.end(), depths, along_y);
      points.z.insert(points.z.end(), z.begin(), z.end());
    }
  }
}

}  // namespace

void combine_axes(const Section& section, bool is_grid, survey::Points& points) {
  (is_grid ? cross_axes : pair_axes)(section, points);
}

bool is_on_map(const Section& section, const Earth& earth) {
  const std::optional<Value> frame = section.find("frame");
  if (!frame || frame->choice({"model", "map"}) == 0) return false;
  if (!earth.to_map) {
    frame->fail(
        "map stands for the coordinates in a SEG-Y volume's headers, and this model has none; remove it, and "
        "give positions in the model's x and y");
  }
  return true;
}

void take_from_map(const Earth& earth, survey::Points& points) {
  const model::ToMap& m = earth.to_map.value();
  const double determinant = model::determinant_of(m);
  const model::Model& model = earth.model;
  // The frame is fitted to rounded headers, so a point at an outer trace may miss the model's side.
  const auto onto_side = [&](double at, double origin, double length) {
    const double inside = std::clamp(at, origin, origin + length);
    return !points.moving && std::abs(inside - at) * std::sqrt(std::abs(determinant)) <= map_rounding ? inside
                                                                                                      : at;
  };
  for (std::int64_t i = 0; i < points.size(); ++i) {
    const double east = points.x[i] - (points.moving ? 0 : m[2]),
                 north = points.y[i] - (points.moving ? 0 : m[5]);
    points.x[i] = onto_side((m[4] * east - m[1] * north) / determinant, model.frame.x0, model.width);
    points.y[i] = onto_side((m[0] * north - m[3] * east) / determinant, model.frame.y0, model.breadth);
  }
}

}  // namespace raytrace::input
