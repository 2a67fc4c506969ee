#pragma once

#include "survey/survey.hpp"

/// How fast a survey's waves are and how long its rays last, as far as that is known before tracing.
namespace raytrace::survey {

/// The scales of the waves that the phases use.
model::Scales scales_of(const Survey& survey);

/// Seconds that a ray stays in the model, unless it is stopped first.
struct RayDurations {
  double typical;        ///< across the model, at the middle speed: for guesses at totals
  double long_ray;       ///< along its width and its depth, at the middle speed
  double very_long_ray;  ///< there and back at the least speed; only a trapped ray lasts longer
};

RayDurations ray_durations(const Survey& survey, double stop_time);

/// The samples on a ray's path, apart from those on boundaries.
struct PathSamples {
  double typical, of_very_long_ray;
};

PathSamples path_samples(const Survey& survey, const Paths& paths);

}  // namespace raytrace::survey
