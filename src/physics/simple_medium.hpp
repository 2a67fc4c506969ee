#pragma once

#include "math/cubic.hpp"
#include "physics/coefficients.hpp"
#include "physics/held_cell.hpp"
#include "physics/ray.hpp"
#include "physics/rk4.hpp"

namespace raytrace::physics {

/// A ray in a simple medium is one leg of a P wave, so none of this takes a register.
template <class T>
struct SimpleRoute : Route<T> {
  RT_INLINE static Wave wave() { return Wave::p; }
  RT_INLINE static int unit() { return 0; }
  RT_INLINE static int block() { return 0; }
  RT_INLINE static std::uint32_t history() { return 0; }
  RT_INLINE static Meeting meeting() { return Meeting::shot; }
  RT_INLINE static bool complete() { return true; }
  RT_INLINE static bool gliding() { return false; }
  RT_INLINE static bool before_shedding() { return false; }
  RT_INLINE static T boundary_slope() { return 0; }
  RT_INLINE static Scattering scattering() { return {}; }
  RT_INLINE static Direction bounce() { return {not_a_number<double>, not_a_number<double>}; }
};

/// One velocity field, stored as patches, in a box: the common case, with nothing else in its loop.
///
/// A medium gives the velocity (`sample`), says whether a step is certainly clear of boundaries (`clear`),
/// finds the first that it meets (`first_hit`) and takes the ray across (`cross`). The first two serve
/// packets too; what they keep from step to step is a `Local`.
template <class T>
struct SimpleMedium {
  using Real = T;
  using Route = SimpleRoute<T>;
  template <class N>
  using Local = HeldCell<N>;
  static constexpr bool layered = false;

  const Patch<T>* patches;
  Lattice<T> lattice;
  T rows;  ///< of cells
  T reach_x, reach_z;
  T width, height;
  T slack;           ///< a ray this little past an edge is still on it
  T stride;          ///< no step is longer than this
  T deep_x, deep_z;  ///< a step that ends this near the middle of the box cannot have touched an edge

  template <class State>
  RT_INLINE void begin(const Launch& /*launch*/, const State& /*state*/, Route& /*route*/) const {}

  template <class N>
  RT_INLINE void number(const Cell<N>& cell, int (&index)[lanes_of<N>]) const {
    store_whole(cell.column * rows + cell.row, index);
  }

  /// A CPU has no other rays to turn to while a cell comes from memory, so it asks for it ahead of time.
  template <class N>
  RT_INLINE void expect(const N& x, const N& z) const {
    if constexpr (lanes_of < N >> 1) {
      if (lattice.last_x == 0) return;
      int index[lanes_of<N>];
      number(cell_at(lattice, x, z), index);
      RT_UNROLL
      for (int i = 0; i < lanes_of<N>; ++i) {
        __builtin_prefetch(patches + index[i]);
        if constexpr (sizeof(Patch<T>) > 64) __builtin_prefetch(patches[index[i]].c + 8);
      }
    }
  }

  template <class N>
  RT_INLINE void take_cell(Local<N>& local, const N& x, const N& z) const {
    local.take(lattice, x, z, [&](const Cell<N>& cell, Patch<N>& patch) {
      int index[lanes_of<N>];
      number(cell, index);
      load_lanes(patch, [&](int i) { return patches + index[i]; });
    });
  }

  RT_INLINE Local<T> locate(const Route& /*route*/, T x, T z) const {
    Local<T> local;
    take_cell(local, x, z);
    return local;
  }

  template <class N>
  RT_INLINE Sample<N> sample(Local<N>& local, const Route* /*routes*/, const N& x, const N& z) const {
    if (!local.holds(x, z, reach_x, reach_z)) take_cell(local, x, z);
    return local.at(x, z);
  }

  RT_INLINE Sample<T> sample_at(const Route& route, T x, T z) const { return locate(route, x, z).at(x, z); }

  /// A cubic lies within the hull of its Bezier points, so it is inside if they are.
  template <class N, class State>
  RT_INLINE MaskOf<N> clear(Local<N>& /*local*/, const Route* /*routes*/, const Step<State>& step) const {
    const N x = step.start.x + step.change.x;
    const N z = step.start.z + step.change.z;
    expect(x + T(1.75) * step.change.x, z + T(1.75) * step.change.z);
    const MaskOf<N> deep = both(abs(x - width / 2) < N(deep_x), abs(z - height / 2) < N(deep_z));
    if (all(deep)) [[likely]]
      return deep;
    const N third = T(1.0 / 3) * step.duration;
    const auto within = [&](N State::*axis, T size) {
      const N start = step.start.*axis;
      const N change = step.change.*axis;
      const N early = third * step.first_rate.*axis;
      const N late = change - third * step.last_rate.*axis;
      return both(min(min(early, late), change) + start >= N(-slack),
                  max(max(early, late), change) <= size - start + slack);
    };
    return both(within(&State::x, width), within(&State::z, height));
  }

  template <class State>
  RT_INLINE Hit<T> first_hit(const Route& /*route*/, const Step<State>& step) const {
    const Cubic<T> x = step.track(&State::x);
    const Cubic<T> z = step.track(&State::z);
    Hit<T> hit;
    hit.consider(Boundary::above, first_closing(z, slack));
    hit.consider(Boundary::floor, first_closing(z.below(height), slack));
    hit.consider(Boundary::left, first_closing(x, slack));
    hit.consider(Boundary::right, first_closing(x.below(width), slack));
    return hit;
  }

  /// Returns whether a new leg begins, which here it never does.
  template <class State>
  RT_INLINE bool cross(Motion<State>& motion, Route& route, Boundary boundary) const {
    State& state = motion.state;
    state.x = boundary == Boundary::left    ? 0
              : boundary == Boundary::right ? width
                                            : clamp(state.x, T(0), width);
    state.z = boundary == Boundary::above   ? 0
              : boundary == Boundary::floor ? height
                                            : clamp(state.z, T(0), height);
    route.status = boundary == Boundary::above   ? Status::top
                   : boundary == Boundary::floor ? Status::bottom
                   : boundary == Boundary::left  ? Status::left
                                                 : Status::right;
    return false;
  }
};

}  // namespace raytrace::physics
