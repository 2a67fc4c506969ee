#pragma once

#include "invert/linearisation.hpp"

namespace raytrace::invert {

/// The step that fits best among those that scale each formation's vp as a whole. It bends no ray within a
/// formation, so it keeps the direct waves that graze the surface of a constant layer, which the least
/// gradient can take away.
Vector uniform_step(const survey::Inversion& inversion, const Linearisation& linearisation,
                    const Vector& gradient);

}  // namespace raytrace::invert
