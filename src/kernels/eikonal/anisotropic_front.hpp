#pragma once

#include "kernels/eikonal/isotropic_front.hpp"

namespace raytrace::kernels {

/// What the eikonal solver knows of a wave in transversely isotropic rock, whose sheet must be convex.
///
/// Each update takes the sheet for the ellipse that touches it where the wave is thought to be, which has a
/// closed form, and then again for that where the wave was found. The time errs by the square of what is
/// left.
template <int D>
struct AnisotropicFront {
  static constexpr int dimension = D;
  static constexpr bool isotropic = false;

  RT_INLINE static double time_along(const Vec<double, D>& path, const Rock<D>& rock) {
    return rock.slowness * physics::sheet_cast<double>(*rock.sheet).time_along(path);
  }

  RT_INLINE static Vec<double, D> ray_direction(const Vec<double, D>& time_gradient, const Rock<D>& rock) {
    return normalised(physics::sheet_cast<double>(*rock.sheet).velocity(time_gradient));
  }

  /// The pace depends on the direction from the source, so near it differences and interpolation err by much.
  /// They err by as much on the *cone*, the direct wave in constant rock, which is known. This is its pace,
  /// for an axial slowness of 1.
  template <class N>
  RT_INLINE static N cone_pace(const physics::Sheet<N, D>& sheet, const Vec<N, D>& from_source) {
    constexpr float on_source = 1e-8F;  // a squared distance; the seeds give such a node the axial slowness
    return select(squared_norm(from_source) > N(on_source),
                  N(sheet.time_along(from_source) / distance_of(from_source)), N(1));
  }

  /// As IsotropicFront's, but upwind is the side that the ray comes from, which need not be the earlier one.
  template <class N, class Slowness, class SheetOf, class PaceBeside>
  RT_INLINE static N plain_pace(const CutLattice<D>& lattice, const Vec<N, D>& from_source,
                                const Slowness& own, SheetOf sheet_of, PaceBeside pace_beside) {
    Neighbours<N> around = {from_source, {}, own};
    RT_UNROLL
    for (int axis = 0; axis < D; ++axis) {
      RT_UNROLL
      for (int i = 0; i < 4; ++i) around.paces[i][axis] = pace_beside(axis, i < 2 ? i - 2 : i - 1);
    }
    if constexpr (std::is_same_v<Slowness, float>) {
      return pace_among(lattice, around, physics::sheet_cast<N>(sheet_of(0)));
    } else {
      physics::Sheet<N, D> sheets;
      for (int i = 0; i < lanes_of<N>; ++i) set_lane<N>(sheets, i, sheet_of(i));
      return pace_among(lattice, around, sheets);
    }
  }

  /// Squeezed by an ellipse, the rock is isotropic.
  template <class N>
  RT_INLINE static FacePath<N, D> quickest(const FaceWave<N, D>& wave, const Rock<D>& rock,
                                           const Vec<N, D>& from_source, const N& /*distance*/) {
    const physics::Sheet<N, D> sheet = physics::sheet_cast<N>(*rock.sheet);
    FacePath<N, D> path = {vec_cast<N>(middle_of(wave))};
    RT_ROLLED
    for (int round = 0; round < rounds; ++round) {
      const physics::Ellipse<N> ellipse = sheet.ellipse_toward(path.foot);
      const N along = sqrt(ellipse.along), across = sqrt(ellipse.across);
      const auto scaled = [&](const Vec<N, D>& v, const N& by_along, const N& by_across) RT_LAMBDA {
        return by_across * v + ((by_along - by_across) * dot(v, sheet.axis)) * sheet.axis;
      };
      const Vec<N, D> source = scaled(from_source, N(1) / along, N(1) / across);
      FaceWave<N, D, N> squeezed;
      RT_UNROLL
      for (int i = 0; i < D; ++i) {
        squeezed.corners[i] = scaled(vec_cast<N>(wave.corners[i]), N(1) / along, N(1) / across);
        squeezed.slownesses[i] = wave.slownesses[i];
        squeezed.times[i] = wave.times[i];
        squeezed.distances[i] = distance_of(source + squeezed.corners[i]);
      }
      path = IsotropicFront<D>::quickest(squeezed, rock, source, distance_of(source));
      path.foot = scaled(path.foot, along, across);
    }
    return path;
  }

