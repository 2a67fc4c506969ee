#include "survey/scales.hpp"

#include <algorithm>
#include <cmath>

namespace raytrace::survey {

model::Scales scales_of(const Survey& survey) {
  const model::Scales& p = survey.model.p_scales;
  const model::Scales& s = survey.model.s_scales;
  if (!survey.travels_as(physics::Wave::s) || !(s.fastest > 0)) return p;
  if (!survey.travels_as(physics::Wave::p)) return s;
  return {std::min(p.slowest, s.slowest), std::max(p.fastest, s.fastest),   std::max(p.steepest, s.steepest),
          std::min(p.finest, s.finest),   std::min(p.doubling, s.doubling), std::min(p.focusing, s.focusing)};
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
