#pragma once

#include <string>

#include "base/message.hpp"

namespace raytrace::app {

/// A setting as a flag: "--backend cpu".
std::string spell_as_flag(const Setting& setting);

}  // namespace raytrace::app
