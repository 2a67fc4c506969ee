#include "input/station_top.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "input/limits.hpp"
#include "input/sections.hpp"
#include "model/top.hpp"

namespace raytrace::input {
namespace {

/// The nodes of the top, in the model's coordinates: the highest station at each x.
std::vector<StationPlace> highest_stations(std::vector<StationPlace> stations, const model::Model& model) {
  std::ranges::sort(stations, {}, &StationPlace::x);
  std::vector<StationPlace> nodes;
  for (const StationPlace& station : stations) {
    const double along = model.frame.model_x(station.x), down = model.frame.model_z(station.z);
    if (nodes.empty() || along - nodes.back().x > model.rounding()) nodes.push_back({along, down});
    nodes.back().z = std::min(nodes.back().z, down);
    nodes.back().records |= station.records;
  }
  return nodes;
}

/// Shots in holes show as dips under the line from receiver to receiver, at most of the shots between those.
void warn_of_notches(const Value& value, const std::vector<StationPlace>& nodes) {
  constexpr double least_notch = 0.01;  // of the receivers' distance: smooth ground seldom sags more
  std::int64_t between = 0, notches = 0;
  auto left = std::ranges::find_if(nodes, &StationPlace::records);
  while (left != nodes.end()) {
    const auto right = std::ranges::find_if(left + 1, nodes.end(), &StationPlace::records);
    if (right == nodes.end()) break;
    const double run = right->x - left->x;
    for (auto shot = left + 1; shot != right; ++shot) {
      ++between;
      if (shot->z - std::lerp(left->z, right->z, (shot->x - left->x) / run) > least_notch * run) ++notches;
    }
    left = right;
  }
  if (2 * notches <= between) return;
  value.warn(
      fmt::format("the surface dips to reach {} of the {} between receivers; if those are in holes, "
                  "give this top a depth, or the receivers' places as nodes or a file",
                  notches, text::counted(between, "shot")));
}

}  // namespace

std::vector<StationPlace> stations_with_depths(const Section& root, const formats::PickFile* picks,
                                               LengthUnit units) {
  using formats::PointKind;
  std::vector<StationPlace> stations;
  // A file of picks may call every sensor a receiver, so only its picks show which ones record.
  std::vector<bool> is_picked;
  if (picks != nullptr && picks->stations) {
    is_picked.resize(picks->stations->receivers.x.size());
    for (const int receiver : picks->receivers.rows) is_picked[receiver] = true;
  }
  const auto add = [&](const auto& points, bool are_shots) {
    for (std::size_t i = 0; i < points.z.size(); ++i) {
      const bool records = !are_shots && (i >= is_picked.size() || is_picked[i]);
      if (!std::isnan(points.z[i])) stations.push_back({points.x[i], points.z[i], records});
    }
  };
  for (const PointKind kind : {PointKind::shots, PointKind::receivers}) {
    const bool are_shots = kind == PointKind::shots;
    if (const std::optional<Value> own = root.find(are_shots ? "shots" : "receivers")) {
      const survey::Points points = read_before_model(*own, units, kind);
      if (points.moving && !points.following)
        own->fail("a moving spread cannot shape top: stations; put it on that top, with z: surface");
      add(points, are_shots);
    } else if (picks != nullptr && picks->stations) {
      add(are_shots ? picks->stations->shots : picks->stations->receivers, are_shots);
    }
  }
  return stations;
}

model::Top top_through_stations(const Value& value, const model::Model& model) {
  if (value.path() != "model.layers[0].top")
    value.fail("only the first layer's top can run through the stations; give a depth, nodes or a file");
  if (Memo* memo = value.reading().memo) memo->model_follows_stations = true;
  const std::vector<StationPlace> nodes = highest_stations(value.reading().stations(), model);
  if (nodes.empty())
    value.fail(
        "no shot or receiver has a z of its own to draw it through; give them one, or give this top a depth");
  warn_of_notches(value, nodes);

  std::vector<double> x, z;
  for (const StationPlace& node : nodes) {
    x.push_back(node.x);
    z.push_back(node.z);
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
