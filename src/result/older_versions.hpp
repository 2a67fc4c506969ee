#pragma once

#include <string>

#include "survey/survey.hpp"

namespace raytrace::result {

/// Work that was saved by this version or a later one can be taken up. A correction that changes a survey's
/// values by more than rounding gets a line here.
std::string oldest_version_with_same_values(const survey::Survey& survey);

}  // namespace raytrace::result
