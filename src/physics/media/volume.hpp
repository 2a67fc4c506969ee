#pragma once

#include "math/brick.hpp"
#include "physics/media/field.hpp"

namespace raytrace::physics {

/// A view of a scalar field in space: scale * (tricubic spline). The outer cells continue outward, so a step
/// that reaches past a boundary sees no jump.
///
/// As B-splines it has cells + 3 coefficients along each axis, depth fastest and x slowest. As
/// Storage::patches it has a cubic in depth for each column of those and each cell down it, with y fastest,
/// then depth: a plane of a Brick is then 16 consecutive numbers.
template <class T>
struct Volume {
  const void* data = nullptr;
  Storage storage = Storage::patches;
  Lattice<T, 3> lattice = {};
  T scale = 1;
  /// Kernels take a linear field from its value at the origin and its gradient, which include the scale.
  bool is_linear = false;
  T value = 0;
  Vec<T, 3> gradient = {};
};

/// Where the planes of a volume's bricks lie, in cubics.
struct BrickLayout {
  int columns;       ///< along y
  int plane_stride;  ///< from one x to the next

  template <class T>
  RT_INLINE explicit BrickLayout(const Vec<T, 3>& last_cell)
      : columns(static_cast<int>(last_cell.y) + 4),
        plane_stride(columns * (static_cast<int>(last_cell.z) + 1)) {}

  RT_INLINE int first(int ix, int iy, int iz) const { return ix * plane_stride + iz * columns + iy; }

  template <class T>
  RT_INLINE const Patch<T>* plane(const Cubic<T>* cubics, int first_cubic, int i) const {
    return reinterpret_cast<const Patch<T>*>(cubics + (first_cubic + i * plane_stride));
  }
};

/// Of a volume that is stored as B-splines.
template <class T>
static RT_RARE void convert_cell(const Volume<T>& volume, Vec<int, 3> index, Brick<T>& brick) {
  const Vec<T, 3>& last = volume.lattice.last;
  const std::int64_t stride = static_cast<int>(last.z) + 4,
                     x_stride = stride * (static_cast<int>(last.y) + 4);
  const auto copy = [&](const auto* all) RT_LAMBDA {
    RT_UNROLL
    for (int i = 0; i < 4; ++i)
      copy_coefficients(all + (index.x + i) * x_stride + index.y * stride + index.z, stride, brick.planes[i]);
  };
  if (volume.storage == Storage::bspline32) {
    copy(static_cast<const float*>(volume.data));
  } else {
    copy(static_cast<const double*>(volume.data));
  }
  bspline_to_powers(brick, volume.lattice.per_spacing.z);
}

template <class T>
RT_INLINE void read_cell(const Volume<T>& volume, const Vec<T, 3>& cell, Brick<T>& brick) {
  const Vec<T, 3>& last = volume.lattice.last;
  assert(volume.data != nullptr && cell.x <= last.x && cell.y <= last.y && cell.z <= last.z);
  const Vec<int, 3> index = vec_cast<int>(cell);
  if (volume.storage == Storage::patches) {
    const BrickLayout layout(last);
    const int first = layout.first(index.x, index.y, index.z);
    RT_UNROLL
    for (int i = 0; i < 4; ++i) {
      load_lanes(brick.planes[i], [&](int /*lane*/) RT_LAMBDA {
        return layout.plane(static_cast<const Cubic<T>*>(volume.data), first, i);
      });
    }
    return;
  }
  Brick<T> converted;  // so that on a GPU the ray's own stays in registers
  convert_cell(volume, index, converted);
  brick = converted;
}

/// A volume at one point. Rays, which ask at many nearby points, keep the cell instead (held_cell.hpp).
template <class T>
RT_INLINE Sample<T, 3> sample(const Volume<T>& volume, const Vec<T, 3>& position) {
  const Lattice<T, 3>& lattice = volume.lattice;
  const Vec<T, 3> cell = cell_at(lattice, position);
  Brick<T> brick;
  read_cell(volume, cell, brick);
  return scaled(evaluate(brick, position - centre_of(lattice, cell), lattice.per_spacing), volume.scale);
}

}  // namespace raytrace::physics
