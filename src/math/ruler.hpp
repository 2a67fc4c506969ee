#pragma once

#include "math/number.hpp"

namespace raytrace {

/// A view of rising marks on an axis.
template <class T>
struct Ruler {
  const T* marks = nullptr;
  int count = 0;
  T per_spacing = 0;  ///< set if the marks are about evenly spaced, which spares a search

  /// How many marks lie at or before a position.
  RT_INLINE int passed(T position) const {
    int low = 0;
    if (per_spacing > 0) {
      low = static_cast<int>(clamp((position - marks[0]) * per_spacing + 1, T(0), static_cast<T>(count)));
      while (low > 0 && marks[low - 1] > position) --low;
      while (low < count && marks[low] <= position) ++low;
      return low;
    }
    for (int high = count; low < high;) {
      const int middle = (low + high) / 2;
      if (marks[middle] <= position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

}  // namespace raytrace
