#include "search/front/first_fronts.hpp"

#include <algorithm>

#include "model/rock.hpp"

namespace raytrace::search {
namespace {

/// Each edge of the octahedron is halved so often: 2048 triangles, whose edges span 5.6 to 8.7 degrees.
constexpr int first_halvings = 4;

void subdivide(const TakeOffTriangle& whole, int halvings, std::vector<TakeOffTriangle>& triangles) {
  if (halvings == 0) return triangles.push_back(whole);
  const auto& [a, b, c] = whole;
  const Vec<double, 3> ab = normalised(a + b), bc = normalised(b + c), ca = normalised(c + a);
  for (const TakeOffTriangle& part : {TakeOffTriangle{a, ab, ca}, {ab, bc, ca}, {ab, b, bc}, {ca, bc, c}})
    subdivide(part, halvings - 1, triangles);
}

/// A list that rises through north, as 350, 0, 10 does, goes on past 360.
std::vector<double> unwrapped(std::vector<double> azimuths) {
  const auto after = std::ranges::is_sorted_until(azimuths);
  if (after == azimuths.end() || !std::is_sorted(after, azimuths.end()) ||
      azimuths.back() > azimuths.front() || after[-1] - *after <= 180)
    return azimuths;
  std::for_each(after, azimuths.end(), [](double& azimuth) { azimuth += 360; });
  return azimuths;
}

/// Azimuths that go round to within one of their steps are the whole circle.
std::pair<double, double> azimuths_to_search(const survey::Sequence& azimuths) {
  std::vector<double> values = unwrapped(azimuths.listed);
  double step = values.empty() && azimuths.count > 1 ? std::abs(azimuths[1] - azimuths[0]) : 0;
  std::ranges::sort(values);
  for (std::size_t i = 1; i < values.size(); ++i) step = std::max(step, values[i] - values[i - 1]);
  const auto [least, most] = values.empty() ? std::minmax({azimuths.first, azimuths.last})
                                            : std::pair(values.front(), values.back());
  constexpr double closed = 360 - 1e-9;
  return most - least + step >= closed ? std::pair(0.0, 360.0) : std::pair(least, most);
}

}  // namespace

const std::vector<TakeOffTriangle>& first_triangles() {
  static const std::vector<TakeOffTriangle> triangles = [] {
    std::vector<TakeOffTriangle> all;
    const Vec<double, 3> level[] = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
    for (int i = 0; i < 4; ++i) subdivide({{{0, 0, 1}, level[i], level[(i + 1) % 4]}}, first_halvings, all);
    for (int i = 0; i < 4; ++i) subdivide({{{0, 0, -1}, level[(i + 1) % 4], level[i]}}, first_halvings, all);
    return all;
  }();
  return triangles;
}

bool is_wanted(const kernels::FrontFan& fan, const TakeOffTriangle& triangle) {
  constexpr double widest = 0.11;  // radians from a triangle's middle to its corners, and a margin
  return fan.starts_above() ||
         fan.wanted.outside_by(normalised(triangle[0] + triangle[1] + triangle[2])) < widest;
}

kernels::Receiver3d with_boundary(const model::Model& model, const survey::Station& station) {
  const Vec<double, 3> point = station.at<3>();
  kernels::Receiver3d placed = {point, {}, station.layer, station.layer, station.index};
  const auto starts_here = [&](int layer) {
    return model.top_at(layer, point.x, point.y) >= point.z - model.rounding();
  };
  while (placed.layer_above >= 0 && starts_here(placed.layer_above)) --placed.layer_above;
  if (!placed.on_boundary()) return placed;
  placed.normal = {0, 0, 1};
  for (int top = placed.layer_above + 1; top <= station.layer; ++top) {
    const Sample<double, 2> depth = model.layers3d[top].top.sample(point.x, point.y);
    if (depth.value >= point.z - model.rounding()) placed.normal = physics::downward_normal(depth);
  }
  return placed;
}

std::vector<kernels::FrontFan> front_fans_of(const survey::Survey& survey, const physics::Launch<3>& launch,
                                             int shot) {
  using physics::Action;
  const model::Model& model = survey.model;
  const survey::Phase& phase = survey.phases[launch.phase];
  const Vec<double, 3>& at = launch.position;
  const kernels::Receiver3d station = with_boundary(model, {{at.x, at.z}, launch.layer, 0, at.y});
  const auto [low_angle, high_angle] = survey.angles_to_search();
  const auto [low_azimuth, high_azimuth] = azimuths_to_search(survey.azimuths);
  const auto is_last = [&](Action action) {
    return !phase.events.empty() && phase.events.back().action == action;
  };
  const kernels::FrontFan own = {.launch = launch,
                                 .shot = shot,
                                 .wanted = {low_angle, high_angle, low_azimuth, high_azimuth},
                                 .may_end_at_receiver = is_last(Action::transmit) || is_last(Action::turn),
                                 .own_wave = phase.wave,
                                 .ray_wave = phase.wave,
                                 .own = model::elastic_at(model.layers3d[launch.layer], at),
                                 .normal = station.normal};
  if (!(own.own.speed(phase.wave) > 0)) return {};
  if (!station.on_boundary() || station.layer_above < 0) return {own};

  kernels::FrontFan above = own;
  above.launch.layer = station.layer_above;
  above.above = model::elastic_at(model.layers3d[station.layer_above], at);
  if (!phase.events.empty() && phase.events[0].action == Action::transmit &&
      phase.events[0].names_top_between(station.layer_above, launch.layer)) {
    above.launch.events_taken = 1;
    above.ray_wave = phase.events[0].wave;
  }
  if (!(above.above.speed(above.ray_wave) > 0)) return {own};
  return {own, above};
}

}  // namespace raytrace::search
