#pragma once

#include "physics/field.hpp"

namespace raytrace::kernels {

/// Turns a grid's B-spline coefficients into one polynomial a cell.
template <class T>
struct ExpandPatches {
  physics::Field<double> grid;
  Patch<T>* patches;

  RT_INLINE void operator()(int index) const {
    const int rows = static_cast<int>(grid.lattice.last_z) + 1;
    const int column = index / rows;
    Patch<double> patch;
    physics::read_cell(grid, {static_cast<double>(column), static_cast<double>(index - column * rows)},
                       patch);
    bspline_to_powers(patch, grid.lattice.per_dx, grid.lattice.per_dz);
    RT_UNROLL
    for (int i = 0; i < 16; ++i) patches[index].c[i] = static_cast<T>(patch.c[i]);
  }
};

}  // namespace raytrace::kernels
