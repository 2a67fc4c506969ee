#include "survey/stations.hpp"

#include <algorithm>

#include "model/formations.hpp"
#include "model/junction.hpp"

namespace raytrace::survey {

double depth_following(const model::Model& model, const Following& following, double x) {
  const double top = model::depth_at(model::top_of(model, following.formation),
                                     std::clamp(model.frame.model_x(x), 0.0, model.width));
  return model.frame.survey_z(top) + following.below;
}

std::optional<Station> station_at(const model::Model& model, double x, double z, std::int64_t index) {
  const double rounding = model.rounding();
  // An extent from a file's header may have been through float32.
  constexpr double float32_rounding = 1e-7;
  const double slack = float32_rounding * model.size();
  x = model.frame.model_x(x);
  z = model.frame.model_z(z);
  if (x < -slack || x > model.width + slack) return std::nullopt;
  if (x <= rounding) x = 0;
  if (x >= model.width - rounding) x = model.width;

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

Station Survey::shot(std::int64_t index) const {
  return station_at(model, shots.x[index], shots.z[index], index).value();
}

bool Survey::is_idle(std::int64_t shot) const {
  return pairs && !output.tables &&
         !std::ranges::binary_search(*pairs, shot, {}, &std::pair<int, int>::first);
}

std::vector<Station> Survey::receivers_of(std::int64_t shot, std::int64_t first, std::int64_t end) const {
  std::vector<Station> stations;
  const auto add = [&](std::int64_t index) {
    const double x = receivers.x[index] + (receivers.moving ? shots.x[shot] : 0);
    const bool follows = receivers.moving && receivers.following;
    const double z = follows ? depth_following(model, *receivers.following, x) : receivers.z[index];
    if (const std::optional<Station> station = station_at(model, x, z, index)) stations.push_back(*station);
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
