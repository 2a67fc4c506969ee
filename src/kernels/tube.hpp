#pragma once

#include <cstdint>

#include "physics/ray.hpp"

/// Arrivals and tables come from fans of rays. A ray is kept as nodes, at the same even times for all rays
/// and at both ends of each leg. Two neighbouring rays make a tube, which is split until it is narrow.
namespace raytrace::kernels {

struct Node {
  float t, x, z, px, pz;
  float curvature;       ///< toward the ray's normal (pz, -px)
  float q, q_slope;      ///< the tube's width per radian, and its change along the ray
  float out_of_plane;    ///< the width the other way
  float gain;            ///< the modulus of the interfaces' coefficients so far
  float boundary_slope;  ///< of what ended the leg
  std::uint32_t history;
  std::uint16_t unit, caustics;
  physics::Status status;  ///< `running` but for the ray's last node
  bool ends_leg;
  bool complete;  ///< the phase's events are all taken

  RT_INLINE bool ends_ray() const { return status != physics::Status::running; }
};

RT_INLINE float distance(const Node& a, const Node& b) { return sqrt(square(a.x - b.x) + square(a.z - b.z)); }

/// Where a point lies from a ray, continued as a parabola from one of its points.
struct Bearing {
  double ahead, aside;
  double q;      ///< abreast of the point
  double delay;  ///< the time to get abreast of it

  template <class Point>
  RT_INLINE static Bearing from(const Point& at, double curvature, double q_slope, double x, double z) {
    const double slowness = sqrt(square<double>(at.px) + square<double>(at.pz));
    const double ahead = ((x - at.x) * at.px + (z - at.z) * at.pz) / slowness;
    const double aside = ((x - at.x) * at.pz - (z - at.z) * at.px) / slowness;
    return {ahead, aside - curvature * ahead * ahead / 2, at.q + q_slope * ahead, ahead * slowness};
  }

  RT_INLINE static Bearing from(const Node& node, double x, double z) {
    return from(node, node.curvature, node.q_slope, x, z);
  }
};

template <class Point>
RT_INLINE double curvature_of(const Point& at, double px_rate, double pz_rate) {
  return (px_rate * at.pz - pz_rate * at.px) / sqrt(square(at.px) + square(at.pz));
}

/// The rays of one shot and phase that differ by one parameter: the take-off angle in degrees or, for a head
/// wave, the seconds spent along the refractor.
struct Fan {
  physics::Launch launch;
  int shot = 0;      ///< within the batch
  double reach = 0;  ///< about how far rays can part per unit of the parameter, with no focusing

  double low = 0;  ///< the range of take-off angles
  double high = 0;
  bool over_shot = false;  ///< it starts above the interface that the shot is on

  RT_INLINE bool glides() const { return launch.glide >= 0; }
  /// Turns q into a length per unit of the parameter.
  RT_INLINE double q_scale() const { return glides() ? 1 : radians_per_degree; }

  RT_INLINE physics::Launch at(double parameter) const {
    physics::Launch ray = launch;
    if (glides()) {
      ray.glide = max(parameter, 0.0);
    } else {
      ray.angle = parameter;
    }
    return ray;
  }
};

struct Tube {
  const Node* a;
  const Node* b;
  const Node* stop;   ///< on a: where the tubes that it was split into take over; null if it runs to the end
  const Node* joint;  ///< with a and b, a triangle that closes the gap to the tube that it took over from
  double from, to;    ///< the parameters of a and b
  int fan;
  int squeezes;  ///< splits since a and b became inseparable up to where they part ways
};

/// The lengths that a search works to.
struct Gauge {
  float spacing;  ///< how far a tube's rays may part
  float fine;     ///< how closely tubes follow corners, curved boundaries and the edges of shadows
};

/// Walks a tube's two rays from the start of a leg to its end, always advancing the one that is behind.
/// visit(a, b, next, next_is_on_a) thus sees a strip of triangles; it returns false to stop the walk.
template <class Visit>
RT_INLINE bool walk_leg(const Node*& a, const Node*& b, Visit visit) {
  while (!(a->ends_leg && b->ends_leg)) {
    const bool on_a = b->ends_leg || (!a->ends_leg && a[1].t <= b[1].t);
    if (!visit(*a, *b, on_a ? a[1] : b[1], on_a)) return false;
    a += on_a ? 1 : 0;
    b += on_a ? 0 : 1;
  }
  return true;
}

/// Moves from the end of a leg to the start of the next, if both rays go on and go the same way.
RT_INLINE bool enter_next_leg(const Node*& a, const Node*& b) {
  if (a->ends_ray() || b->ends_ray() || a[1].history != b[1].history) return false;
  ++a;
  ++b;
  return true;
}

}  // namespace raytrace::kernels
