#pragma once

#include <optional>
#include <string>

#include "input/earth.hpp"
#include "survey/survey.hpp"

namespace raytrace::input {

/// A name is only a label, but users take PcP or Pn for what seismologists mean by it (Storchak, Schweitzer
/// and Bormann, 2003). If a phase has such a name and its events do not make it so, this says what it lacks.
std::optional<std::string> lack_of_standard_phase(const survey::Phase& phase, const Earth& earth);

}  // namespace raytrace::input
