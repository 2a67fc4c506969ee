#pragma once

#include "physics/media/field.hpp"

namespace raytrace::physics {

/// A view of a smooth surface in space: its depth as a field on the map, whose second axis is y.
template <class T>
struct Surface {
  Field<T> depth;
  /// Bounds that hold over all the model's map. They may be loose, which only costs time.
  T shallowest = 0, deepest = 0;
  T steepest = 0;  ///< of the gradient's norm

  RT_INLINE bool is_level() const { return shallowest == deepest; }
};

}  // namespace raytrace::physics
