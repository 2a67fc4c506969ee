#pragma once

#include <array>

namespace raytrace::model {

/// Takes the survey's (x, y, 1) to a map's coordinates, row by row. It may turn, mirror and scale.
using ToMap = std::array<double, 6>;

inline double determinant_of(const ToMap& m) { return m[0] * m[4] - m[1] * m[3]; }

}  // namespace raytrace::model
