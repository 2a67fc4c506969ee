#include "search/fan/settings.hpp"

#include <algorithm>
#include <cmath>

#include "model/interfaces.hpp"
#include "survey/scales.hpp"

namespace raytrace::search {
namespace {

/// Radians between two points of a ray, so that a parabola from either stands for the ray between them.
constexpr double greatest_bend = 0.2;
constexpr double most_points_a_spacing = 4;
constexpr double most_timed_points = 1e5;
/// Rays part exponentially in a rough model, so no number would be enough there. At the default ray spacing
/// these keep a fan to some seconds of a core.
constexpr double most_rays_a_fan = 1 << 17;
constexpr double most_points_a_fan = 1 << 25;
/// An interface has a critical ray each way, and some 30 rounds of three rays close in on each.
constexpr double rays_an_interface = 200;
/// The rays of a fan in a model as rough as smoothed Marmousi, for each ray spacing in its size.
constexpr double likely_rays_a_spacing = 30;
/// See FanSettings::likely_work.
constexpr double work_from_wavefronts = 500;
constexpr double work_from_the_shot = 2000;

/// In 3-D. So many tubes are split in a few minutes of a core.
constexpr double most_splits_a_front = 1 << 25;
constexpr double work_a_square_spacing = 5;

/// Points lie at most a ray spacing apart, and closer where rays bend sharply; on steps, if they can.
double point_interval_of(double ray_spacing, double step, const model::Scales& scales) {
  const double crossing = ray_spacing / scales.fastest;
  const double interval =
      std::clamp(greatest_bend / scales.steepest, crossing / most_points_a_spacing, crossing);
  return interval < step ? interval : std::floor(interval / step) * step;
}

bool has_dynamic_tables(const survey::Output& output) {
  const auto is_dynamic = [](const std::string& field) {
    return field != "t" && field != "angle" && field != "azimuth";
  };
  return output.has_tables_by(survey::Method::rays) &&
         (output.tables->strongest ||
          std::any_of(output.tables->fields.begin(), output.tables->fields.end(), is_dynamic));
}

int grazed_refractor(const model::Model& model, const survey::Phase& phase) {
  const auto head = std::ranges::find(phase.events, physics::Action::head, &physics::Event::action);
  const bool grazed = head != phase.events.end() && model::has_inversion(model, head->formation, head->wave);
  return grazed ? head->formation : -1;
}

}  // namespace

FanSettings::FanSettings(const survey::Survey& survey) {
  const survey::Trace& trace = survey.trace;
  const model::Model& model = survey.model;
  const model::Scales scales = survey::scales_of(survey);
  lengths = {static_cast<float>(trace.ray_spacing), static_cast<float>(resolution * model.size()),
             model.rounding()};
  point_interval = point_interval_of(trace.ray_spacing, trace.step, scales);

  // A tube's rays are at most two ray spacings out of step. With a coarse spacing that would be most of the
  // work, so it is bounded: loosely for a fan, which is traced once, and tightly for trial rays, which are
  // traced again and again.
  constexpr double most_past_max_time = 1.0 / 2;
  constexpr double most_overrun = 1.0 / 8;
  const double out_of_step = 2 * trace.ray_spacing / scales.slowest;
  stop_time = trace.max_time + std::min(out_of_step, most_past_max_time * trace.max_time);
  overrun = std::min(out_of_step, most_overrun * trace.max_time);

  const double seconds = survey::ray_durations(survey, stop_time).long_ray;
  const int timed_points = static_cast<int>(std::min(seconds / point_interval, most_timed_points)) + 1;
  // Down and up through each formation, with a point at both ends of each leg, the ray's own ends, and one
  // for rounding.
  likely_points = timed_points + 4 * static_cast<int>(model.formations.size()) + 3;
  likely_rays = likely_rays_a_spacing * model.size() / trace.ray_spacing;

  // A finer spacing than the default gets as many more rays, so that it loses none that the default finds.
  const double coarser = std::max(trace.ray_spacing, trace.ample_ray_spacing);
  const double coarser_points =
      std::min(seconds / point_interval_of(coarser, trace.step, scales), most_timed_points) + 1;
  most_rays = std::min(most_rays_a_fan, most_points_a_fan / coarser_points) * coarser / trace.ray_spacing +
              rays_an_interface * static_cast<double>(model.formations.size());

  const bool aims = survey.output.has_arrivals_by(survey::Method::rays);
  dynamic = has_dynamic_tables(survey.output) || (aims && !model.is_3d());
  anisotropic = model.is_anisotropic();
  ranks_strength = survey.output.tables && survey.output.tables->strongest;
  amplitudes = survey.output.has_tables_by(survey::Method::rays) && survey.output.tables->has("amplitude");
  from_wavefronts = !dynamic && trace.in_single() && model.layers.size() == 1 && !survey.has_events() &&
                    point_interval >= trace.step;
  likely_work = from_wavefronts ? work_from_wavefronts : work_from_the_shot;
  in_single = from_wavefronts;
  for (const survey::Phase& phase : survey.phases)
    grazed_refractors.push_back(grazed_refractor(model, phase));

  if (model.is_3d()) {
    in_single = !dynamic && trace.in_single() && !model::has_interfaces(model) && !survey.has_events();
    watertight = survey.output.has_tables_by(survey::Method::rays);
    // Cells are about as long as they are wide at the middle speed.
    model::Scales middling = scales;
    middling.fastest = (scales.slowest + scales.fastest) / 2;
    point_interval = point_interval_of(trace.ray_spacing, trace.step, middling);
    stop_time += 2 * point_interval;
    most_rays = most_splits_a_front * square(coarser / trace.ray_spacing);
    likely_work = work_a_square_spacing * square(model.size() / trace.ray_spacing);
  }
  needs_double = !in_single || aims;
}

}  // namespace raytrace::search
