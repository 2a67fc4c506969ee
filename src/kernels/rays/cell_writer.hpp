#pragma once

#include <cstdint>

#include "kernels/device/atomic.hpp"
#include "kernels/rays/path_point.hpp"
#include "math/ruler.hpp"
#include "physics/frame.hpp"

namespace raytrace::kernels {

/// One passage of a ray through a cell. Cells are numbered with depth fastest.
struct CellVisit {
  int cell;
  double length;
};

/// Follows a path through the cells of a mesh. Each visit is summed into maps, counted or listed, as the
/// pointers that are set ask. A cell has its lower edge on each axis, and the last ones have the others too.
template <class T, int D>
struct CellWriter {
  struct PerRay {
    Vec<T, D> position;
    Vec<int, D> passed;  ///< edges: 0 and `count` are outside the mesh
    double length;       ///< so far in this cell
    bool starts_here;
    std::int64_t first, next;
    T lean;  ///< added to the depth of each point
  };

  Vec<Ruler<T>, D> edges;
  Vec<T, D> size;  ///< of the model
  physics::Frame frame;
  T sliver;  ///< rounding alone can put a point this far past an edge
  Word* hits = nullptr;
  Word* quanta = nullptr;
  double per_quantum = 0;
  int* counts = nullptr;
  const std::int64_t* starts = nullptr;
  CellVisit* visits = nullptr;

  RT_INLINE void start(int index, const PathPoint<T, D>& point, PerRay& walk) const {
    const auto place = [](const Ruler<T>& marks, T at, T slowness, T side) {
      const int passed = marks.passed(at);
      const bool on_edge = passed > 1 && marks.marks[passed - 1] == at;
      return on_edge && (slowness < 0 || at >= side || passed == marks.count) ? passed - 1 : passed;
    };
    walk = {point.position, per_axis(place, edges, point.position, point.slowness, size), 0, true};
    walk.first = walk.next = starts == nullptr ? 0 : starts[index];
  }

  template <class N>
  RT_INLINE void add(const PathPoint<N, D>& point, int i, PerRay& walk) const {
    walk_to(leaning(lane(point.position, i), walk), walk);
  }

  RT_INLINE void add_boundary(const PathPoint<T, D>& point, PerRay& walk) const {
    walk_to(leaning(point.position, walk), walk);
  }

  /// Where a refractor is a cell's edge too, its head wave counts in the cell of the rock that it runs in. So
  /// it is moved into that rock, past all that rounding could put on the edge.
  RT_INLINE void lean(int side, PerRay& walk) const {
    constexpr int slivers = 3;
    const T change = static_cast<T>(side * slivers) * sliver - walk.lean;
    if (change == 0) return;
    walk.lean += change;
    walk.position.z += change;
    const int passed = edges.z.passed(walk.position.z);
    if (side == 0 || passed == walk.passed.z) return;
    walk.starts_here = false;
    leave_cell(walk);
    walk.passed.z = passed;
  }

  RT_INLINE void finish(int index, PerRay& walk) const {
    leave_cell(walk);
    if (counts != nullptr) counts[index] = static_cast<int>(walk.next - walk.first);
  }

 private:
  RT_INLINE static Vec<T, D> leaning(Vec<T, D> position, const PerRay& walk) {
    position.z += walk.lean;
    return position;
  }

  /// The share of a segment at which it leaves its interval of one axis; `huge` if it ends within.
  RT_INLINE T exit_share(const Ruler<T>& marks, int passed, T from, T to) const {
    if (to > from && passed < marks.count && to > marks.marks[passed] + sliver)
      return (marks.marks[passed] - from) / (to - from);
    if (to < from && passed > 0 && to < marks.marks[passed - 1] - sliver)
      return (marks.marks[passed - 1] - from) / (to - from);
    return huge<T>;
  }

  RT_INLINE void walk_to(const Vec<T, D>& to, PerRay& walk) const {
    const double length = norm(to - walk.position);
    const auto depth_at = [&](T share)
                              RT_LAMBDA { return walk.position.z + share * (to.z - walk.position.z); };
    for (T done = 0;;) {
      T exit = huge<T>;
      int exit_axis = 0;
      RT_UNROLL
      for (int axis = 0; axis < D; ++axis) {
        const T share = exit_share(edges[axis], walk.passed[axis], walk.position[axis], to[axis]);
        if (share <= exit) exit_axis = axis;
        exit = min(share, exit);
      }
      const T share = clamp(exit, done, T(1));
      walk.length += length * (share - done) * frame.mean_shrink(depth_at(done), depth_at(share));
      if (exit == huge<T>) break;
      leave_cell(walk);
      RT_UNROLL
      for (int axis = 0; axis < D; ++axis) {
        if (axis == exit_axis) walk.passed[axis] += to[axis] > walk.position[axis] ? 1 : -1;
      }
      done = share;
    }
    walk.position = to;
  }

  /// What rounding clips off a corner is no visit, and its length goes to the next cell.
  RT_INLINE void leave_cell(PerRay& walk) const {
    constexpr int slivers_in_a_corner = 4;
    bool inside = true;
    int cell = 0;
    RT_UNROLL
    for (int axis = 0; axis < D; ++axis) {
      inside = inside && walk.passed[axis] > 0 && walk.passed[axis] < edges[axis].count;
      cell = cell * (edges[axis].count - 1) + walk.passed[axis] - 1;
    }
    if (inside && (walk.length > slivers_in_a_corner * sliver || walk.starts_here)) {
      if (hits != nullptr) {
        atomic_add(hits + cell, Word{1});
        atomic_add(quanta + cell, static_cast<Word>(std::rint(walk.length * per_quantum)));
      }
      if (visits != nullptr) visits[walk.next] = {cell, walk.length};
      ++walk.next;
      walk.length = 0;
    }
    if (!inside) walk.length = 0;
    walk.starts_here = false;
  }
};

}  // namespace raytrace::kernels
