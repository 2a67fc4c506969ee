#pragma once

#include "math/number.hpp"
#include "math/patch.hpp"

namespace raytrace::physics {

/// What a field's data pointer holds, depth fastest.
enum class Storage : std::int32_t {
  patches,    ///< cells_x * cells_z of Patch<T>: fastest, at 16 times the grid's memory
  bspline32,  ///< (cells_x + 3) * (cells_z + 3) B-spline coefficients as float
  bspline64,  ///< the same as double
};

/// Where a field's cells lie. A single polynomial has one cell of size `huge`.
template <class N>
struct Lattice {
  N x0, z0;  ///< centre of the first cell
  N dx, dz;
  N per_dx, per_dz;
  N last_x, last_z;  ///< number of cells less one
  /// x * gain_x + bias_x runs from 0 at the first cell's centre to 1 at the last one's.
  N gain_x, gain_z, bias_x, bias_z;
};

/// The cells of a grid, from the centre of the first, their size and their number less one.
inline Lattice<double> lattice_of(double x0, double z0, double dx, double dz, double last_x, double last_z) {
  const double gain_x = last_x > 0 ? 1 / (dx * last_x) : 0;
  const double gain_z = last_z > 0 ? 1 / (dz * last_z) : 0;
  return {x0, z0, dx, dz, 1 / dx, 1 / dz, last_x, last_z, gain_x, gain_z, -x0 * gain_x, -z0 * gain_z};
}

/// rayinvr's rule, linear from a layer's top to its bottom. With u = x - x0 it adds
/// (contrast + contrast_slope u) (z - top - top_slope u) / (thickness + thickness_slope u).
template <class N>
struct Wedge {
  N contrast, contrast_slope, top, top_slope, thickness, thickness_slope;
};

/// A view of a scalar field: scale * (bicubic patchwork + wedge). The outer cells continue outward, so
/// a step that reaches past a boundary sees no jump.
template <class T>
struct Field {
  const void* data = nullptr;
  Storage storage = Storage::patches;
  Lattice<T> lattice = {0, 0, huge<T>, huge<T>};
  Wedge<T> wedge = {0, 0, 0, 0, 1, 0};
  T scale = 1;
};

/// Column and row of the cell that holds a point, as whole numbers of type N.
template <class N>
struct Cell {
  N column, row;
};

template <class N, class L>
RT_INLINE Cell<N> cell_at(const Lattice<L>& lattice, const N& x, const N& z) {
  return {nearest_whole(saturate(x * lattice.gain_x + lattice.bias_x) * lattice.last_x),
          nearest_whole(saturate(z * lattice.gain_z + lattice.bias_z) * lattice.last_z)};
}

template <class T, class Stored>
RT_INLINE void copy_coefficients(const Stored* first, std::int64_t stride, Patch<T>& patch) {
  RT_UNROLL
  for (int i = 0; i < 16; ++i) patch.c[i] = static_cast<T>(first[(i / 4) * stride + i % 4]);
}

/// The 16 numbers stored for a cell: a polynomial, or B-spline coefficients still to be converted.
template <class T>
RT_INLINE void read_cell(const Field<T>& field, const Cell<T>& cell, Patch<T>& patch) {
  const auto column = static_cast<std::int64_t>(static_cast<int>(cell.column));
  const int row = static_cast<int>(cell.row);
  const int rows = static_cast<int>(field.lattice.last_z) + 1;
  if (field.storage == Storage::patches) {
    patch = static_cast<const Patch<T>*>(field.data)[column * rows + row];
  } else if (field.storage == Storage::bspline32) {
    copy_coefficients(static_cast<const float*>(field.data) + column * (rows + 3) + row, rows + 3, patch);
  } else {
    copy_coefficients(static_cast<const double*>(field.data) + column * (rows + 3) + row, rows + 3, patch);
  }
}

template <class N>
RT_INLINE void add_wedge(const Wedge<N>& wedge, const N& u, const N& z, Sample<N>& sample) {
  using T = ScalarOf<N>;
  // Past the tip of a pinch-out the layer is gone, but a step that reaches there must stay finite.
  const N thickness = wedge.thickness + wedge.thickness_slope * u;
  const N per_thickness = T(1) / max(thickness, T(1e-6) * wedge.thickness);
  const N below = z - wedge.top - wedge.top_slope * u;
  const N g = (wedge.contrast + wedge.contrast_slope * u) * per_thickness;
  const N gx = (wedge.contrast_slope - g * wedge.thickness_slope) * per_thickness;
  sample.value += g * below;
  sample.dx += gx * below - g * wedge.top_slope;
  sample.dz += g;
  sample.dxx -= T(2) * gx * (wedge.thickness_slope * per_thickness * below + wedge.top_slope);
  sample.dxz += gx;
}

template <class N>
RT_INLINE Sample<N> scaled(const Sample<N>& s, const N& by) {
  return {s.value * by, s.dx * by, s.dz * by, s.dxx * by, s.dxz * by, s.dzz * by};
}

/// A field at one point. Rays, which ask at many nearby points, keep the cell instead (held_cell.hpp).
template <class T>
RT_INLINE Sample<T> sample(const Field<T>& field, T x, T z) {
  const Lattice<T>& lattice = field.lattice;
  const Cell<T> cell = cell_at(lattice, x, z);
  Patch<T> patch;
  read_cell(field, cell, patch);
  if (field.storage != Storage::patches) bspline_to_powers(patch, lattice.per_dx, lattice.per_dz);
  Sample<T> result =
      evaluate(patch, x - (lattice.x0 + cell.column * lattice.dx), z - (lattice.z0 + cell.row * lattice.dz));
  add_wedge(field.wedge, x - lattice.x0, z, result);
  return scaled(result, field.scale);
}

}  // namespace raytrace::physics
