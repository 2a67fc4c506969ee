#pragma once

#include <cstdint>

#include "kernels/samplers.hpp"

namespace raytrace::kernels {

/// Counts each ray's samples, and stores those that fall in its buffers. Either each ray has `room` places
/// to itself, or `starts` packs the rays end to end and the buffers are a window of `room` places on that.
template <class T>
struct SampleWriter {
  struct Slot {
    std::int64_t first;  ///< the ray's first place; negative if that is before the window
    std::int64_t next;
    std::uint64_t end;
    T last_time;
  };

  PathPoint<T*> columns = {};  ///< null for those not wanted
  std::int64_t room = 0;
  const std::int64_t* starts = nullptr;
  std::int64_t window = 0;  ///< its first place
  int* counts = nullptr;

  RT_INLINE void start(int index, const PathPoint<T>& point, Slot& slot) const {
    slot.first = slot.next = starts == nullptr ? index * room : starts[index] - window;
    slot.end = static_cast<std::uint64_t>(starts == nullptr ? slot.first + room : room);
    add(point, 0, slot);
  }

  template <class N>
  RT_INLINE void add(const PathPoint<N>& point, int i, Slot& slot) const {
    const std::int64_t place = slot.next++;
    slot.last_time = lane(point.t, i);
    if (static_cast<std::uint64_t>(place) >= slot.end) return;
    if (columns.t != nullptr) columns.t[place] = lane(point.t, i);
    if (columns.x != nullptr) columns.x[place] = lane(point.x, i);
    if (columns.z != nullptr) columns.z[place] = lane(point.z, i);
    if (columns.px != nullptr) columns.px[place] = lane(point.px, i);
    if (columns.pz != nullptr) columns.pz[place] = lane(point.pz, i);
  }

  /// A point on a boundary takes the place of a sample that has the same time to rounding.
  RT_INLINE void add_boundary(const PathPoint<T>& point, Slot& slot) const {
    if (point.t - slot.last_time <= max(2 * epsilon<T>, T(1e-12)) * point.t) --slot.next;
    add(point, 0, slot);
  }

  RT_INLINE void finish(int index, Slot& slot) const {
    if (counts != nullptr) counts[index] = static_cast<int>(slot.next - slot.first);
  }
};

}  // namespace raytrace::kernels
