#pragma once

#include <type_traits>

#include "kernels/fan/probes_in_tube.hpp"
#include "kernels/fan/table_amplitudes.hpp"
#include "kernels/fan/table_entries.hpp"
#include "physics/frame.hpp"

namespace raytrace::kernels {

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
    if (tube.a->history != tube.b->history) return;
    if (share.first == 0 && fans[tube.fan].of_head_waves() && tube.a->events_left == 0) grid_refractor(tube);
    // Each thread of a GPU finds its probes at other times, so they list a few and then work on them
    // together.
    ProbesInTube probes(tube, share, out.axes.x.probes, out.axes.z.probes, lengths.ray_spacing);
    ProbesInTube::Found found[ProbesInTube::at_once];
    int count = 0;
    do {
      count = probes.list(found);
      for (int i = 0; i < count; ++i) {
        const RayCell cell = found[i].cell();
        const Vec<double, 2> probe = {out.axes.x.probes.marks[found[i].ix],
                                      out.axes.z.probes.marks[found[i].iz]};
        offer_arrival(tube, cell, cell.weights(probe), probe, found[i].ix, found[i].iz);
      }
    } while (count == ProbesInTube::at_once);
  }

 private:
  static constexpr bool has_amplitudes = std::is_same_v<Amplitudes, TableAmplitudes>;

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
