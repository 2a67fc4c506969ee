#pragma once

#include "kernels/fan/table_amplitudes.hpp"
#include "kernels/fan/table_entries.hpp"
#include "kernels/front/cell_walk.hpp"

namespace raytrace::kernels {

/// Gives each table node inside a tube that tube's arrival.
struct GridFront {
  JudgedTubes judged;
  TableSet out;
  Vec<double, 3> size;  ///< of the model
  double max_time;
  physics::Layers3d<double> earth;    ///< has no layers unless there are interfaces or amplitudes
  const TableAmplitudes::Ends* ends;  ///< by table; null unless amplitudes are wanted

  RT_INLINE void operator()(int index) const {
    const FrontFan& fan = judged.fans[judged.tubes[index].fan];
    judged.cells_of(index)(0, [&](const FrontCell& cell) RT_LAMBDA { grid_cell(fan, cell); });
  }

 private:
  /// Radians past the wanted take-off directions, about what interpolating them errs by.
  static constexpr double angle_margin = 1e-3;

  RT_INLINE const TableAxis& axis_of(int axis) const {
    return axis == 0 ? out.axes.x : axis == 1 ? out.y : out.axes.z;
  }

  /// The last rays short of a critical angle dip from their interface by up to so many radians, as float32
  /// has no flatter ones. A node above them is looked up under them.
  static constexpr double flattest_ray = 1e-3;

  /// How far nodes in a cell's layer may be lowered into it.
  RT_INLINE double lowering(const FrontFan& fan, int layer, const Vec<double, 3>& low,
                            const Vec<double, 3>& high) const {
    if (layer == 0 || earth.count == 0) return 0;
    const double most = flattest_ray * (norm(low - fan.launch.position) + norm(high - low));
    const physics::Layer3d<double>& own = earth.layers[layer];
    return own.first_bounding_top == layer && low.z > own.top.deepest + most ? 0 : most;
  }

  RT_INLINE void grid_cell(const FrontFan& fan, const FrontCell& cell) const {
    Vec<double, 3> low = cell.low();
    const Vec<double, 3> high = cell.high();
    const int layer = judged.rays.points[cell.corners[0].point].layer;
    const double lowered = lowering(fan, layer, low, high);
    low.z -= lowered;
    Vec<int, 3> first, end;
    RT_UNROLL
    for (int axis = 2; axis >= 0; --axis) {
      const Ruler<double>& probes = axis_of(axis).probes;
      const double last = min(high[axis], size[axis]);
      end[axis] = first[axis] = probes.passed(max(low[axis], 0.0));
      while (end[axis] < probes.count && probes.marks[end[axis]] <= last) ++end[axis];
      if (end[axis] == first[axis]) return;
    }
    const FrontCell::Frame frame(cell);
    if (frame.volume == 0) return;
    for (int ix = first.x; ix < end.x; ++ix) {
      for (int iy = first.y; iy < end.y; ++iy) {
        Vec<double, 3> probe = {out.axes.x.probes.marks[ix], out.y.probes.marks[iy], 0};
        double top = 0, shallowest = 0;
        if (lowered > 0) {
          top = earth.start_of(layer, probe).depth.value;
          shallowest = min(top + flattest_ray * norm(on_map(probe - fan.launch.position)),
                           (top + earth.end_of(layer, probe)) / 2);
        }
        for (int iz = first.z; iz < end.z; ++iz) {
          const double depth = out.axes.z.probes.marks[iz];
          probe.z = depth < top ? depth : max(depth, shallowest);
          if (double w[4]; frame.weigh(probe, w) > 0) offer_arrival(fan, cell, w, probe, {ix, iy, iz});
        }
      }
    }
  }

  struct Strength {
    double spreading, coefficient;
    int kmah;
    double ray_speed;  ///< 0 in an isotropic model
  };

