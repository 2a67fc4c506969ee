#pragma once

#include <cstdint>

#include "physics/coefficients.hpp"
#include "physics/curve.hpp"
#include "physics/field.hpp"
#include "physics/phase.hpp"
#include "physics/ray.hpp"

namespace raytrace::physics {

/// A vertical strip of a layer in which every field is smooth.
template <class T>
struct Block {
  T left, right;
  Field<T> vp, vs, density, q;

  RT_INLINE const Field<T>& velocity(Wave wave) const { return wave == Wave::p ? vp : vs; }

  RT_INLINE Elastic elastic(T x, T z) const {
    return {sample(vp, x, z).value, max(sample(vs, x, z).value, T(0)), sample(density, x, z).value};
  }
};

template <class T>
struct Layer {
  Curve<T> top;
  int first_block, block_count;
  int unit;  ///< layers of one unit meet at seams, where only the gradient jumps
};

/// A view of a layered earth. One more layer follows the last: its top lies far below the model.
template <class T>
struct Layers {
  const Layer<T>* layers;
  const Block<T>* blocks;
  const Phase* phases;
  int count;
  T width, height;
  T slack;  ///< a ray this little past a boundary is still on it
  T touch;  ///< tops this close are one

  RT_INLINE int block_at(int layer, T x, bool heading_left) const {
    const Layer<T>& in = layers[layer];
    return in.first_block + strip_at(blocks + in.first_block, in.block_count, x, heading_left);
  }

  /// Whether a layer's top passes through a point. Sloping tops that touch differ by their rounding.
  RT_INLINE bool passes_through(int layer, T x, T z) const {
    const Horner<T> top = depth_at(layers[layer].top, x);
    const T rounding = top.slope == 0 ? 0 : 8 * epsilon<T> * (abs(z) + abs(top.slope) * x);
    return abs(top.value - z) <= touch + rounding;
  }

  /// The layers that are not pinched out above and below a point on a top; -1 is the air.
  RT_INLINE int layer_above(int top, T x, T z) const {
    int layer = top - 1;
    while (layer >= 0 && passes_through(layer, x, z)) --layer;
    return layer;
  }

  RT_INLINE int layer_below(int top, T x, T z) const {
    int layer = top;
    while (layer + 1 < count && passes_through(layer + 1, x, z)) ++layer;
    return layer;
  }

  /// Whether the interface of a unit lies between two layers.
  RT_INLINE bool separates(int unit, int upper, int lower) const {
    return (upper < 0 || layers[upper].unit < unit) && unit <= layers[lower].unit;
  }
};

/// Where a ray is among the layers and its phase's events, and what the interfaces have done to it.
/// The ray carries its layer, so rounding never decides which side of an interface it is on.
template <class T>
struct LayeredRoute : Route<T> {
  int layer = 0;
  int in_block = 0;
  int in_unit = 0;
  const Event* event = nullptr;  ///< the next to take
  int events_left = 0;
  Wave as_wave = Wave::p;
  std::uint32_t legs = 0;  ///< a hash of the legs so far: rays of one family share it
  Meeting began_by = Meeting::shot;
  T slope_met = 0;  ///< of the last boundary met

  T glide_time = -1;  ///< a head wave's time still to run along its refractor
  int glide = 0;      ///< its direction in x while it does
  int refractor = 0;  ///< the layer whose top that is

  T crowded_step = -1;  ///< the step in which the next three were counted
  int crossings = 0;
  int wall_returns = 0;  ///< crossings straight back, with no event between
  int top_returns = 0;
  Boundary crossed = Boundary::none;

  Scattering scattered;
  Direction first_bounce = {not_a_number<double>, not_a_number<double>};

  RT_INLINE Wave wave() const { return as_wave; }
  RT_INLINE int unit() const { return in_unit; }
  RT_INLINE int block() const { return in_block; }
  RT_INLINE std::uint32_t history() const { return legs; }
  RT_INLINE Meeting meeting() const { return began_by; }
  RT_INLINE bool complete() const { return events_left == 0; }
  RT_INLINE bool gliding() const { return glide != 0; }
  RT_INLINE bool before_shedding() const { return glide_time >= 0; }
  RT_INLINE T boundary_slope() const { return slope_met; }
  RT_INLINE Scattering scattering() const { return scattered; }
  RT_INLINE Direction bounce() const { return first_bounce; }

  RT_INLINE bool next_is(Action action) const { return events_left > 0 && event->action == action; }
  RT_INLINE bool must_turn_here() const { return next_is(Action::turn) && event->unit == in_unit; }

  RT_INLINE void take_event() {
    ++event;
    --events_left;
    top_returns = 0;
    crossed = Boundary::none;
  }

  RT_INLINE void begin_leg(Meeting how, int facet) {
    began_by = how;
    const auto mark = static_cast<std::uint32_t>((in_unit * 8 + static_cast<int>(how)) * 65599U + facet);
    legs = (legs ^ (legs >> 15U) ^ mark) * 2654435761U + 1;
  }

  RT_INLINE void enter(const Layers<T>& earth, int next_layer, T x, bool heading_left) {
    layer = next_layer;
    in_unit = earth.layers[layer].unit;
    in_block = earth.block_at(layer, x, heading_left);
  }
};

}  // namespace raytrace::physics
