#pragma once

#include <cstring>

#include "kernels/atomic.hpp"
#include "kernels/tube.hpp"
#include "math/ruler.hpp"
#include "physics/frame.hpp"

namespace raytrace::kernels {

enum class TableField : std::uint8_t { t, angle, spreading, kmah };

/// A table entry while arrivals compete for it: its rank above its value, so that the least word wins and
/// brings its value along. Ranks are not negative, and such floats order as their bits do.
struct Entry {
  static constexpr Word empty = ~Word{0};

  RT_INLINE static Word pack(float rank, float value) { return Word{bits_of(rank)} << 32U | bits_of(value); }

  RT_INLINE static float value(Word entry) {
    const auto bits = static_cast<std::uint32_t>(entry);
    float number = 0;
    memcpy(&number, &bits, sizeof number);
    return entry == empty ? not_a_number<float> : number;
  }

 private:
  RT_INLINE static std::uint32_t bits_of(float number) {
    std::uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
  }
};

/// One axis of a table. Tubes are tested against probes, which lie a hair off the nodes: into the model on
/// an edge, into the layer below on an interface, and never on a ray, so that no node is in two tubes.
struct TableAxis {
  Ruler<double> probes;
  const double* nodes;
};

/// The tables of a batch, each (shot, phase, x, z).
struct Canvas {
  struct Table {
    Word* entries;
    TableField field;
    bool strongest;
  };

  TableAxis x, z;
  int phases;
  unsigned* counts;
  Table tables[8];
  int table_count;
};

/// Gives each table node inside a tube that tube's arrival.
struct PaintTables {
  const Fan* fans;
  const Tube* tubes;
  Gauge gauge;
  Canvas canvas;
  physics::Frame frame;
  double max_time;

  RT_INLINE void operator()(int index) const {
    const Tube& tube = tubes[index];
    const Node* a = tube.a;
    const Node* b = tube.b;
    if (a->history != b->history) return;
    if (tube.joint != nullptr) paint(tube, *a, *b, *tube.joint, true);
    const auto visit = [&](const Node& on_a, const Node& on_b, const Node& next, bool next_on_a) {
      if (&on_a == tube.stop && on_a.t == on_b.t) return false;
      // A tube that could not be split far enough counts only until its rays part.
      if (square(on_a.x - on_b.x) + square(on_a.z - on_b.z) > square(3 * gauge.spacing)) return false;
      if (on_a.complete) paint(tube, on_a, on_b, next, next_on_a);
      return true;
    };
    while (walk_leg(a, b, visit) && enter_next_leg(a, b)) {
    }
  }

 private:
  struct Weights {
    double a, b, c;
    RT_INLINE double mix(double at_a, double at_b, double at_c) const {
      return a * at_a + b * at_b + c * at_c;
    }
  };

  RT_INLINE void paint(const Tube& tube, const Node& a, const Node& b, const Node& c, bool c_on_a) const {
    const Ruler<double>& xs = canvas.x.probes;
    const Ruler<double>& zs = canvas.z.probes;
    const double right = max(max(a.x, b.x), c.x);
    const double bottom = max(max(a.z, b.z), c.z);
    const int first_row = zs.passed(min(min(a.z, b.z), c.z));
    for (int ix = xs.passed(min(min(a.x, b.x), c.x)); ix < xs.count && xs.marks[ix] <= right; ++ix) {
      for (int iz = first_row; iz < zs.count && zs.marks[iz] <= bottom; ++iz) {
        const double x = xs.marks[ix];
        const double z = zs.marks[iz];
        const auto area = [&](const Node& p, const Node& q) {
          return (p.x - x) * (q.z - z) - (p.z - z) * (q.x - x);
        };
        const Weights w = {area(b, c), area(c, a), area(a, b)};
        if (min(min(w.a, w.b), w.c) <= 0 && max(max(w.a, w.b), w.c) >= 0) continue;
        const double scale = 1 / (w.a + w.b + w.c);
        enter(tube, a, b, c, c_on_a, {w.a * scale, w.b * scale, w.c * scale}, ix, iz);
      }
    }
  }

