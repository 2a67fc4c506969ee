#pragma once

#include "physics/media/held_cell.hpp"
#include "physics/media/medium.hpp"
#include "physics/media/one_leg_route.hpp"

namespace raytrace::physics {

/// Smooth rock in a rectangle, stored as patches: the common case, with nothing else in its loop.
template <physics::Law L, class T>
struct BoxMedium {
  using Law = L;
  using Real = T;
  using Route = OneLegRoute<T, 2>;
  template <class N>
  using Local = HeldCell<N, L::parameters>;
  static constexpr int step_cost = 1;

  const Patch<T>* patches;  ///< cell by cell, depth fastest, with the law's parameters side by side
  Lattice<T, 2> lattice;
  T rows;  ///< of cells
  Vec<T, 2> reach;
  Vec<T, 2> size;
  T slack;  ///< a ray this little past an edge is still on it
  T longest_step;
  Vec<T, 2> interior;  ///< a step that ends this near the middle cannot have touched an edge

  static BoxMedium of(const Patch<T>* patches, const Lattice<T, 2>& lattice, const Vec<T, 2>& size, T slack,
                      T longest_step) {
    const T rounding = 4 * epsilon<T> * max(size.x, size.z);  // of a position and the test on it
    const auto interior = per_axis([&](T side) { return side / 2 - (longest_step + rounding); }, size);
    return {patches, lattice, lattice.last.z + 1, sure_reach(lattice), size, slack, longest_step, interior};
  }

  RT_INLINE bool favours_lockstep() const { return rows > 1; }

  RT_INLINE Route begin(const Launch<2>& /*launch*/, const Vec<double, 2>& /*direction*/) const { return {}; }

  RT_INLINE auto rock_at(const Route& route, const Vec<T, 2>& position) const {
    Local<T> local = locate(route, position);
    return rock_in(local, position);
  }

  RT_INLINE Local<T> locate(const Route& /*route*/, const Vec<T, 2>& position) const {
    Local<T> local;
    take_cell(local, position);
    return local;
  }

  template <class N>
  RT_INLINE auto rock(Local<N>& local, const Route* /*routes*/, const Vec<N, 2>& position) const {
    if (!local.holds(position, reach)) take_cell(local, position);
    return rock_in(local, position);
  }

  template <class N, class State>
  RT_INLINE MaskOf<N> is_clear(Local<N>& /*local*/, const Route* /*routes*/, const Step<State>& step,
                               const MaskOf<N>& /*accepted*/) const {
    const Vec<N, 2> end = step.start.position + step.change.position;
    if constexpr (is_packet<N>) prefetch_cell(end + steps_ahead * step.change.position);
    const auto is_inner = [](const N& at, T side, T most) RT_LAMBDA { return abs(at - side / 2) < N(most); };
    const MaskOf<N> inner = on_all_axes(per_axis(is_inner, end, size, interior));
    if (all(inner)) [[likely]]
      return inner;

    // A cubic lies within the hull of its Bezier points, so it is inside if they are.
    const N third = T(1.0 / 3) * step.duration;
    const auto within = [&](const N& start, const N& change, const N& first_rate, const N& last_rate, T side)
                            RT_LAMBDA {
                              const N early = third * first_rate;
                              const N late = change - third * last_rate;
                              return both(min(min(early, late), change) + start >= N(-slack),
                                          max(max(early, late), change) <= side - start + slack);
                            };
    return on_all_axes(per_axis(within, step.start.position, step.change.position, step.first_rate.position,
                                step.last_rate.position, size));
  }

  template <class Stepper, class Ray, class Step>
  RT_INLINE Hit<T> step_to_hit(const Stepper& stepper, const Ray& ray, T duration, Step& step) const {
    Local<T> local = locate(ray.route, ray.state().position);
    step = take_step(stepper, ray.state(), duration, [&](const auto& state) RT_LAMBDA {
      return Law::rate(state, rock(local, &ray.route, state.position));
    });
    const Vec<Cubic<T>, 2> path = step.position();
    Hit<T> hit;
    hit.consider(Boundary::above, first_closing(path.z, slack));
    hit.consider(Boundary::floor, first_closing(path.z.below(size.z), slack));
    hit.consider(Boundary::left, first_closing(path.x, slack));
    hit.consider(Boundary::right, first_closing(path.x.below(size.x), slack));
    return hit;
  }

  /// Every boundary ends the ray, exactly on its edge.
  template <class Step, class State>
  RT_INLINE bool meet(Boundary boundary, const Step& /*step*/, T /*spent*/, State& state,
                      Route& route) const {
    assert(boundary != Boundary::none);
    const auto place = [&](T at, T side, Boundary low, Boundary high) {
      return boundary == low ? 0 : boundary == high ? side : clamp(at, T(0), side);
    };
    state.position = {place(state.position.x, size.x, Boundary::left, Boundary::right),
                      place(state.position.z, size.z, Boundary::above, Boundary::floor)};
    route.status = boundary == Boundary::above   ? Status::top
                   : boundary == Boundary::floor ? Status::bottom
                   : boundary == Boundary::left  ? Status::left
                                                 : Status::right;
    return false;
  }

 private:
  /// Where a packet's cells are fetched from, past the end of its step: late in the step after the next.
  static constexpr T steps_ahead = T(1.75);

  template <class N>
  RT_INLINE static auto rock_in(Local<N>& local, const Vec<N, 2>& position) {
    return Law::rock([&](int parameter) RT_LAMBDA { return local.sample(parameter, position); });
  }

  template <class N>
  RT_INLINE void number(const Vec<N, 2>& cell, int (&index)[lanes_of<N>]) const {
    store_whole(cell.x * rows + cell.z, index);
  }

  template <class N>
  RT_INLINE void take_cell(Local<N>& local, const Vec<N, 2>& position) const {
    local.take(lattice, position, [&](const Vec<N, 2>& cell, Patch<N>* held) RT_LAMBDA {
      int index[lanes_of<N>];
      number(cell, index);
      RT_UNROLL
      for (int k = 0; k < Law::parameters; ++k) {
        load_lanes(held[k], [&](int i) RT_LAMBDA { return patches + index[i] * Law::parameters + k; });
      }
    });
  }

  /// A CPU has no other rays to turn to while a cell comes from memory, so it asks for it ahead of time.
  template <class N>
  RT_INLINE void prefetch_cell(const Vec<N, 2>& position) const {
    constexpr int cache_line = 64;
    if (lattice.last.x == 0) return;
    int index[lanes_of<N>];
    number(cell_at(lattice, position), index);
    RT_UNROLL
    for (int i = 0; i < lanes_of<N>; ++i) {
      const auto* cell = reinterpret_cast<const char*>(patches + index[i] * Law::parameters);
      RT_UNROLL
      for (std::size_t byte = 0; byte < sizeof(Patch<T>) * Law::parameters; byte += cache_line)
        __builtin_prefetch(cell + byte);
    }
  }
};

}  // namespace raytrace::physics