  template <class N>
  RT_INLINE static N soonest(const FaceWave<N, D>& wave, const Rock<D>& rock, const Vec<N, D>& from_source,
                             const N& distance) {
    constexpr float most_sag = 3;  // the squared ratio of an ellipse's axes, for an epsilon of 1
    const float pace = reciprocal_root(rock.sheet->level(normalised(middle_of(wave))));
    return IsotropicFront<D>::soonest(wave, rock, from_source, distance, pace, most_sag);
  }

 private:
  static constexpr int rounds = 2;
  /// In cells. Further out, differences err on the cone by under a hundredth of a cell's time in all.
  static constexpr float cone_reach = 40;

  template <class N>
  struct Neighbours {
    Vec<N, D> from_source;
    Vec<N, D> paces[4];  ///< two steps back along each axis, one back, one on and two on
    N slowness;
  };

  template <class N>
  struct Solution {
    N change;
    Vec<N, D> ray;  ///< along each axis, from its upwind side toward the node
  };

  template <class N>
  RT_INLINE static auto middle_of(const FaceWave<N, D>& wave) {
    return D == 2 ? wave.corners[0] + wave.corners[1]
                  : wave.corners[0] + wave.corners[1] + wave.corners[D - 1];
  }

  /// r grad t, from differences that leave out the node itself.
  template <class N>
  RT_INLINE static Vec<N, D> likely_gradient(const Neighbours<N>& around, const Vec<N, D>& cells,
                                             const N& reference) {
    const auto along = [&](const N& offset, const N& per_rise, const N& far_back, const N& back, const N& on,
                           const N& far_on) RT_LAMBDA {
      const N one_sided = select(is_reached(back), select(is_reached(far_back), N(back - far_back), N(0)),
                                 select(is_reached(on) && is_reached(far_on), N(far_on - on), N(0)));
      return offset * reference +
             per_rise * select(is_reached(back) && is_reached(on), N(0.5F * (on - back)), one_sided);
    };
    return per_axis(along, around.from_source, cells, around.paces[0], around.paces[1], around.paces[2],
                    around.paces[3]);
  }

  template <class N>
  RT_INLINE static N pace_among(const CutLattice<D>& lattice, const Neighbours<N>& around,
                                const physics::Sheet<N, D>& sheet) {
    const Vec<float, D>& spacing = lattice.shape.spacing;
    const auto& [far_back, back, on, far_on] = around.paces;
    const N r2 = squared_norm(around.from_source), r = sqrt(r2);
    N reference = unreached;
    RT_UNROLL
    for (int axis = 0; axis < D; ++axis) reference = min(min(back[axis], on[axis]), reference);
    if (!any(is_reached(reference))) return unreached;
    const Vec<N, D> cells = per_axis([&](float size) RT_LAMBDA { return N(r2 * (1 / size)); }, spacing);
    const Vec<N, D> gradient = likely_gradient(around, cells, reference);
    // At the floor of a valley of time the differences cancel, and any direction will do for a start.
    Vec<N, D> normal = gradient / max(taxicab_norm(gradient), N(least_squared_distance));
    normal.z = normal.z + N(epsilon<float>);
    physics::Christoffel<N> g = sheet.at(normal);
    const N excess = g.by_along - g.by_across;

    const MaskOf<N> held_up = reference > lattice.held_up_pace * around.slowness;
    const auto derivative_of = [&](const UpwindSide<N>& side, const N& pace, int axis)
                                   RT_LAMBDA -> Derivative<N> {
      const Derivative<N> of_pace = side.by_pace(pace);
      if (!any(held_up)) return of_pace;
      const Derivative<N> of_delay = side.by_delay(pace, min(reference, around.slowness), r2, spacing[axis]);
      return {select(held_up, of_delay.gain, of_pace.gain), select(held_up, of_delay.value, of_pace.value)};
    };
    const MaskOf<N> near_source = r < N(float{cone_reach});
    const Vec<N, D> cone_slowness =
        any(near_source) ? around.slowness * sheet.slowness_toward(around.from_source) : Vec<N, D>{};

    Derivative<N> derivatives[D];
    Vec<N, D> axis_upwind;  // the symmetry axis, with each component turned as its upwind side is
    RT_UNROLL
    for (int i = 0; i < D; ++i) {
      // The derivative along this axis at which the ray would run square to it. In isotropic rock that is 0.
      const N across = dot(gradient, sheet.axis) - gradient[i] * sheet.axis[i];
      const N neutral = -excess * sheet.axis[i] * across / (g.by_across + excess * square(sheet.axis[i]));
      const MaskOf<N> forward = is_reached(back[i]) && (gradient[i] > neutral || !is_reached(on[i]));
      const N way = select(forward, N(1), N(-1));
      const auto side =
          UpwindSide<N>::of(select(forward, back[i], on[i]), select(forward, far_back[i], far_on[i]),
                            way * around.from_source[i], cells[i], way * neutral);
      auto [gain, value] = derivative_of(side, reference, i);
      if (any(near_source)) {
        N paces[2];
        Vec<N, D> place = around.from_source;
        RT_ROLLED
        for (int k = 0; k < 2; ++k) {
          place[i] -= way * spacing[i];
          paces[k] = around.slowness * cone_pace(sheet, place);
        }
        const UpwindSide<N> on_cone = {paces[0], paces[1], side.lean, side.cells, side.is_smooth};
        const N differenced = derivative_of(on_cone, N(dot(cone_slowness, around.from_source) / r), i).value;
        value += select(near_source, N(way * r * cone_slowness[i] - differenced), N(0));
      }
      derivatives[i] = {select(is_reached(side.near), gain, N(0)),
                        select(is_reached(side.near), value, N(0))};
      axis_upwind[i] = way * sheet.axis[i];
    }

    const physics::Sheet<N, D> turned = {sheet.vp, sheet.shape, axis_upwind};
    Solution<N> found;
    RT_ROLLED
    for (int round = 0; round < rounds; ++round) {
      if (round > 0) {
        const N along = square(dot(found.ray, turned.axis));
        g = {sheet.shape, square(N(g.by_across / g.by_along)) * along, squared_norm(found.ray) - along};
      }
      found = solve(derivatives, turned.axis, N(g.by_across / g.by_along),
                    N(square(N(around.slowness / sheet.vp)) * r2 / g.by_across));
      found.ray = found.ray / max(taxicab_norm(found.ray), N(least_squared_distance));
    }
    // By the true speed of that ray the time is never early. An early one would draw its neighbours after it.
    const N squared_vp = square(sheet.vp);
    const N late = turned.time_along(found.ray) -
                   turned.time_along(found.ray, {squared_vp * g.by_along, squared_vp * g.by_across});
    N gain = 0;
    RT_UNROLL
    for (int i = 0; i < D; ++i) gain += found.ray[i] * derivatives[i].gain;
    const N pace = reference + found.change + around.slowness * r * late / gain;
    return select(is_reached(pace) && pace > N(0), pace, N(unreached));
  }

