#pragma once

#include "physics/media/layered/layers.hpp"
#include "physics/media/surface.hpp"
#include "physics/media/volume.hpp"

namespace raytrace::physics {

/// As for a field in the plane, one copy serves all the boundary code.
template <class T>
static RT_RARE Sample<T, 3> sample_by_call(const Volume<T>& volume, Vec<T, 3> position) {
  if (volume.is_linear) return {volume.value + dot(volume.gradient, position), volume.gradient, {}};
  return sample(volume, position);
}

template <class T>
RT_INLINE Sample<T, 2> depth_under(const Surface<T>& surface, const Vec<T, 3>& point) {
  return surface.is_level() ? Sample<T, 2>{surface.deepest, {}, {}}
                            : sample_by_call(surface.depth, on_map(point));
}

/// A formation in space. It starts at the deepest of its own top, those from `first_bounding_top` on and the
/// model's top edge, and ends at the next one's top.
template <class T>
struct Layer3d {
  Surface<T> top;
  int first_bounding_top;
  Volume<T> vp, vs, density, quality;
  const Anisotropy<Volume<T>>* anisotropy = nullptr;  ///< null unless the model has some

  RT_INLINE const Volume<T>& velocity(Wave wave) const { return wave == Wave::p ? vp : vs; }

  RT_INLINE Sample<T, 3> velocity_at(Wave wave, const Vec<T, 3>& position) const {
    return sample_by_call(velocity(wave), position);
  }
};

/// A reflector covers a rectangle of the map.
template <class T>
struct Reflector3d {
  Surface<T> surface;
  Vec<T, 2> low, high;
  double coefficient;

  /// How far a point lies below it. Outside the rectangle it is continued level.
  RT_INLINE T gap_at(const Vec<T, 3>& point) const {
    return point.z - depth_under(surface, Vec<T, 3>(clamp(point.x, low[0], high[0]),
                                                    clamp(point.y, low[1], high[1]), point.z))
                         .value;
  }

  RT_INLINE bool covers(const Vec<T, 3>& point) const {
    return point.x >= low[0] && point.x <= high[0] && point.y >= low[1] && point.y <= high[1];
  }

  /// The side of the rectangle that a point is furthest beyond, from 1 to 4. Each such region is convex.
  RT_INLINE int side_beyond(const Vec<T, 3>& point) const {
    const T beyond[] = {low[0] - point.x, point.x - high[0], low[1] - point.y, point.y - high[1]};
    int furthest = 0;
    for (int side = 1; side < 4; ++side) furthest = beyond[side] > beyond[furthest] ? side : furthest;
    return 1 + furthest;
  }
};

/// Where a layer starts, under one place on the map.
template <class T>
struct LayerStart {
  Sample<T, 2> depth;
  int facet;  ///< whose top that is, or -1 for the model's edge: rays that meet different ones are not
              ///< neighbours
};

/// A view of a layered earth in space. One more layer follows the last: its top lies far below the model.
template <class T>
struct Layers3d {
  const Layer3d<T>* layers;
  const Phase* phases;
  int count;
  Vec<T, 3> size;
  T slack;                                     ///< a ray this little past a boundary is still on it
  T touch;                                     ///< tops this close are one
  const Reflector3d<T>* reflectors = nullptr;  ///< null if the model has none

  RT_INLINE LayerStart<T> start_of(int layer, const Vec<T, 3>& point) const {
    LayerStart<T> start = {depth_under(layers[layer].top, point), layer};
    for (int other = layers[layer].first_bounding_top; other < layer; ++other) {
      const Sample<T, 2> depth = depth_under(layers[other].top, point);
      if (depth.value > start.depth.value + touching(point)) start = {depth, other};
    }
    return start.depth.value < 0 ? LayerStart<T>{{}, -1} : start;
  }

  RT_INLINE T end_of(int layer, const Vec<T, 3>& point) const {
    return min(depth_under(layers[layer + 1].top, point).value, size.z);
  }

  RT_INLINE bool contains(int layer, const Vec<T, 3>& point) const {
    return point.z >= start_of(layer, point).depth.value && point.z < end_of(layer, point);
  }

  /// Tops that touch differ by this much at a point, with the rounding of two bicubics.
  RT_INLINE T touching(const Vec<T, 3>& point) const { return touch + 8 * epsilon<T> * abs(point.z); }

  /// The layers that are not pinched out above and below a point where a layer starts; -1 is the air.
  RT_INLINE int layer_above(int top, const Vec<T, 3>& point) const {
    int layer = top - 1;
    while (layer >= 0 && start_of(layer, point).depth.value >= point.z - touching(point)) --layer;
    return layer;
  }

  RT_INLINE int layer_below(int top, const Vec<T, 3>& point) const {
    int layer = top;
    while (layer + 1 < count && depth_under(layers[layer + 1].top, point).value <= point.z + touching(point))
      ++layer;
    return layer;
  }
};

}  // namespace raytrace::physics
