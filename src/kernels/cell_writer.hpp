#pragma once

#include <cstdint>

#include "kernels/atomic.hpp"
#include "kernels/samplers.hpp"
#include "math/ruler.hpp"
#include "physics/frame.hpp"

namespace raytrace::kernels {

/// One passage of a ray through a cell, whose number is ix * nz + iz.
struct CellVisit {
  int cell;
  double length;
};

/// Follows a path through the cells of a mesh. Each visit is summed into maps, counted or listed, as the
/// pointers that are set ask. A cell has its left and top edges, and the last ones have the others too.
template <class T>
struct CellWriter {
  struct Slot {
    T x, z;
    int column, row;  ///< edges passed: 0 and `count` are outside the mesh
    double length;    ///< so far in this cell
    bool starts_here;
    std::int64_t first, next;
  };

  Ruler<T> x_edges, z_edges;
  T width, height;  ///< of the model
  physics::Frame frame;
  T sliver;  ///< rounding alone can clip this much off a corner; that is no visit
  Word* hits = nullptr;
  Word* quanta = nullptr;
  double per_quantum = 0;
  int* counts = nullptr;
  const std::int64_t* starts = nullptr;
  CellVisit* visits = nullptr;

  RT_INLINE void start(int index, const PathPoint<T>& point, Slot& slot) const {
    slot = {point.x,
            point.z,
            place(x_edges, point.x, point.px < 0 || point.x >= width),
            place(z_edges, point.z, point.pz < 0 || point.z >= height),
            0,
            true};
    slot.first = slot.next = starts == nullptr ? 0 : starts[index];
  }

  template <class N>
  RT_INLINE void add(const PathPoint<N>& point, int i, Slot& slot) const {
    walk_to(lane(point.x, i), lane(point.z, i), slot);
  }

  RT_INLINE void add_boundary(const PathPoint<T>& point, Slot& slot) const {
    walk_to(point.x, point.z, slot);
  }

  RT_INLINE void finish(int index, Slot& slot) const {
    leave(slot);
    if (counts != nullptr) counts[index] = static_cast<int>(slot.next - slot.first);
  }

 private:
  RT_INLINE static int place(const Ruler<T>& edges, T position, bool backward) {
    const int passed = edges.passed(position);
    const bool on_edge = passed > 0 && edges.marks[passed - 1] == position;
    return on_edge && passed > 1 && (backward || passed == edges.count) ? passed - 1 : passed;
  }

  /// The share of a segment at which it leaves its interval of one axis; `huge` if it ends within.
  RT_INLINE T exit_share(const Ruler<T>& edges, int passed, T from, T to) const {
    if (to > from && passed < edges.count && to > edges.marks[passed] + sliver)
      return (edges.marks[passed] - from) / (to - from);
    if (to < from && passed > 0 && to < edges.marks[passed - 1] - sliver)
      return (edges.marks[passed - 1] - from) / (to - from);
    return huge<T>;
  }

  RT_INLINE void walk_to(T x, T z, Slot& slot) const {
    const double length = sqrt(square(x - slot.x) + square(z - slot.z)) * frame.shrink((z + slot.z) / 2);
    for (T done = 0;;) {
      const T sideways = exit_share(x_edges, slot.column, slot.x, x);
      const T vertical = exit_share(z_edges, slot.row, slot.z, z);
      const T share = clamp(min(sideways, vertical), done, T(1));
      slot.length += length * (share - done);
      if (min(sideways, vertical) == huge<T>) break;
      leave(slot);
      if (sideways < vertical) {
        slot.column += x > slot.x ? 1 : -1;
      } else {
        slot.row += z > slot.z ? 1 : -1;
      }
      done = share;
    }
    slot.x = x;
    slot.z = z;
  }

  RT_INLINE void leave(Slot& slot) const {
    const bool inside =
        slot.column > 0 && slot.column < x_edges.count && slot.row > 0 && slot.row < z_edges.count;
    if (inside && (slot.length > 4 * sliver || slot.starts_here)) {
      const int cell = (slot.column - 1) * (z_edges.count - 1) + slot.row - 1;
      if (hits != nullptr) {
        atomic_add(hits + cell, Word{1});
        atomic_add(quanta + cell, static_cast<Word>(std::rint(slot.length * per_quantum)));
      }
      if (visits != nullptr) visits[slot.next] = {cell, slot.length};
      ++slot.next;
      slot.length = 0;
    }
    if (!inside) slot.length = 0;
    slot.starts_here = false;
  }
};

}  // namespace raytrace::kernels
