#pragma once

#include "physics/media/curve.hpp"
#include "physics/media/field.hpp"
#include "physics/media/layer_rock.hpp"
#include "physics/media/layered/reflector.hpp"
#include "physics/phase.hpp"
#include "physics/scatter/coefficients.hpp"
#include "physics/scatter/interface_basis.hpp"

namespace raytrace::physics {

/// The boundary code samples fields in a score of places. One copy, local to each object that is built from
/// it, keeps the kernels small and quick to compile.
template <class T>
static RT_RARE Sample<T, 2> unscaled_sample_by_call(const Field<T>& field, Vec<T, 2> position) {
  return unscaled_sample(field, position);
}

template <class T>
RT_INLINE Sample<T, 2> sample_by_call(const Field<T>& field, const Vec<T, 2>& position) {
  return scaled(unscaled_sample_by_call(field, position), field.scale);
}

/// A vertical strip of a layer in which every field is smooth.
template <class T>
struct Block {
  T left, right;
  Field<T> vp, vs, density, quality;
  const Anisotropy<Field<T>>* anisotropy = nullptr;  ///< null unless the model has some

  RT_INLINE const Field<T>& velocity(Wave wave) const { return wave == Wave::p ? vp : vs; }

  RT_INLINE Sample<T, 2> velocity_at(Wave wave, const Vec<T, 2>& position) const {
    return sample_by_call(velocity(wave), position);
  }
};

template <class T>
struct Layer {
  Curve<T> top;
  int first_block, block_count;
  int formation;  ///< the layers of one formation meet at seams, where only the gradient jumps
};

/// A view of a layered earth. One more layer follows the last: its top lies far below the model.
template <class T>
struct Layers {
  const Layer<T>* layers;
  const Block<T>* blocks;
  const Phase* phases;
  int count;
  Vec<T, 2> size;
  T slack;                                   ///< a ray this little past a boundary is still on it
  T touch;                                   ///< tops this close are one
  T radius = 0;                              ///< of the sphere, if the bottom edge is the surface of its core
  const Reflector<T>* reflectors = nullptr;  ///< null if the model has none

  RT_INLINE int block_count() const { return layers[count].first_block; }

  RT_INLINE int block_at(int layer, T x, bool heading_left) const {
    assert(layer >= 0 && layer < count);
    const Layer<T>& in = layers[layer];
    return in.first_block + strip_at(blocks + in.first_block, in.block_count, x, heading_left);
  }

  /// Whether a layer's top passes through a point.
  RT_INLINE bool passes_through(int layer, const Vec<T, 2>& point) const {
    constexpr T two_cubics = 8 * epsilon<T>;  // sloping tops that touch differ by the rounding of both
    const Horner<T> top = depth_at(layers[layer].top, point.x);
    const T rounding = top.slope == 0 ? 0 : two_cubics * (abs(point.z) + abs(top.slope) * point.x);
    return abs(top.value - point.z) <= touch + rounding;
  }

  /// The layers that are not pinched out above and below a point on a top; -1 is the air.
  RT_INLINE int layer_above(int top, const Vec<T, 2>& point) const {
    int layer = top - 1;
    while (layer >= 0 && passes_through(layer, point)) --layer;
    return layer;
  }

  RT_INLINE int layer_below(int top, const Vec<T, 2>& point) const {
    int layer = top;
    while (layer + 1 < count && passes_through(layer + 1, point)) ++layer;
    return layer;
  }

  /// Of a ray along a unit vector in a layer, at a point on its top or bottom; 0 in the air.
  template <class L>
  RT_INLINE T speed_in(int layer, Wave wave, const Vec<T, 2>& point, const Vec<T, 2>& direction) const {
    return layer < 0
               ? 0
               : speed_along<L>(blocks[block_at(layer, point.x, direction.x < 0)], wave, point, direction);
  }

  RT_INLINE int formation_of(int layer) const { return layer < 0 ? -1 : layers[layer].formation; }
};

/// A point on a layer's top, and the layers that really lie above and below it.
template <class T>
struct InterfacePoint {
  InterfaceBasis<T> basis;
  T depth, slope;
  T ripple;  ///< of the whole top
  int upper, lower;
  int facet;  ///< rays that meet different sides of a corner are not neighbours

  RT_INLINE InterfacePoint(const Layers<T>& earth, int top, T x, bool heading_left) {
    const Curve<T>& curve = earth.layers[top].top;
    const int piece = strip_at(curve.pieces, curve.count, x, heading_left);
    const Horner<T> here = depth_at(curve.pieces[piece], x);
    basis = InterfaceBasis<T>::on(here);
    depth = here.value;
    slope = here.slope;
    ripple = curve.ripple;
    upper = earth.layer_above(top, {x, depth});
    lower = earth.layer_below(top, {x, depth});
    facet = curve.corners.passed(curve.pieces[piece].left);
  }
};

}  // namespace raytrace::physics