  /// The tube's area over t^2 is smooth at the shot, where it is v^2, and through a caustic.
  RT_INLINE Strength strength_at(const FrontCell& cell, const double (&w)[4], double time) const {
    const FrontRays& rays = judged.rays;
    double areas[4], area = 0, weights = 0, energy = 0, ray_slowness = 0;
    RT_UNROLL
    for (int i = 0; i < 4; ++i) {
      const FrontPoint& point = rays.points[cell.corners[i].point];
      const FrontDynamics& dynamics = rays.dynamics[cell.corners[i].point];
      const Vec<float, 3> heading = rays.ray_slowness(cell.corners[i].point);
      areas[i] = point.t > 0 ? dynamics.tube_area(point) / square<double>(point.t)
                             : 1 / squared_norm(point.slowness);
      double weight = w[i] * dynamics.weight(point);
      if (rays.anisotropic()) {
        areas[i] *= physics::obliquity_cosine(point.slowness, heading);
        ray_slowness += w[i] * norm(heading);
        if (point.t == 0)
          areas[i] = weight = 0;  // the sheet's curvature decides it, so later corners stand in
      }
      area += weight * areas[i];
      weights += weight;
      energy += w[i] * square<double>(dynamics.coefficient());
    }
    int nearest = cell.corners[0].point;  // of the corners on the same side of any caustic
    double most = 0;
    RT_UNROLL
    for (int i = 0; i < 4; ++i) {
      if (areas[i] * area <= 0 || w[i] <= most) continue;
      nearest = cell.corners[i].point;
      most = w[i];
    }
    return {time * sqrt(abs(area) / weights), sqrt(energy), rays.dynamics[nearest].kmah,
            rays.anisotropic() ? 1 / ray_slowness : 0};
  }

  RT_INLINE void offer_arrival(const FrontFan& fan, const FrontCell& cell, const double (&w)[4],
                               const Vec<double, 3>& probe, const Vec<int, 3>& index) const {
    const FrontRays& rays = judged.rays;
    const int layer = rays.points[cell.corners[0].point].layer;
    if (earth.count > 0 && !earth.contains(layer, probe)) return;
    const Vec<double, 3> node = {out.axes.x.nodes[index.x], out.y.nodes[index.y], out.axes.z.nodes[index.z]};
    const auto time =
        static_cast<float>(max(cell.time(rays, w) - dot(cell.slowness(rays, w), probe - node), 0.0));
    if (is_too_late(time, max_time)) return;
    const auto take_off = [&] { return cell.take_off(rays, cell.shares(w)); };
    if (!fan.wanted.is_whole() && fan.wanted.outside_by(fan.reported(take_off())) > angle_margin) return;

    const std::int64_t table = out.table_of(fan.shot, fan.launch.phase);
    const std::int64_t place = ((table * out.axes.x.probes.count + index.x) * out.y.probes.count + index.y) *
                                   out.axes.z.probes.count +
                               index.z;
    atomic_add(out.counts + place, 1U);

    const Strength strength = rays.dynamics != nullptr ? strength_at(cell, w, time) : Strength{};
    for (int i = 0; i < out.table_count; ++i) {
      const TableSet::Table& wanted = out.tables[i];
      double value = time;
      if (wanted.field == TableField::angle) value = physics::angle_of(fan.reported(take_off()));
      if (wanted.field == TableField::azimuth) value = physics::azimuth_of(fan.reported(take_off()));
      if (wanted.field == TableField::spreading)
        value = strength.spreading * fan.spreading_factor(take_off());
      if (wanted.field == TableField::kmah) value = strength.kmah;
      if (wanted.field == TableField::amplitude) {
        value =
            strength.coefficient / strength.spreading *
            ends[table].by_impedance(physics::isotropic_part(earth.layers[layer], node), strength.ray_speed);
      }
      Word entry = TableEntry::pack(time, static_cast<float>(value));
      if (wanted.strongest)
        entry = TableEntry::by_strength(strength.spreading, strength.coefficient, strength.ray_speed, value);
      atomic_min(wanted.entries + place, entry);
    }
  }
};

}  // namespace raytrace::kernels
