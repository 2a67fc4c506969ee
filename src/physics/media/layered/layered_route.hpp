#pragma once

#include <cstdint>

#include "physics/media/hit.hpp"
#include "physics/media/layered/layers.hpp"
#include "physics/media/phase_route.hpp"
#include "physics/ray.hpp"

namespace raytrace::physics {

/// A head wave's run along its refractor.
template <class T>
struct RefractorRun {
  T time_left = -1;  ///< negative for other rays, and once it has left
  int heading = 0;   ///< in x, +1 or -1, while it runs
  int top = 0;       ///< the layer whose top the refractor is
  int slower = 0;    ///< the layer on its other side; -1 is the air
  bool leaves_grazing = false;

  RT_INLINE bool leftward() const { return heading < 0; }
  RT_INLINE Vec<T, 2> way(const InterfaceBasis<T>& basis) const {
    return static_cast<T>(heading) * basis.tangent;
  }
};

/// A ray's way through a sphere's core.
template <class T>
struct CoreCrossing {
  T time_left = 0;
  T speed = 0;  ///< dx/dt; 0 outside the core
};

/// Where a ray is among the layers of the plane, and what the interfaces have done to it.
/// The ray carries its layer, so rounding never decides which side of an interface it is on.
/// OneLegRoute says what the accessors mean.
template <class T>
struct LayeredRoute : PhaseRoute<T> {
  int layer = 0;
  int in_block = 0;
  bool grazed = false;  ///< its present or last event is a head wave that came or left by grazing
  T slope_met = 0;
  RefractorRun<T> refractor;
  CoreCrossing<T> core;
  Scattering scattered;
  Bounce<2, T> first_bounce;

  RT_INLINE int block() const { return in_block; }
  RT_INLINE bool on_refractor() const { return refractor.heading != 0; }
  RT_INLINE bool in_core() const { return core.speed != 0; }
  RT_INLINE bool is_guided() const { return on_refractor() || in_core(); }
  RT_INLINE int refractor_side() const { return !on_refractor() ? 0 : refractor.slower < layer ? 1 : -1; }
  RT_INLINE bool awaits_head_wave() const { return refractor.time_left >= 0; }
  RT_INLINE T boundary_slope() const { return slope_met; }
  RT_INLINE void set_boundary_slope(T slope) { slope_met = slope; }
  RT_INLINE Scattering scattering() const { return scattered; }
  RT_INLINE Bounce<2, T> bounce() const { return first_bounce; }

  RT_INLINE void take_event() {
    grazed = grazed && this->event->action == Action::head;
    PhaseRoute<T>::take_event();
  }

  RT_INLINE void enter(const Layers<T>& earth, int next_layer, T x, bool heading_left) {
    layer = next_layer;
    this->in_formation = earth.layers[layer].formation;
    in_block = earth.block_at(layer, x, heading_left);
  }

  /// Of the wave that the ray is, in the block that it is in.
  template <class L>
  RT_INLINE auto rock_at(const Layers<T>& earth, const Vec<T, 2>& position) const {
    return rock_of<L>(earth.blocks[in_block], this->as_wave, position);
  }

  /// The slowness along the ray.
  template <class L, class State>
  RT_INLINE Vec<T, 2> heading(const Layers<T>& earth, const State& ray) const {
    return heading_in<L>(earth.blocks[in_block], this->as_wave, ray.position, ray.slowness);
  }
};

}  // namespace raytrace::physics
