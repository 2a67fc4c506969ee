#include "search/fan/settings.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/fan/ray_point.hpp"
#include "survey/scales.hpp"

namespace raytrace::search {
namespace {

/// Radians between two points of a ray, so that a parabola from either stands for the ray between them.
constexpr double greatest_bend = 0.2;
constexpr double most_points_a_spacing = 4;
constexpr double most_timed_points = 1e5;
/// Rays part exponentially in a rough model, so no number would be enough there. These keep a fan's tubes to
/// some ten megabytes and its points to about 2 GiB.
constexpr int most_rays_a_fan = 1 << 17;
constexpr auto most_points_a_fan = static_cast<int>((std::int64_t{2} << 30) / sizeof(kernels::RayPoint));
/// The rays of a fan in a model as rough as smoothed Marmousi, for each ray spacing in its size.
constexpr double likely_rays_a_spacing = 30;
/// See FanSettings::likely_work.
constexpr double work_from_wavefronts = 500;
constexpr double work_from_the_shot = 2000;

/// Points lie at most a ray spacing apart, and closer where rays bend sharply; on steps, if they can.
double point_interval_of(const survey::Trace& trace, const model::Scales& scales) {
  const double crossing = trace.ray_spacing / scales.fastest;
  const double interval =
      std::clamp(greatest_bend / scales.steepest, crossing / most_points_a_spacing, crossing);
  return interval < trace.step ? interval : std::floor(interval / trace.step) * trace.step;
}

bool needs_dynamics(const survey::Output& output) {
  if (output.has_arrivals_by(survey::Method::rays)) return true;
  const auto is_dynamic = [](const std::string& field) { return field != "t" && field != "angle"; };
  return output.tables && (output.tables->strongest || std::any_of(output.tables->fields.begin(),
                                                                   output.tables->fields.end(), is_dynamic));
}

}  // namespace

FanSettings::FanSettings(const survey::Survey& survey) {
  const survey::Trace& trace = survey.trace;
  const model::Model& model = survey.model;
  const model::Scales scales = survey::scales_of(survey);
  lengths = {static_cast<float>(trace.ray_spacing), static_cast<float>(resolution * model.size()),
             model.rounding()};
  point_interval = point_interval_of(trace, scales);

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
  most_rays = std::min(most_rays_a_fan, most_points_a_fan / timed_points);
  likely_bytes =
      likely_rays_a_spacing * model.size() / trace.ray_spacing * likely_points * sizeof(kernels::RayPoint);

  const auto is_direct = [](const survey::Phase& phase) { return phase.events.empty(); };
  dynamic = needs_dynamics(survey.output);
  from_wavefronts = !dynamic && trace.precision == survey::Precision::float32 && model.layers.size() == 1 &&
                    std::all_of(survey.phases.begin(), survey.phases.end(), is_direct) &&
                    point_interval >= trace.step;
  likely_work = from_wavefronts ? work_from_wavefronts : work_from_the_shot;
}

}  // namespace raytrace::search
