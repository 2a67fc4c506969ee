#include "search/fan/acceptance.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "model/junction.hpp"
#include "model/reflector.hpp"
#include "search/fan/settings.hpp"

namespace raytrace::search {
namespace {

using physics::Action;
using physics::LegStart;

/// Where rays part fast, the last digit of the angle moves them by more than kernels::wanted_miss. So if rays
/// pass on both sides of a receiver, one that comes within this share of the model's size is accepted.
constexpr double acceptable_miss = resolution / 2;
/// But a short ray may miss by no more than this share of its length. It is also the least width per radian
/// that a tube is taken to have: at a caustic Q itself would let any angle pass.
constexpr double least_share_of_length = 1e-3;
/// With no ray on its other side, a receiver may be just inside a shadow, and must be hit to this many times
/// the wanted miss.
constexpr double unbracketed_misses = 3;
/// Degrees. Head waves whose critical rays leave further apart than this are different waves.
constexpr double same_critical_angle = 1e-3;
/// Degrees. Where rays part fast, the rounding of their steps makes many roots of one within this.
constexpr double angle_noise = 1e-10;
/// Two trials of one ray lie within their misses of it. This many times that allows for Q being only a slope.
constexpr double repeat_margin = 4;

/// Two places on a ray cannot be told apart within the miss of either, or ten times the miss that is wanted.
double same_place(const kernels::TrialRay& ray) {
  return 2 * ray.miss + 10 * kernels::wanted_miss * ray.length();
}

/// Whether a ray comes to a receiver on a boundary through the sector of its own layer. One that heads away
/// from the boundary has been reflected or transmitted there, and is a wave that has arrived already.
bool is_incident(const model::Model& model, const model::Junction& receiver, const kernels::Fan& fan,
                 const kernels::TrialRay& ray) {
  constexpr double rounding = 1e-7;  // degrees, of a ray along a sloping plane
  const auto sector = receiver.nearest_sector(ray.formation, physics::angle_of(-1.0 * ray.ray_slowness));
  if (!sector) return false;
  if (ray.leg_start != LegStart::shot && ray.leg_start != LegStart::turn)
    return sector->inside_by > rounding && !(receiver.on_corner() && ray.last_leg <= same_place(ray));

  // A direct ray may run along the boundary; but between two stations on it, only in their own layer.
  const bool stays_above =
      sector->layer != receiver.own_layer() && fan.launch.layer != model.layer_at(fan.launch.position);
  return sector->inside_by > (stays_above ? rounding : -same_place(ray) / ray.length() / radians_per_degree);
}

/// Whether a ray that has come to a receiver on a boundary is an arrival of its phase. The receiver takes a
/// last transmission, and a turn in the layer that it is on top of; and it has a head wave as that runs by.
bool reaches_boundary(const survey::Survey& survey, const kernels::Fan& fan, const Vec<double, 2>& position,
                      const kernels::TrialRay& ray) {
  const model::Model& model = survey.model;
  const survey::Phase& phase = survey.phases[fan.launch.phase];
  const model::Junction receiver(model, position, model.layer_at(position));
  const int own = model.layers[receiver.own_layer()].formation;
  if (!(receiver.rock(receiver.own_layer()).speed(phase.wave_after(phase.events.size())) > 0)) return false;
  if (ray.events_left == 0) {
    const bool on_refractor =
        runs_by(model, ray) && phase.events.back().names_top_between(receiver.formation_above(), own);
    // The wave that leaves into the slower side is there too, and unlike a grazing one can be aimed.
    return on_refractor ? !fan.launch.leaves_grazing : is_incident(model, receiver, fan, ray);
  }
  const physics::Event& last = phase.events.back();
  const bool taken = last.action == Action::turn
                         ? last.formation == own && ray.formation == own && ray.ray_slowness.z >= 0
                         : last.names_top_between(ray.formation, own);
  return taken && is_incident(model, receiver, fan, ray);
}

/// A reflector does not reflect a ray at a shot that stands on it, and so, by reciprocity, not at a receiver.
bool is_reflected_at(const survey::Survey& survey, const kernels::Fan& fan, const Vec<double, 2>& receiver,
                     const kernels::TrialRay& ray) {
  const std::vector<physics::Event>& events = survey.phases[fan.launch.phase].events;
  return ray.leg_start == LegStart::reflection && ray.last_leg <= same_place(ray) &&
         events.back().names_reflector() &&
         model::lies_on(survey.model, survey.model.reflectors[events.back().reflector], receiver);
}

/// Whether the rays of a bracket are as far apart as their spreading says. If they are further, the receiver
/// lies in a jump between them.
bool holds_a_ray(const kernels::Fan& fan, const kernels::Bracket& bracket, const kernels::TrialRay& ray) {
  const double width = std::abs((bracket.positive - bracket.negative) * fan.Q_scale() * ray.Q);
  return !bracket.can_be_halved() && repeat_margin * width > ray.miss;
}

/// Two are one ray if they pass as near each other as to the receiver. Beside a critical angle Q grows
/// without bound, so the lesser Q is what says how far apart they are at least.
bool same_ray(const TwoPointRay& a, const TwoPointRay& b) {
  const double near = repeat_margin * (a.ray.miss + b.ray.miss + kernels::wanted_miss * a.ray.length());
  if (std::abs(a.ray.time_abreast() - b.ray.time_abreast()) > near * norm(a.ray.slowness)) return false;
  // Two ways past a corner beside the receiver may be nearer than that, but come from different sides.
  constexpr double same_direction = 0.01;  // radians
  if (a.refractor_time < 0 && norm(normalised(a.ray.slowness) - normalised(b.ray.slowness)) > same_direction)
    return false;
  const double turned = std::max(std::abs(std::remainder(a.angle - b.angle, 360.0)) - angle_noise, 0.0);
  const double parted = a.refractor_time < 0           ? turned * radians_per_degree
                        : turned > same_critical_angle ? huge<double>
                                                       : std::abs(a.refractor_time - b.refractor_time);
  const double Q = std::abs(a.ray.Q * b.ray.Q) == 0 || (a.ray.Q < 0) != (b.ray.Q < 0)
                       ? std::max(std::abs(a.ray.Q), std::abs(b.ray.Q))
                       : std::min(std::abs(a.ray.Q), std::abs(b.ray.Q));
  return parted * Q <= near;
}

}  // namespace

bool runs_by(const model::Model& model, const kernels::TrialRay& ray) {
  return ray.leg_start == LegStart::off_refractor && ray.last_leg < resolution * model.size();
}

Outcome outcome_of(const survey::Survey& survey, const kernels::Fan& fan, const kernels::Candidate& candidate,
                   const kernels::Aim& aim) {
  const kernels::TrialRay& ray = aim.best;
  if (!aim.reached || ray.time_abreast() > survey.trace.max_time * (1 + kernels::wanted_miss))
    return Outcome::none;

  const double narrowest = least_share_of_length * ray.length();
  const double near = std::min(acceptable_miss * survey.model.size(), narrowest);
  const double angle = fan.at(ray.parameter).angle;
  const double outside_fan =
      fan.goes_round() ? 0 : std::max(fan.low - angle, angle - fan.high) * radians_per_degree;
  if (outside_fan * std::max(std::abs(ray.Q), narrowest) > near) return Outcome::none;
  if (candidate.receiver.on_boundary && !reaches_boundary(survey, fan, candidate.receiver.position, ray))
    return Outcome::none;
  if (is_reflected_at(survey, fan, candidate.receiver.position, ray)) return Outcome::none;

  if (ray.miss > kernels::Aim::noise * candidate.receiver.greatest_miss) return Outcome::none;
  if (!candidate.bracket.exists())
    return ray.miss <= unbracketed_misses * kernels::wanted_miss * ray.length() ? Outcome::arrives
                                                                                : Outcome::none;
  if (ray.miss <= near) return Outcome::arrives;
  return holds_a_ray(fan, candidate.bracket, ray) ? Outcome::lost : Outcome::none;
}

/// Kernels find the trials in any order, so the sort leaves no ties.
void drop_repeats(std::vector<TwoPointRay>& rays) {
  const auto pair_of = [](const TwoPointRay& found) {
    return std::tie(found.shot, found.receiver, found.phase);
  };
  const auto key = [](const TwoPointRay& found) {
    return std::tie(found.shot, found.receiver, found.phase, found.ray.miss, found.ray.time, found.angle,
                    found.refractor_time, found.fan, found.ray.formation, found.ray.leg_start);
  };
  std::sort(rays.begin(), rays.end(),
            [&](const TwoPointRay& a, const TwoPointRay& b) { return key(a) < key(b); });
  auto kept = rays.begin();
  auto group = rays.begin();
  for (const TwoPointRay& ray : rays) {
    if (group != kept && pair_of(*group) != pair_of(ray)) group = kept;
    if (std::none_of(group, kept, [&](const TwoPointRay& other) { return same_ray(ray, other); }))
      *kept++ = ray;
  }
  rays.erase(kept, rays.end());
}

}  // namespace raytrace::search