  /// Godunov's scheme for an ellipse whose squared speed across the axis is `stretch` times that along it:
  /// the least change that any set of the lattice's axes gives, whose ray comes from between their upwind
  /// nodes. On a set with the part m of the symmetry axis, the equation is abs(p)^2 - w (m . p)^2 = wanted.
  template <class N>
  RT_INLINE static Solution<N> solve(const Derivative<N> (&derivatives)[D], const Vec<N, D>& axis,
                                     const N& stretch, const N& wanted) {
    Solution<N> best = {unreached, {}};
    RT_UNROLL
    for (int set = 1; set < 1 << D; ++set) {
      N mm = 0, mg = 0, mv = 0, gg = 0, gv = 0, vv = 0;
      MaskOf<N> holds = all_lanes<N>();
      RT_UNROLL
      for (int i = 0; i < D; ++i) {
        if ((set >> i & 1) == 0) continue;
        const auto& [gain, value] = derivatives[i];
        holds = holds && gain > N(0);
        mm += axis[i] * axis[i], mg += axis[i] * gain, mv += axis[i] * value;
        gg += gain * gain, gv += gain * value, vv += value * value;
      }
      const N w = (stretch - N(1)) / (N(1) + (stretch - N(1)) * mm);
      const N per_gain = N(1) / (gg - w * mg * mg), lead = (gv - w * mg * mv) * per_gain;
      const N discriminant = lead * lead - (vv - w * mv * mv - wanted) * per_gain;
      const N change = sqrt(max(discriminant, N(0))) - lead;
      holds = holds && discriminant >= N(0) && change < best.change;
      Vec<N, D> ray = {};
      RT_UNROLL
      for (int i = 0; i < D; ++i) {
        if ((set >> i & 1) == 0) continue;
        ray[i] = derivatives[i].gain * change + derivatives[i].value - w * axis[i] * (mg * change + mv);
        holds = holds && ray[i] >= N(0);
      }
      best.change = select(holds, change, best.change);
      RT_UNROLL
      for (int i = 0; i < D; ++i) best.ray[i] = select(holds, ray[i], best.ray[i]);
    }
    return best;
  }
};

}  // namespace raytrace::kernels
