#pragma once

#include <type_traits>

#include "kernels/fan/table_amplitudes.hpp"
#include "kernels/fan/table_entries.hpp"
#include "kernels/fan/tube.hpp"
#include "math/ruler.hpp"
#include "physics/frame.hpp"

namespace raytrace::kernels {

/// A ray cell: three points of a tube, two of them on one ray. A place in it is given by its corners'
/// weights.
struct RayCell {
  struct Weights {
    double a, b, c;
  };

  const RayPoint &a, &b, &c;  ///< a is on the tube's ray a, and b on its ray b
  bool c_on_a;

  /// False if the place is outside, or on a side.
  RT_INLINE bool find(const Vec<double, 2>& place, Weights& w) const {
    const auto area = [&](const RayPoint& p, const RayPoint& q) {
      return cross(vec_cast<double>(p.position) - place, vec_cast<double>(q.position) - place);
    };
    w = {area(b, c), area(c, a), area(a, b)};
    if (min(min(w.a, w.b), w.c) <= 0 && max(max(w.a, w.b), w.c) >= 0) return false;
    const double scale = 1 / (w.a + w.b + w.c);
    w = {w.a * scale, w.b * scale, w.c * scale};
    return true;
  }

  RT_INLINE static double mix(const Weights& w, double at_a, double at_b, double at_c) {
    return w.a * at_a + w.b * at_b + w.c * at_c;
  }

  RT_INLINE double mix(const Weights& w, float RayPoint::*value) const {
    return mix(w, a.*value, b.*value, c.*value);
  }

  RT_INLINE Vec<double, 2> slowness(const Weights& w) const {
    return per_axis([&](auto... corners) { return mix(w, corners...); }, a.slowness, b.slowness, c.slowness);
  }

  /// The cubic Bezier triangle through t^2 and its gradient 2 t p at the corners. Unlike t, t^2 is smooth at
  /// the shot, and it is a quadratic wherever the velocity is constant; the middle ordinate keeps that exact.
  RT_INLINE double time(const Weights& w) const {
    const auto corner = [](const RayPoint& at) { return square<double>(at.t); };
    const auto toward = [&](const RayPoint& at, const RayPoint& other) {
      const Vec<double, 2> side = vec_cast<double>(other.position) - vec_cast<double>(at.position);
      return corner(at) + 2.0 / 3 * at.t * dot(vec_cast<double>(at.slowness), side);
    };
    const double ab = toward(a, b), ac = toward(a, c), ba = toward(b, a);
    const double bc = toward(b, c), ca = toward(c, a), cb = toward(c, b);
    const double middle = (ab + ac + ba + bc + ca + cb) / 4 - (corner(a) + corner(b) + corner(c)) / 6;
    const double squared = w.a * w.a * (w.a * corner(a) + 3 * (w.b * ab + w.c * ac)) +
                           w.b * w.b * (w.b * corner(b) + 3 * (w.a * ba + w.c * bc)) +
                           w.c * w.c * (w.c * corner(c) + 3 * (w.a * ca + w.b * cb)) +
                           6 * w.a * w.b * w.c * middle;
    return sqrt(max(squared, 0.0));
  }

  /// How far across the tube a place lies, from 0 on ray a to 1 on ray b, by its distances from the two.
  RT_INLINE double share_across(const Weights& w, const Vec<double, 2>& place) const {
    const double from_a = RayCentred(c_on_a && w.c > w.a ? c : a, place).n;
    const double from_b = RayCentred(!c_on_a && w.c > w.b ? c : b, place).n;
    return clamp(from_a / (from_a - from_b), 0.0, 1.0);
  }

  /// That of a corner on the same side of any caustic, where Q has the same sign.
  RT_INLINE int kmah(double Q) const { return (a.Q * Q > 0 ? a : b.Q * Q > 0 ? b : c).kmah; }
};

/// Gives each table node inside a tube that tube's arrival.
template <class Amplitudes = NoAmplitudes>
struct GridTubes {
  const Fan* fans;
  const Tube* tubes;
  SearchLengths lengths;
  TableSet out;
  physics::Frame frame;
  double max_time;
  Amplitudes amplitudes = {};
  int shares = 1;  ///< of a tube

  RT_INLINE void operator()(int index) const {
    const TubeShare share(index, shares);
    const Tube& tube = tubes[share.tube];
    const RayPoint* a = tube.a;
    const RayPoint* b = tube.b;
    if (a->history != b->history) return;
    if (share.first == 0) {
      if (tube.joint != nullptr) grid_cell(tube, {*a, *b, *tube.joint, true});
      if (fans[tube.fan].of_head_waves() && a->events_left == 0) grid_refractor(tube);
    }
    // The walk pauses at each cell, so that a tube's threads grid theirs at the same time.
    for (int skipped = share.first;; skipped = share.stride - 1) {
      const RayPoint* next = find_cell(tube, skipped, a, b);
      if (next == nullptr) return;
      const bool on_a = next == a + 1;
      grid_cell(tube, {*a, *b, *next, on_a});
      (on_a ? a : b) = next;
    }
  }

 private:
  static constexpr bool has_amplitudes = std::is_same_v<Amplitudes, TableAmplitudes>;
  /// In ray spacings. A sound cell's diagonal is under 1.5; a tube that could not be split far enough counts
  /// only until its rays are twice that apart.
  static constexpr float widest_cell = 3;

