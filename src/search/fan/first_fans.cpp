#include "search/fan/first_fans.hpp"

#include <algorithm>
#include <cmath>

#include "search/fan/transmission.hpp"
#include "survey/scales.hpp"

namespace raytrace::search {
namespace {

using physics::Action;

/// Degrees added at each end of a limited fan, so that a table node on its last ray is inside a tube.
constexpr double angle_margin = 0.005;
constexpr double first_head_waves = 16;

/// low, high and the multiples of `spacing` between them.
std::vector<double> spanning(double low, double high, double spacing) {
  std::vector<double> values = {low};
  for (double i = std::floor(low / spacing) + 1; i * spacing < high; ++i) values.push_back(i * spacing);
  values.push_back(high);
  return values;
}

FirstFan with_angles(const kernels::Fan& fan) {
  const double margin = fan.goes_round() ? 0 : angle_margin;
  return {fan,
          spanning(fan.within(fan.low - margin), fan.within(fan.high + margin), kernels::first_ray_spacing)};
}

/// The fans of a shot on an interface or the surface.
class SectorFans {
 public:
  /// `whole` is the fan that a shot inside a layer would have.
  SectorFans(const survey::Survey& survey, const model::Junction& shot, const kernels::Fan& whole)
      : survey_(survey), shot_(shot), whole_(whole), phase_(survey.phases[whole.launch.phase]) {}

  std::vector<FirstFan> list() && {
    if (!(shot_.rock(shot_.own_layer()).speed(phase_.wave) > 0)) return {};
    for (const model::Sector& sector : shot_.sectors()) {
      if (sector.layer == shot_.own_layer()) {
        add_own(sector);
      } else if (sector.from < 180 && sector.to > 180) {  // the interface may slope differently on each side
        add_above({sector.layer, sector.from, 180});
        add_above({sector.layer, -180, sector.to - 360});
      } else {
        add_above(sector);
      }
    }
    if (first_event_is(Action::head, shot_.formation_above())) {
      add_head_waves(-1);
      add_head_waves(1);
    }
    return std::move(fans_);
  }

 private:
  int formation_of(int layer) const { return survey_.model.layers[layer].formation; }

  /// Whether it is of some kind, at the interface between a formation and the shot's own.
  bool first_event_is(Action action, int above) const {
    return !phase_.events.empty() && phase_.events[0].action == action &&
           phase_.events[0].names_top_between(above, formation_of(shot_.own_layer()));
  }

  bool is_anisotropic_beside(int layer) const {
    return shot_.rock(layer).anisotropic || shot_.rock(shot_.own_layer()).anisotropic;
  }

  /// The angle of the slowness whose ray leaves at this one in a layer. In a cusp there are three, and it is
  /// the least or the greatest, as `side` is -1 or +1.
  double take_off_along(int layer, physics::Wave wave, double ray_angle, int side) const {
    if (!shot_.rock(layer).anisotropic) return ray_angle;
    const physics::Sheet<double, 2> sheet = shot_.sheet(layer, wave);
    const auto is_beyond = [&](double angle) {
      return side * cross(sheet.velocity(physics::direction_of(angle)), physics::direction_of(ray_angle)) > 0;
    };
    double outer = ray_angle + side * 90;  // no ray is that far from its slowness
    while (is_beyond(outer - side)) outer -= side;
    double inner = outer - side;
    for (int i = 0; i < std::numeric_limits<double>::digits; ++i)
      (is_beyond((inner + outer) / 2) ? outer : inner) = (inner + outer) / 2;
    return inner;
  }

  /// A ray that leaves the top of the layer that it is to turn in, and is rising already, has turned.
  void add_own(const model::Sector& sector) {
    const bool turns_here = !phase_.events.empty() && phase_.events[0].action == Action::turn &&
                            phase_.events[0].formation == formation_of(sector.layer);
    const auto take_off = [&](double ray, int side) {
      return take_off_along(sector.layer, phase_.wave, ray, side);
    };
    const double from = take_off(sector.from, -1), to = take_off(sector.to, 1);
    if (!turns_here) return add(whole_, from, to);
    const double left = take_off(-90, -1), right = take_off(90, 1);
    kernels::Fan turned = whole_;
    turned.launch.events_taken = 1;
    add(turned, from, left);
    add(whole_, std::max(from, left), std::min(to, right));
    add(turned, right, to);
  }

  /// The sector lies to one side of the shot.
  void add_above(const model::Sector& sector) {
    kernels::Fan fan = whole_;
    fan.launch.layer = sector.layer;
    fan.launch.events_taken = first_event_is(Action::transmit, formation_of(sector.layer)) ? 1 : 0;
    const physics::Wave wave = phase_.wave_after(fan.launch.events_taken);
    const double speed = shot_.rock(sector.layer).speed(wave);
    if (!(speed > 0)) return;
    if (is_anisotropic_beside(sector.layer)) {
      return add(fan, take_off_along(sector.layer, wave, sector.from, -1),
                 take_off_along(sector.layer, wave, sector.to, sector.to == 180 ? -1 : 1));
    }

    const kernels::ShotRefraction refraction = refraction_into(speed, sector.from < 0);
    const double first = refraction.traced(refraction.normal - 90);  // the critical rays, or the interface
    const double last = refraction.traced(refraction.normal + 90);
    add(fan, sector.from, std::min(sector.to, first));
    add(fan, std::max(sector.from, last), sector.to);
    fan.refraction = refraction;
    add(fan, std::max(sector.from, first), std::min(sector.to, last));
  }

