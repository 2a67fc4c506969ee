#pragma once

#include "base/context.hpp"
#include "input/node.hpp"
#include "survey/survey.hpp"

namespace raytrace::input {

struct Memo;

/// Checks and resolves a survey and builds its model, logging what it read and chose. The tree comes from
/// read_yaml or from a front end. Throws InputError and Interrupted.
survey::Survey load(const Context& context, Node tree, Memo* memo = nullptr);

}  // namespace raytrace::input
