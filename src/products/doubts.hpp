#pragma once

#include "base/log.hpp"
#include "result/sink.hpp"
#include "survey/survey.hpp"

namespace raytrace::products {

/// Says what a user should doubt in a finished result, and what would mend it.
void warn_of_doubts(const Log& log, const survey::Survey& survey, result::Tally tally);

}  // namespace raytrace::products