  /// The cubic Bezier triangle through t^2 and its gradient 2 t p at the corners. Unlike t, t^2 is smooth at
  /// the shot, and it is a quadratic wherever the velocity is constant.
  RT_INLINE static double time_in(const Node& a, const Node& b, const Node& c, const Weights& w) {
    const auto corner = [](const Node& at) { return square<double>(at.t); };
    const auto toward = [&](const Node& at, const Node& other) {
      return corner(at) +
             2.0 / 3 * at.t * (at.px * (double{other.x} - at.x) + at.pz * (double{other.z} - at.z));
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

  RT_INLINE void enter(const Tube& tube, const Node& a, const Node& b, const Node& c, bool c_on_a,
                       const Weights& w, int ix, int iz) const {
    const Fan& fan = fans[tube.fan];
    const double x = canvas.x.nodes[ix];
    const double z = canvas.z.nodes[iz];
    const double past_node = w.mix(a.px, b.px, c.px) * (canvas.x.probes.marks[ix] - x) +
                             w.mix(a.pz, b.pz, c.pz) * (canvas.z.probes.marks[iz] - z);

    const auto time = static_cast<float>(max(time_in(a, b, c, w) - past_node, 0.0));
    if (time > max_time * (1 + 1e-6)) return;

    const std::int64_t table = fan.shot * std::int64_t{canvas.phases} + fan.launch.phase;
    const std::int64_t place = (table * canvas.x.probes.count + ix) * canvas.z.probes.count + iz;
    atomic_add(canvas.counts + place, 1U);

    const double q = w.mix(a.q, b.q, c.q);
    const auto spreading = [&] {
      if (fan.glides()) return not_a_number<double>;
      const double out_of_plane = w.mix(a.out_of_plane, b.out_of_plane, c.out_of_plane);
      return frame.spreading(q, out_of_plane, x - fan.launch.x, z);
    };
    for (int i = 0; i < canvas.table_count; ++i) {
      const Canvas::Table& out = canvas.tables[i];
      double value = time;
      if (out.field == TableField::angle)
        value = angle_at(tube, c_on_a && w.c > w.a ? c : a, !c_on_a && w.c > w.b ? c : b, x, z);
      if (out.field == TableField::spreading) value = spreading();
      if (out.field == TableField::kmah)
        value = (a.q * q > 0 ? a : b.q * q > 0 ? b : c).caustics + frame.axial_caustics(x - fan.launch.x);
      // Head waves, which have no amplitude, rank by time.
      const double rank = out.strongest && !fan.glides()
                              ? min(spreading() / w.mix(a.gain, b.gain, c.gain), huge<double>)
                              : time;
      atomic_min(out.entries + place, Entry::pack(static_cast<float>(rank), static_cast<float>(value)));
    }
  }

  /// The take-off angle, in (-180, 180], by the point's distances from the tube's two rays.
  RT_INLINE double angle_at(const Tube& tube, const Node& a, const Node& b, double x, double z) const {
    const double from_a = Bearing::from(a, x, z).aside;
    const double share = clamp(from_a / (from_a - Bearing::from(b, x, z).aside), 0.0, 1.0);
    return physics::principal_angle(fans[tube.fan].at(tube.from + share * (tube.to - tube.from)).angle);
  }
};

/// Strips the ranks off one table, or narrows the counts, so that only what is stored crosses the bus.
struct FinishTable {
  const Word* entries;
  float* values;
  const unsigned* counts;
  std::uint16_t* narrow_counts;

  RT_INLINE void operator()(int index) const {
    if (entries != nullptr) values[index] = Entry::value(entries[index]);
    if (counts != nullptr) narrow_counts[index] = static_cast<std::uint16_t>(min(counts[index], 65535U));
  }
};

}  // namespace raytrace::kernels
