#pragma once

#include "invert/algebra.hpp"
#include "survey/inversion.hpp"

namespace raytrace::invert {

/// R, such that u' R u sums the squares of the first differences between neighbouring nodes, and a tenth of
/// those of the second. The first keep a change flat where no ray passes; the second blunt the spikes that
/// grow under stations. Formations are not tied to each other, so an interface's contrast is free.
SparseMatrix roughness_matrix(const survey::Inversion& inversion);

}  // namespace raytrace::invert
