#pragma once

#include <cstdint>

#include "kernels/rays/path_point.hpp"

namespace raytrace::kernels {

/// Counts each ray's samples, and stores those that fall in its columns. Either each ray has `capacity` rows
/// to itself, or `starts` packs the rays end to end and the columns are a window of `capacity` rows on that.
template <class T, int D>
struct SampleWriter {
  struct PerRay {
    std::int64_t first;  ///< the ray's first row; negative if that is before the window
    std::int64_t next;
    std::uint64_t end;
    T last_time;
  };

  PathPoint<T*, D> columns = {};  ///< null for those not wanted
  std::int64_t capacity = 0;
  const std::int64_t* starts = nullptr;
  std::int64_t window = 0;  ///< its first row
  int* counts = nullptr;

  RT_INLINE void start(int index, const PathPoint<T, D>& point, PerRay& rows) const {
    rows.first = rows.next = starts == nullptr ? index * capacity : starts[index] - window;
    rows.end = static_cast<std::uint64_t>(starts == nullptr ? rows.first + capacity : capacity);
    add(point, 0, rows);
  }

  template <class N>
  RT_INLINE void add(const PathPoint<N, D>& point, int i, PerRay& rows) const {
    const std::int64_t row = rows.next++;
    rows.last_time = lane(point.t, i);
    if (static_cast<std::uint64_t>(row) < rows.end) store(columns, row, point, i);
  }

  /// A point on a boundary takes the place of a sample that has the same time.
  RT_INLINE void add_boundary(const PathPoint<T, D>& point, PerRay& rows) const {
    // The rounding of the two times or, in double, the accuracy to which a boundary is found.
    const T same_time = max(2 * epsilon<T>, T(1e-12));
    if (point.t - rows.last_time <= same_time * point.t) --rows.next;
    add(point, 0, rows);
  }

  RT_INLINE static void lean(int /*side*/, PerRay& /*per_ray*/) {}

  RT_INLINE void finish(int index, PerRay& rows) const {
    if (counts != nullptr) counts[index] = static_cast<int>(rows.next - rows.first);
  }
};

}  // namespace raytrace::kernels
