#pragma once

#include "input/value.hpp"
#include "survey/survey.hpp"

namespace raytrace::input {

/// The (shot, receiver) pairs of the SPS relation file that is the section's `file`, in its order.
std::vector<std::pair<int, int>> read_sps_pairs(const Section& section, const survey::Survey& survey);

}  // namespace raytrace::input
