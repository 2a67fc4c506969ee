#include "survey/scales.hpp"

#include <algorithm>
#include <cmath>

namespace raytrace::survey {

model::Scales scales_of(const Survey& survey) {
  std::optional<model::Scales> all;
  for (const physics::Wave wave : survey.waves()) {
    const model::Scales &own = survey.model.scales(wave), &rest = all ? *all : own;
    all = {std::min(rest.slowest, own.slowest),   std::max(rest.fastest, own.fastest),
           std::max(rest.steepest, own.steepest), std::min(rest.finest, own.finest),
           std::min(rest.doubling, own.doubling), std::min(rest.focusing, own.focusing)};
  }
  return all.value_or(survey.model.p_scales);
}

RayDurations ray_durations(const Survey& survey, double stop_time) {
  const model::Model& model = survey.model;
  const model::Scales scales = scales_of(survey);
  const double middle_speed = (scales.slowest + scales.fastest) / 2;
  const double length = std::hypot(model.width, model.breadth);  // the map's diagonal, in 3-D
  const double across = model.is_3d() ? std::cbrt(model.width * model.breadth * model.height)
                                      : std::sqrt(model.width * model.height);
  const double corner_to_corner = length + model.height;
  return {std::min(stop_time, across / middle_speed), std::min(stop_time, corner_to_corner / middle_speed),
          std::min(stop_time, 2 * corner_to_corner / scales.slowest)};
}

PathSamples path_samples(const Survey& survey, const Paths& paths) {
  const RayDurations seconds = ray_durations(survey, survey.trace.max_time);
  const double interval = paths.interval;
  if (paths.tolerance == 0) return {seconds.typical / interval, seconds.very_long_ray / interval};

  // A chord c of an arc of radius R strays from it by c^2 / 8R. With R an eighth of the model's size, a ray
  // of that size needs the root of size / tolerance, and a very long one three times that.
  constexpr double very_long = 3;
  const double thinned = std::sqrt(survey.model.size() / paths.tolerance);
  return {std::min(seconds.typical / interval, thinned), very_long * thinned};
}

}  // namespace raytrace::survey
