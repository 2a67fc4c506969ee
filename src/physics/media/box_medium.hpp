#pragma once

#include "physics/media/box.hpp"
#include "physics/media/held_cell.hpp"
#include "physics/media/medium.hpp"
#include "physics/media/one_leg_route.hpp"
#include "physics/media/volume.hpp"

namespace raytrace::physics {

/// Smooth rock in a rectangle or a box, stored as patches: the common case, with nothing else in its loop.
template <physics::Law L, class T>
struct BoxMedium {
  static constexpr int D = L::dimension;
  static_assert(D == 2 || L::parameters == 1, "a volume has one field");

  using Law = L;
  using Real = T;
  using Route = OneLegRoute<T, D>;
  template <class N>
  using Local = HeldCell<N, L::parameters, D>;
  static constexpr int step_cost = D == 2 ? 1 : 4;
  /// A stage that is asked for again is evaluated in the last one's cell, which it may have left. The spline
  /// is C2, so that errs by the cube of how far. run::Scene gives steps that could leave it by half a cell to
  /// the general medium, which only the isotropic law has in float32.
  static constexpr bool keeps_cells = L::isotropic;

  /// In the plane: cell by cell, depth fastest, with the law's parameters side by side. In space: as in a
  /// Volume.
  const Patch<T>* patches;
  Lattice<T, D> lattice;
  T rows;  ///< of cells
  Vec<T, D> reach;
  Vec<T, D> size;
  T slack;  ///< a ray this little past an edge is still on it
  T longest_step;
  Vec<T, D> interior;  ///< a step that ends this near the middle cannot have touched an edge
  BrickLayout bricks;
  typename L::template Form<T> form;

  static BoxMedium of(const Patch<T>* patches, const Lattice<T, D>& lattice, const Vec<T, D>& size, T slack,
                      T longest_step, const typename L::template Form<T>& form = {}) {
    const Vec<T, 3> sides = in_space(size);
    const T rounding =
        4 * epsilon<T> * max(max(sides.x, sides.y), sides.z);  // of a position and the test on it
    const auto interior = per_axis([&](T side) { return side / 2 - (longest_step + rounding); }, size);
    return {patches,
            lattice,
            lattice.last.z + 1,
            sure_reach(lattice),
            size,
            slack,
            longest_step,
            interior,
            BrickLayout(in_space(lattice.last)),
            form};
  }

  RT_INLINE bool favours_lockstep() const { return rows > 1; }

  RT_INLINE Route begin(const Launch<D>& /*launch*/, const Vec<double, D>& /*direction*/) const { return {}; }

  RT_INLINE auto rock_at(const Route& route, const Vec<T, D>& position) const {
    Local<T> local = locate(route, position);
    return rock_in(local, position);
  }

  RT_INLINE Local<T> locate(const Route& /*route*/, const Vec<T, D>& position) const {
    Local<T> local;
    take_cell(local, position);
    return local;
  }

  template <class N, class State>
  RT_INLINE State rate(Local<N>& local, const Route* /*routes*/, const State& state, Stage stage) const {
    if ((stage == Stage::later || !keeps_cells) && !local.holds(state.position, reach))
      take_cell(local, state.position);
    return Law::rate(state, rock_in(local, state.position));
  }

  template <class N, class State>
  RT_INLINE MaskOf<N> is_clear(Local<N>& /*local*/, const Route* /*routes*/, const Step<State>& step,
                               const MaskOf<N>& /*accepted*/) const {
    const Vec<N, D> end = step.start.position + step.change.position;
    if constexpr (is_packet<N>) prefetch_cell(end + steps_ahead * step.change.position);
    const auto is_inner = [](const N& at, T side, T most) RT_LAMBDA { return abs(at - side / 2) < N(most); };
    const MaskOf<N> inner = on_all_axes(per_axis(is_inner, end, size, interior));
    if (all(inner)) [[likely]]
      return inner;
    return both(stays_within_sides(step, size, slack), stays_between(step, D - 1, T(0), size.z, N(slack)));
  }

