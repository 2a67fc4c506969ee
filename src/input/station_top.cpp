#include "input/station_top.hpp"

#include <algorithm>
#include <cmath>

#include "input/limits.hpp"
#include "input/sections.hpp"
#include "model/top.hpp"

namespace raytrace::input {

std::vector<std::array<double, 2>> stations_with_depths(const Section& root, const formats::PickFile* picks,
                                                        LengthUnit units) {
  using formats::PointKind;
  std::vector<std::array<double, 2>> stations;
  const auto add = [&](const auto& points) {
    for (std::size_t i = 0; i < points.z.size(); ++i) {
      if (!std::isnan(points.z[i])) stations.push_back({points.x[i], points.z[i]});
    }
  };
  for (const PointKind kind : {PointKind::shots, PointKind::receivers}) {
    const bool are_shots = kind == PointKind::shots;
    if (const std::optional<Value> own = root.find(are_shots ? "shots" : "receivers")) {
      const survey::Points points = read_before_model(*own, units, kind);
      if (points.moving && !points.following)
        own->fail("a moving spread cannot shape top: stations; put it on that top, with z: surface");
      add(points);
    } else if (picks != nullptr && picks->stations) {
      add(are_shots ? picks->stations->shots : picks->stations->receivers);
    }
  }
  return stations;
}

model::Top top_through_stations(const Value& value, const model::Model& model) {
  if (value.path() != "model.layers[0].top")
    value.fail("only the first layer's top can run through the stations; give a depth, nodes or a file");
  if (Memo* memo = value.reading().memo) memo->model_follows_stations = true;
  std::vector<std::array<double, 2>> stations = value.reading().stations();
  if (stations.empty())
    value.fail(
        "no shot or receiver has a z of its own to draw it through; give them one, or give this top a depth");
  std::sort(stations.begin(), stations.end());

  std::vector<double> x, z;
  for (const auto& [survey_x, survey_z] : stations) {
    const double along = model.frame.model_x(survey_x), down = model.frame.model_z(survey_z);
    if (!x.empty() && along - x.back() <= model.rounding()) {
      z.back() = std::min(z.back(), down);
    } else {
      x.push_back(along);
      z.push_back(down);
    }
  }
  if (std::ssize(x) > limits::top_nodes) {
    value.fail(fmt::format(
        "stations at {} places are past the limit of {} nodes; give the top thinned nodes of its own",
        x.size(), limits::top_nodes));
  }
  if (x.size() == 1) return model::flat_top(z.front(), model.width);
  if (x.front() > model.rounding()) {
    x.insert(x.begin(), 0);
    z.insert(z.begin(), double{z.front()});
  }
  if (x.back() < model.width - model.rounding()) {
    x.push_back(model.width);
    z.push_back(z.back());
  }
  return model::top_through(x, z, model::Shape::linear, model.width);
}

}  // namespace raytrace::input
