#pragma once

#include "math/patch.hpp"
#include "physics/media/lattice.hpp"

namespace raytrace::physics {

/// What a field's data pointer holds, depth fastest.
enum class Storage : std::int32_t {
  patches,    ///< cells_x * cells_z of Patch<T>: fastest, at 16 times the grid's memory
  bspline32,  ///< (cells_x + 3) * (cells_z + 3) B-spline coefficients as float
  bspline64,  ///< the same as double
};

/// rayinvr's rule, linear from a layer's top to its bottom. With u = x - origin.x it adds
/// (contrast + contrast_slope u) (z - top - top_slope u) / (thickness + thickness_slope u).
template <class N>
struct Wedge {
  N contrast, contrast_slope, top, top_slope, thickness, thickness_slope;
};

/// A view of a scalar field in the plane: scale * (bicubic patchwork + wedge). The outer cells continue
/// outward, so a step that reaches past a boundary sees no jump.
template <class T>
struct Field {
  const void* data = nullptr;
  Storage storage = Storage::patches;
  Lattice<T, 2> lattice = {.origin = {}, .spacing = {T{huge<T>}, T{huge<T>}}};
  Wedge<T> wedge = {0, 0, 0, 0, 1, 0};
  T scale = 1;
};

template <class T, class Stored>
RT_INLINE void copy_coefficients(const Stored* first, std::int64_t stride, Patch<T>& patch) {
  RT_UNROLL
  for (int i = 0; i < 16; ++i) patch.c[i] = static_cast<T>(first[(i / 4) * stride + i % 4]);
}

/// The 16 numbers stored for a cell: a polynomial, or B-spline coefficients still to be converted.
template <class T>
RT_INLINE void read_cell(const Field<T>& field, const Vec<T, 2>& cell, Patch<T>& patch) {
  assert(field.data != nullptr && cell.x <= field.lattice.last.x && cell.z <= field.lattice.last.z);
  const auto column = static_cast<std::int64_t>(static_cast<int>(cell.x));
  const int row = static_cast<int>(cell.z);
  const int rows = static_cast<int>(field.lattice.last.z) + 1;
  if (field.storage == Storage::patches) {
    patch = static_cast<const Patch<T>*>(field.data)[column * rows + row];
  } else if (field.storage == Storage::bspline32) {
    copy_coefficients(static_cast<const float*>(field.data) + column * (rows + 3) + row, rows + 3, patch);
  } else {
    copy_coefficients(static_cast<const double*>(field.data) + column * (rows + 3) + row, rows + 3, patch);
  }
}

template <class N>
RT_INLINE void add_wedge(const Wedge<N>& wedge, const N& u, const N& z, Sample<N, 2>& sample) {
  using T = ScalarOf<N>;
  // Past the tip of a pinch-out the layer is gone, but a step that reaches there must stay finite.
  constexpr T thinnest = T(1e-6);
  const N thickness = wedge.thickness + wedge.thickness_slope * u;
  const N per_thickness = T(1) / max(thickness, thinnest * wedge.thickness);
  const N below = z - wedge.top - wedge.top_slope * u;
  const N g = (wedge.contrast + wedge.contrast_slope * u) * per_thickness;
  const N gx = (wedge.contrast_slope - g * wedge.thickness_slope) * per_thickness;
  sample.value += g * below;
  sample.gradient.x += gx * below - g * wedge.top_slope;
  sample.gradient.z += g;
  sample.hessian.xx -= T(2) * gx * (wedge.thickness_slope * per_thickness * below + wedge.top_slope);
  sample.hessian.xz += gx;
}

template <class T>
RT_INLINE Sample<T, 2> unscaled_sample(const Field<T>& field, const Vec<T, 2>& position) {
  const Lattice<T, 2>& lattice = field.lattice;
  const Vec<T, 2> cell = cell_at(lattice, position);
  Patch<T> patch;
  read_cell(field, cell, patch);
  if (field.storage != Storage::patches) bspline_to_powers(patch, lattice.per_spacing);
  Sample<T, 2> result = evaluate(patch, position - centre_of(lattice, cell));
  add_wedge(field.wedge, position.x - lattice.origin.x, position.z, result);
  return result;
}

/// A field at one point. Rays, which ask at many nearby points, keep the cell instead (held_cell.hpp).
template <class T>
RT_INLINE Sample<T, 2> sample(const Field<T>& field, const Vec<T, 2>& position) {
  return scaled(unscaled_sample(field, position), field.scale);
}

}  // namespace raytrace::physics
