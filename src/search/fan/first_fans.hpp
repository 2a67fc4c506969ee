#pragma once

#include <vector>

#include "kernels/fan/fan_job.hpp"
#include "survey/survey.hpp"

/// The fans that a search starts from.
namespace raytrace::search {

struct FirstFan {
  kernels::Fan fan;
  std::vector<double> parameters;  ///< of its first rays, rising
};

/// For one shot and phase: the survey's range of angles. From a shot on a boundary that is one fan or more in
/// each sector (model/junction.hpp), and the head waves that start there.
std::vector<FirstFan> fans_of_shot(const survey::Survey& survey, const physics::Launch<2>& launch, int shot);

/// The head waves of a fan's critical ray are a fan of their own, in the time that they spend on the
/// refractor.
FirstFan fan_of_head_waves(const survey::Survey& survey, kernels::Fan fan, double critical_angle);

/// Whether a fan starts in another layer than its shot's own.
bool starts_across_interface(const model::Model& model, const kernels::Fan& fan);

/// Sets FanRay::strength and its signs, which are otherwise those of a fan in the shot's own layer.
void set_strength(const survey::Survey& survey, const kernels::Fan& fan, kernels::FanRay& ray);

}  // namespace raytrace::search
