#pragma once

#include "physics/media/field.hpp"

namespace raytrace::kernels {

/// Turns a grid's B-spline coefficients into one polynomial a cell.
template <class T>
struct ExpandPatches {
  physics::Field<double> grid;
  Patch<T>* patches;

  RT_INLINE void operator()(int index) const {
    assert(grid.storage != physics::Storage::patches);
    const int rows = static_cast<int>(grid.lattice.last.z) + 1;
    const int column = index / rows;
    Patch<double> patch;
    physics::read_cell(grid, vec_cast<double>(Vec<int, 2>(column, index - column * rows)), patch);
    bspline_to_powers(patch, grid.lattice.per_spacing);
    RT_UNROLL
    for (int i = 0; i < 16; ++i) patches[index].c[i] = static_cast<T>(patch.c[i]);
  }
};

}  // namespace raytrace::kernels
