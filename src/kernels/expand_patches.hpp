#pragma once

#include "physics/media/field.hpp"
#include "physics/media/volume.hpp"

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

/// The same for one of several fields whose polynomials lie side by side. It is on the lattice, or linear.
template <class T>
struct InterleavePatches {
  physics::Field<double> field;
  physics::Lattice<double, 2> lattice;
  Patch<T>* first;
  int fields;

  RT_INLINE void operator()(int index) const {
    const int rows = static_cast<int>(lattice.last.z) + 1;
    const Vec<double, 2> cell = vec_cast<double>(Vec<int, 2>(index / rows, index % rows));
    Patch<double> patch = {};
    if (field.storage == physics::Storage::patches) {
      const Sample<double, 2> there = physics::unscaled_sample(field, physics::centre_of(lattice, cell));
      patch = {{there.value, there.gradient.z, 0, 0, there.gradient.x}};
    } else {
      physics::read_cell(field, cell, patch);
      bspline_to_powers(patch, lattice.per_spacing);
    }
    RT_UNROLL
    for (int i = 0; i < 16; ++i) first[index * fields].c[i] = static_cast<T>(field.scale * patch.c[i]);
  }
};

/// Turns a volume's into one cubic in depth for each column and cell, laid out as physics::Volume says.
template <class T>
struct ExpandColumns {
  physics::Volume<double> grid;
  Cubic<T>* cubics;

  RT_INLINE void operator()(int index) const {
    assert(grid.storage != physics::Storage::patches);
    const physics::BrickLayout layout(grid.lattice.last);
    const int ix = index / layout.plane_stride, iz = index % layout.plane_stride / layout.columns;
    const std::int64_t column = std::int64_t{ix} * layout.columns + index % layout.columns;
    const std::int64_t first = column * (static_cast<int>(grid.lattice.last.z) + 4) + iz;
    const auto at = [&](int k) -> double {
      if (grid.storage == physics::Storage::bspline32) return static_cast<const float*>(grid.data)[first + k];
      return static_cast<const double*>(grid.data)[first + k];
    };
    Cubic<double> cubic = {at(0), at(1), at(2), at(3)};
    bspline_to_powers(cubic.c0, cubic.c1, cubic.c2, cubic.c3, grid.lattice.per_spacing.z);
    cubics[index] = {static_cast<T>(cubic.c0), static_cast<T>(cubic.c1), static_cast<T>(cubic.c2),
                     static_cast<T>(cubic.c3)};
  }
};

}  // namespace raytrace::kernels
