#include "survey/stations.hpp"

#include <algorithm>

#include "model/formations.hpp"
#include "model/junction.hpp"

namespace raytrace::survey {

namespace {

/// An extent from a file's header may have been through float32.
double edge_slack(const model::Model& model) {
  constexpr double float32_rounding = 1e-7;
  return float32_rounding * model.size();
}

/// A distance from one side of the model, exactly on either side if it is within rounding of it.
std::optional<double> within_sides(const model::Model& model, double at, double far_side) {
  if (at < -edge_slack(model) || at > far_side + edge_slack(model)) return std::nullopt;
  return at >= far_side - model.rounding() ? far_side : at <= model.rounding() ? 0 : at;
}

}  // namespace

std::optional<Station> station_at(const model::Model& model, double x, double z, std::int64_t index) {
  const double rounding = model.rounding();
  const double slack = edge_slack(model);
  const std::optional<double> along = within_sides(model, model.frame.model_x(x), model.width);
  if (!along) return std::nullopt;
  x = *along;
  z = model.frame.model_z(z);
  const double surface = model::depth_at(model.layers.front().top, x);
  const bool inside = z >= surface - slack && z <= model.height + slack;
  if (!inside) return std::nullopt;
  const int layer = model.layer_at({x, std::max(z, surface)});
  if (z <= model::depth_at(model.layers[layer].top, x) + rounding) {
    x = model::snapped_to_knot(model, {x, z}, layer);
    z = model::depth_at(model.layers[layer].top, x);
  }
  if (z >= model.height - rounding) z = model.height;
  return Station{{x, z}, layer, static_cast<int>(index)};
}

double depth_following(const model::Model& model, const Following& following, double x, double y) {
  const physics::Frame& frame = model.frame;
  x = std::clamp(frame.model_x(x), 0.0, model.width);
  const double top =
      model.is_3d() ? model.top_at(following.formation, x, std::clamp(frame.model_y(y), 0.0, model.breadth))
                    : model::depth_at(model::top_of(model, following.formation), x);
  return frame.survey_z(top) + following.below;
}

std::optional<Station> station_at(const model::Model& model, const Vec<double, 3>& point,
                                  std::int64_t index) {
  if (!model.is_3d()) return station_at(model, point.x, point.z, index);
  const std::optional<double> x = within_sides(model, model.frame.model_x(point.x), model.width);
  const std::optional<double> y = within_sides(model, model.frame.model_y(point.y), model.breadth);
  if (!x || !y) return std::nullopt;
  double z = model.frame.model_z(point.z);
  const double surface = model.top_at(0, *x, *y);
  if (!(z >= surface - edge_slack(model) && z <= model.height + edge_slack(model))) return std::nullopt;
  const int layer = model.layer_at(Vec<double, 3>(*x, *y, std::max(z, surface)));
  if (const double top = model.top_at(layer, *x, *y); z <= top + model.rounding()) z = top;
  if (z >= model.height - model.rounding()) z = model.height;
  return Station{{*x, z}, layer, static_cast<int>(index), *y};
}

std::optional<Station> station_of(const model::Model& model, const Points& points, std::int64_t index) {
  return station_at(model, {points.x[index], points.y_of(index), points.z[index]}, index);
}

Station Survey::shot(std::int64_t index) const { return station_of(model, shots, index).value(); }

bool Survey::is_idle(std::int64_t shot) const {
  return pairs && !output.tables &&
         !std::ranges::binary_search(*pairs, shot, {}, &std::pair<int, int>::first);
}

std::vector<Station> Survey::receivers_of(std::int64_t shot, std::int64_t first, std::int64_t end) const {
  std::vector<Station> stations;
  const auto add = [&](std::int64_t index) {
    const double x = receivers.x[index] + (receivers.moving ? shots.x[shot] : 0);
    const double y = receivers.y_of(index) + (receivers.moving ? shots.y_of(shot) : 0);
    const double z = receivers.moving && receivers.following
                         ? depth_following(model, *receivers.following, x, y)
                         : receivers.z[index];
    const std::optional<Station> station = station_at(model, {x, y, z}, index);
    if (station) stations.push_back(*station);
  };
  if (pairs) {
    auto pair = std::lower_bound(pairs->begin(), pairs->end(),
                                 std::pair(static_cast<int>(shot), static_cast<int>(first)));
    for (; pair != pairs->end() && pair->first == shot && pair->second < end; ++pair) add(pair->second);
  } else {
    for (std::int64_t index = first; index < std::min(end, receivers.size()); ++index) add(index);
  }
  return stations;
}

}  // namespace raytrace::survey