  kernels::ShotRefraction refraction_into(double speed, bool to_the_left) const {
    const model::Sector& own = shot_.sectors().front();
    return {shot_.rock(shot_.own_layer()).speed(phase_.wave) / speed,
            to_the_left ? own.from - 90 : own.to + 90};
  }

  /// Adds the rays from one angle to another, as far as the survey wants the angles that they are reported
  /// at.
  void add(kernels::Fan fan, double from, double to) {
    constexpr double thinnest = 1e-9;  // degrees: what rounding leaves between two ends that are one
    if (to - from < thinnest) return;
    fan.low = fan.least = from;
    fan.high = fan.most = to;
    if (whole_.goes_round()) return fans_.push_back(with_angles(fan));
    const double first = fan.refraction.reported(from), last = fan.refraction.reported(to);
    for (double turn = 360 * std::ceil((first - whole_.high) / 360); whole_.low + turn <= last; turn += 360) {
      const double low = whole_.low + turn, high = whole_.high + turn;
      if (low < high && std::min(high, last) - std::max(low, first) < thinnest) continue;
      fan.low = low <= first ? from : fan.refraction.traced(low);
      fan.high = high >= last ? to : fan.refraction.traced(high);
      fans_.push_back(with_angles(fan));
    }
  }

  /// They count as wanted if the critical ray of a shot just off the refractor would be.
  void add_head_waves(int heading) {
    const model::Sector& own = shot_.sectors().front();
    const double along = heading < 0 ? own.from : own.to;
    const physics::Wave wave = phase_.events[0].wave;
    const auto is_over = [&](const model::Sector& sector) {
      return heading > 0 ? sector.from == along : sector.to == along || sector.to == along + 360;
    };
    const auto over = std::find_if(shot_.sectors().begin() + 1, shot_.sectors().end(), is_over);
    const auto speed_in = [&](int layer) {
      const physics::Elastic rock = shot_.rock(layer);
      const bool by_sheet = rock.anisotropic && rock.speed(wave) > 0;
      return by_sheet ? 1 / shot_.sheet(layer, wave).time_along(physics::direction_of(along))
                      : rock.speed(wave);
    };
    const double above = over == shot_.sectors().end() ? 0 : speed_in(over->layer),
                 below = speed_in(own.layer);
    const double speed = std::max(above, below);
    if (!(speed > 0)) return;

    const double critical = heading * std::asin(std::min(above, below) / speed) / radians_per_degree;
    const double normal = along - heading * 90;
    const auto is_wanted = [&](double angle) {
      const double middle = (whole_.low + whole_.high) / 2;
      return std::abs(std::remainder(angle - middle, 360.0)) <= whole_.high - middle + angle_margin;
    };
    kernels::Fan fan = whole_;
    fan.launch.refractor_heading = heading;
    const int faster = above > below ? over->layer : own.layer;
    if (!is_anisotropic_beside(faster)) fan.refraction = refraction_into(speed, heading < 0);
    fan.low = fan.high = take_off_along(faster, wave, along, heading);
    if (is_wanted(fan.refraction.reported(fan.low)) || is_wanted(normal + critical))
      fans_.push_back(fan_of_head_waves(survey_, fan, fan.low));
  }

  const survey::Survey& survey_;
  const model::Junction& shot_;
  const kernels::Fan whole_;
  const survey::Phase& phase_;
  std::vector<FirstFan> fans_;
};

}  // namespace

std::vector<FirstFan> fans_of_shot(const survey::Survey& survey, const physics::Launch<2>& launch, int shot) {
  const auto [low, high] = survey.angles_to_search();
  kernels::Fan fan = {launch, shot, survey.model.size() * radians_per_degree, low, high};
  const std::vector<physics::Event>& events = survey.phases[launch.phase].events;
  fan.may_end_at_receiver =
      !events.empty() && (events.back().action == Action::transmit || events.back().action == Action::turn);
  const model::Junction junction(survey.model, launch.position, launch.layer);
  if (!junction.on_boundary()) return {with_angles(fan)};
  return SectorFans(survey, junction, fan).list();
}

FirstFan fan_of_head_waves(const survey::Survey& survey, kernels::Fan fan, double critical_angle) {
  const double fastest = survey::scales_of(survey).fastest;
  fan.launch.angle = critical_angle;
  fan.launch.refractor_time = 0;
  fan.divergence = fastest;
  fan.least = 0;
  fan.most = huge<double>;
  const double longest = survey::ray_durations(survey, fan.launch.stop_time).very_long_ray;
  return {fan, spanning(0, longest, longest / first_head_waves)};
}

bool starts_across_interface(const model::Model& model, const kernels::Fan& fan) {
  return fan.launch.layer != model.layer_at(fan.launch.position);
}

void set_strength(const survey::Survey& survey, const kernels::Fan& fan, kernels::FanRay& ray) {
  if (!starts_across_interface(survey.model, fan)) return;
  const physics::Launch<2> launch = fan.at(ray.parameter);
  const int own_layer = survey.model.layer_at(launch.position);
  const survey::Phase& phase = survey.phases[launch.phase];
  const model::Junction shot(survey.model, launch.position, own_layer);
  const Transmission transmission(shot, phase.wave, launch.layer, phase.wave_after(launch.events_taken),
                                  direction_of(launch));
  ray.strength = static_cast<float>(transmission.strength());
  ray.strength_signs = kernels::signs_of(transmission.radiation());
}

}  // namespace raytrace::search
