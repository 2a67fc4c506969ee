#pragma once

#include "result/layout.hpp"
#include "survey/survey.hpp"

namespace raytrace::result {

/// /model: the velocity, the layers' tops and the reflectors, as pictures need them.
void add_model(Layout& layout, const survey::Survey& survey);

}  // namespace raytrace::result
