#pragma once

#include "base/log.hpp"
#include "result/sink.hpp"
#include "survey/survey.hpp"

namespace raytrace::products {

/// The first ray is the first break unless a head wave or a diffraction overtakes it, or a wave that creeps
/// along an edge. Those need an interface, a kink, relief, or rock that can focus rays within the model.
bool may_be_late(const model::Model& model, const survey::Phase& phase);

/// Says what a user should doubt in a finished result, and what would mend it.
void warn_of_doubts(const Log& log, const survey::Survey& survey, result::Tally tally);

}  // namespace raytrace::products