  /// Walks past so many cells in which the wave arrives, and returns the third corner of the next; null if
  /// there is none.
  RT_INLINE const RayPoint* find_cell(const Tube& tube, int skipped, const RayPoint*& a,
                                      const RayPoint*& b) const {
    const RayPoint* found = nullptr;
    const auto visit = [&](const RayPoint& on_a, const RayPoint& on_b, const RayPoint& next, bool /*on_a*/) {
      if (&on_a == tube.stop && on_a.t == on_b.t) return false;
      if (on_a.events_left > 0) return true;
      if (squared_norm(on_a.position - on_b.position) > square(widest_cell * lengths.ray_spacing))
        return false;
      if (skipped-- == 0) found = &next;
      return found == nullptr;
    };
    while (walk_leg(a, b, visit) && enter_next_leg(a, b)) {
    }
    return found;
  }

  RT_INLINE void grid_cell(const Tube& tube, const RayCell& cell) const {
    const Ruler<double>& xs = out.axes.x.probes;
    const Ruler<double>& zs = out.axes.z.probes;
    const auto corners = [&](auto pick) {
      return per_axis([&](float a, float b, float c) -> double { return pick(pick(a, b), c); },
                      cell.a.position, cell.b.position, cell.c.position);
    };
    const Vec<double, 2> low = corners([](float u, float v) { return min(u, v); });
    const Vec<double, 2> high = corners([](float u, float v) { return max(u, v); });
    const int first_row = zs.passed(low.z);
    for (int ix = xs.passed(low.x); ix < xs.count && xs.marks[ix] <= high.x; ++ix) {
      for (int iz = first_row; iz < zs.count && zs.marks[iz] <= high.z; ++iz) {
        if (RayCell::Weights w; cell.find({xs.marks[ix], zs.marks[iz]}, w))
          offer_arrival(tube, cell, w, {xs.marks[ix], zs.marks[iz]}, ix, iz);
      }
    }
  }

  /// A head wave's tube starts on its refractor. If it leaves upward, the probes of the nodes there lie under
  /// it.
  RT_INLINE void grid_refractor(const Tube& tube) const {
    const Vec<double, 2> start = vec_cast<double>(tube.a->position);
    const Vec<double, 2> chord = vec_cast<double>(tube.b->position) - start;
    if (!(chord.x * cross(chord, vec_cast<double>(tube.a->slowness)) < 0)) return;
    const auto& [x, z] = out.axes;
    const double right = start.x + max(chord.x, 0.0);
    for (int ix = x.probes.passed(start.x + min(chord.x, 0.0));
         ix < x.probes.count && x.probes.marks[ix] <= right; ++ix) {
      const double share = (x.probes.marks[ix] - start.x) / chord.x;
      const double depth = start.z + share * chord.z;
      for (int iz = z.probes.passed(depth);
           iz < z.probes.count && z.nodes[iz] < depth + lengths.resolution / 2; ++iz)
        offer_arrival(tube, {*tube.a, *tube.b, *tube.b, false}, {1 - share, share, 0}, start + share * chord,
                      ix, iz);
    }
  }

  /// The weights are those of `probe`.
  RT_INLINE void offer_arrival(const Tube& tube, const RayCell& cell, const RayCell::Weights& w,
                               const Vec<double, 2>& probe, int ix, int iz) const {
    const Fan& fan = fans[tube.fan];
    const auto& [x, z] = out.axes;
    const Vec<double, 2> node = {x.nodes[ix], z.nodes[iz]};
    const auto time = static_cast<float>(max(cell.time(w) - dot(cell.slowness(w), probe - node), 0.0));
    if (is_too_late(time, max_time)) return;

    const std::int64_t table = out.table_of(fan.shot, fan.launch.phase);
    const std::int64_t place = (table * x.probes.count + ix) * z.probes.count + iz;
    atomic_add(out.counts + place, 1U);

    const double Q = cell.mix(w, &RayPoint::Q);
    const double offset = node.x - fan.launch.position.x;
    const auto spreading = [&] {
      if (fan.of_head_waves()) return not_a_number<double>;
      return frame.spreading(Q, cell.mix(w, &RayPoint::out_of_plane), offset, node.z);
    };
    const auto parameter = [&] { return tube.from + cell.share_across(w, node) * (tube.to - tube.from); };
    const auto ray_speed = [&] {
      return out.anisotropic ? 1 / cell.mix(w, norm(cell.a.ray_slowness), norm(cell.b.ray_slowness),
                                            norm(cell.c.ray_slowness))
                             : 0;
    };
    double amplitude = 0;
    if constexpr (has_amplitudes) {
      // A ray's coefficient holds for its whole leg, so it varies across the tube and not along it.
      const double share = cell.share_across(w, node);
      const double coefficient = (1 - share) * cell.a.coefficient + share * cell.b.coefficient;
      amplitude = coefficient / spreading() *
                  amplitudes.by_impedance(table, cell.a.formation, node, ray_speed(), frame);
    }
    for (int i = 0; i < out.table_count; ++i) {
      const TableSet::Table& wanted = out.tables[i];
      double value = time;
      if (wanted.field == TableField::angle) value = fan.angle_at(parameter());
      if (wanted.field == TableField::spreading) value = spreading() * fan.refraction.spreading(parameter());
      if (wanted.field == TableField::kmah) value = cell.kmah(Q) + frame.axial_caustics(offset);
      if (has_amplitudes && wanted.field == TableField::amplitude) value = amplitude;
      // Head waves, which have no amplitude, rank by time.
      Word entry = TableEntry::pack(time, static_cast<float>(value));
      if (wanted.strongest && !fan.of_head_waves())
        entry = TableEntry::by_strength(spreading(), cell.mix(w, &RayPoint::coefficient), ray_speed(), value);
      atomic_min(wanted.entries + place, entry);
    }
  }
};

}  // namespace raytrace::kernels
