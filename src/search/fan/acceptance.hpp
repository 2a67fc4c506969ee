#pragma once

#include <vector>

#include "kernels/fan/aim.hpp"
#include "survey/survey.hpp"

/// Which aimed candidates are arrivals, and which of those are one ray.
namespace raytrace::search {

enum class Outcome {
  arrives,
  none,  ///< the receiver is in a shadow, or the ray is not of the phase
  lost,  ///< a ray reaches it, but could not be brought onto it
};

Outcome outcome_of(const survey::Survey& survey, const kernels::Fan& fan, const kernels::Candidate& candidate,
                   const kernels::Aim& aim);

/// Whether a ray is a head wave that has only just left its refractor, and so stands for the wave that runs
/// by.
bool runs_by(const model::Model& model, const kernels::TrialRay& ray);

/// A ray that joins a shot to a receiver.
struct TwoPointRay {
  int shot, receiver, phase;
  int fan;
  double angle, refractor_time;  ///< of its launch
  kernels::TrialRay ray;
};

/// Keeps the best trial of each ray, and sorts them by shot, receiver and phase.
void drop_repeats(std::vector<TwoPointRay>& rays);

}  // namespace raytrace::search