  template <class Stepper, class Ray, class Step>
  RT_INLINE Hit<T> step_to_hit(const Stepper& stepper, const Ray& ray, T duration, Step& step) const {
    Local<T> local = locate(ray.route, ray.state().position);
    step = take_step(stepper, ray.state(), duration, [&](const auto& state, Stage stage) RT_LAMBDA {
      return rate(local, &ray.route, state, stage);
    });
    const Vec<Cubic<T>, D> path = step.position();
    Hit<T> hit;
    hit.consider(Boundary::above, first_closing(path.z, slack));
    consider_floor_and_sides(path, size, slack, hit);
    return hit;
  }

  /// Every boundary ends the ray, exactly on its edge.
  template <class Step, class State>
  RT_INLINE bool meet(Boundary boundary, const Step& /*step*/, T /*spent*/, State& state,
                      Route& route) const {
    route.status = leave_box(boundary, size, state.position);
    return false;
  }

 private:
  /// Where a packet's cells are fetched from, past the end of its step: late in the step after the next.
  static constexpr T steps_ahead = T(1.75);
  static constexpr int patches_a_cell = D == 2 ? Law::parameters : 4;

  template <class N>
  RT_INLINE auto rock_in(Local<N>& local, const Vec<N, D>& position) const {
    return Law::rock([&](int parameter)
                         RT_LAMBDA { return local.sample(parameter, position, lattice.per_spacing); },
                     form);
  }

  /// A volume has more cells than a float32 can count, so there the sum is of whole numbers.
  template <class N>
  RT_INLINE void number(const Vec<N, D>& cell, int (&index)[lanes_of<N>]) const {
    if constexpr (D == 2) {
      store_whole(cell.x * rows + cell.z, index);
    } else {
      int ix[lanes_of<N>], iy[lanes_of<N>], iz[lanes_of<N>];
      store_whole(cell.x, ix);
      store_whole(cell.y, iy);
      store_whole(cell.z, iz);
      for (int i = 0; i < lanes_of<N>; ++i) index[i] = bricks.first(ix[i], iy[i], iz[i]);
    }
  }

  RT_INLINE const Patch<T>* patch_of(int cell, int k) const {
    if constexpr (D == 2) {
      return patches + cell * Law::parameters + k;
    } else {
      return bricks.plane(reinterpret_cast<const Cubic<T>*>(patches), cell, k);
    }
  }

  template <class N>
  RT_INLINE void take_cell(Local<N>& local, const Vec<N, D>& position) const {
    local.take(lattice, position, [&](const Vec<N, D>& cell, auto* held) RT_LAMBDA {
      int index[lanes_of<N>];
      number(cell, index);
      RT_UNROLL
      for (int k = 0; k < patches_a_cell; ++k) {
        const auto address = [&](int i) RT_LAMBDA { return patch_of(index[i], k); };
        if constexpr (D == 2) {
          load_lanes(held[k], address);
        } else {
          load_lanes(held->planes[k], address);
        }
      }
    });
  }

  /// A CPU has no other rays to turn to while a cell comes from memory, so it asks for it ahead of time.
  template <class N>
  RT_INLINE void prefetch_cell(const Vec<N, D>& position) const {
    constexpr int cache_line = 64;
    if (lattice.last.x == 0) return;
    int index[lanes_of<N>];
    number(cell_at(lattice, position), index);
    RT_UNROLL
    for (int i = 0; i < lanes_of<N>; ++i) {
      RT_UNROLL
      for (int k = 0; k < patches_a_cell; ++k) {
        const auto* patch = reinterpret_cast<const char*>(patch_of(index[i], k));
        RT_UNROLL
        for (std::size_t byte = 0; byte < sizeof(Patch<T>); byte += cache_line)
          __builtin_prefetch(patch + byte);
        if constexpr (D == 3) __builtin_prefetch(patch + sizeof(Patch<T>) - 1);  // a plane straddles lines
      }
    }
  }
};

}  // namespace raytrace::physics
