#pragma once

#include "kernels/eikonal/trail_legs.hpp"

namespace raytrace::kernels {

/// One source's first breaks between the nodes: interpolated in plain cells, and elsewhere by their legs.
template <class Front>
class TimeField : public TrailLegs<Front> {
  using Legs = TrailLegs<Front>;

 public:
  static constexpr int D = Front::dimension;
  using Point = Vec<double, D>;
  using Legs::Legs, Legs::first_leg, Legs::touching;

  /// NaN where the wave does not get to, or if the point or the source is NaN.
  RT_INLINE double time_at(const Point& point) const {
    if (!(sum_of(point + source_) < huge<double>)) return not_a_number<double>;
    if constexpr (D == 3) {
      if (const float pace = pace_on_node(point); is_reached(pace)) return norm(point - source_) * pace;
    }
    if (const PlainCell cell = plain_cell(point); cell.is_plain)
      return is_on_cone(point) ? slope_in(cell, point).time : norm(point - source_) * pace_with_ridge(cell);
    const Leg<D> leg = first_leg(point);
    return leg.exists() ? leg.end_time : not_a_number<double>;
  }

  struct Slope {
    double time;
    Point gradient;
    Point heading;  ///< of the ray
    bool is_plain;  ///< else the others are not set
  };

  RT_INLINE Slope slope_at(const Point& point) const {
    const PlainCell cell = plain_cell(point);
    return cell.is_plain ? slope_in(cell, point) : Slope{};
  }

 private:
  using Legs::corner_count, Legs::lattice_, Legs::pace_at, Legs::source_;

  struct PlainCell {
    bool is_plain;  ///< and its corners have been reached
    int node;
    Vec<float, D> shares;
    float paces[corner_count];

    /// Multilinear. Given an axis, the rise along it from one side of the cell to the other.
    RT_INLINE float pace(int along = -1) const {
      float values[corner_count];
      RT_UNROLL
      for (int i = 0; i < corner_count; ++i) values[i] = paces[i];
      RT_UNROLL
      for (int axis = 0; axis < D; ++axis) {
        const int half = corner_count >> (axis + 1);
        RT_UNROLL
        for (int i = 0; i < half; ++i) {
          const float rise = values[i + half] - values[i];
          values[i] = axis == along ? rise : values[i] + shares[axis] * rise;
        }
      }
      return values[0];
    }
  };

  RT_INLINE int corner_node(int node, int corner) const {
    return node + dot(unpacked<D>(corner, 1), lattice_.shape.stride);
  }

  /// Unreached unless the point is on a node, as all of a table may be.
  RT_INLINE float pace_on_node(const Point& point) const {
    const LatticeShape<D>& shape = lattice_.shape;
    const auto nearest = [](double at, float size, int count)
                             RT_LAMBDA { return static_cast<int>(clamp(at / size + 0.5, 0.0, 1.0 * count)); };
    const Vec<int, D> index = per_axis(nearest, point, shape.spacing, shape.cells);
    const bool is_on = taxicab_norm(point - shape.template position<double>(index)) < touching;
    return is_on ? pace_at(shape.node(index)) : float{unreached};
  }

  RT_INLINE PlainCell plain_cell(const Point& point) const {
    const LatticeShape<D>& shape = lattice_.shape;
    const Vec<int, D> index = shape.cell_at(point);
    const auto share = [](double at, float size, int i)
                           RT_LAMBDA { return static_cast<float>(at / size - i); };
    PlainCell cell = {true, shape.node(index), per_axis(share, point, shape.spacing, index), {}};
    RT_UNROLL
    for (int i = 0; i < corner_count; ++i) {
      const int node = corner_node(cell.node, i);
      cell.paces[i] = pace_at(node);
      cell.is_plain =
          both(cell.is_plain, both(is_passable(lattice_.slowness[node]), is_reached(cell.paces[i])));
    }
    return cell;
  }

  /// Whether a point is so near the source that interpolation errs on AnisotropicFront's cone: by more than a
  /// fiftieth of a cell's time.
  RT_INLINE bool is_on_cone(const Point& point) const {
    constexpr double cells = 10;
    return !Front::isotropic && squared_norm(point - source_) < cells * cells;
  }

  /// Leaves out the heading.
  RT_INLINE Slope interpolated(const PlainCell& cell, const Point& point) const {
    Point pace_gradient;
    RT_UNROLL
    for (int axis = 0; axis < D; ++axis) pace_gradient[axis] = cell.pace(axis) / lattice_.shape.spacing[axis];
    const Point from_source = point - source_;
    const double distance = max(norm(from_source), touching), pace = cell.pace();
    return {distance * pace, (pace / distance) * from_source + distance * pace_gradient, {}, true};
  }

  RT_INLINE Slope slope_in(const PlainCell& cell, const Point& point) const {
    Slope slope = interpolated(cell, point);
    if constexpr (!Front::isotropic) {
      if (is_on_cone(point)) mend_by_cone(cell, point, slope);
    }
    slope.heading = Front::ray_direction(slope.gradient, lattice_.node_rock(cell.node));
    return slope;
  }

  RT_RARE void mend_by_cone(PlainCell cell, const Point& point, Slope& slope) const {
    const Rock<D> rock = lattice_.node_rock(cell.node);
    const Point from_source = point - source_;
    const auto sheet = physics::sheet_cast<double>(*rock.sheet);
    RT_ROLLED
    for (int i = 0; i < corner_count; ++i) {
      const auto to_corner = [](int step, float share, float size)
                                 RT_LAMBDA { return (step - double{share}) * size; };
      const Point corner =
          from_source + per_axis(to_corner, unpacked<D>(i, 1), cell.shares, lattice_.shape.spacing);
      cell.paces[i] = rock.slowness * static_cast<float>(Front::cone_pace(sheet, corner));
    }
    const Slope on_cone = interpolated(cell, point);
    if (norm(from_source) <= touching) {
      slope.time = 0;
      return;
    }
    const Point exact = double{rock.slowness} * sheet.slowness_toward(from_source);
    slope.time += dot(exact, from_source) - on_cone.time;
    slope.gradient = slope.gradient + (exact - on_cone.gradient);
  }

  /// Where two fronts meet the time has a ridge, which interpolation would cut off. The planes that continue
  /// the pace inward from each corner rebuild it, and elsewhere lie below the interpolation or close to it.
  RT_INLINE float pace_with_ridge(const PlainCell& cell) const {
    const float between = cell.pace();
    float lowest = unreached;
    RT_UNROLL
    for (int i = 0; i < corner_count; ++i) {
      float plane = cell.paces[i];
      RT_UNROLL
      for (int axis = 0; axis < D; ++axis) {
        const int bit = corner_count >> (axis + 1), stride = lattice_.shape.stride[axis];
        const bool last = (i & bit) != 0;
        const float outside = pace_at(corner_node(cell.node, i) + (last ? stride : -stride));
        const float rise =
            is_reached(outside) ? cell.paces[i] - outside : cell.paces[i ^ bit] - cell.paces[i];
        plane += rise * (last ? 1 - cell.shares[axis] : cell.shares[axis]);
      }
      if (plane <= between) return between;
      lowest = min(plane, lowest);
    }
    return lowest;
  }
};

}  // namespace raytrace::kernels
