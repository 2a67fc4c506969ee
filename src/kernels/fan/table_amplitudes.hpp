#pragma once

#include <cstdint>

#include "physics/frame.hpp"
#include "physics/media/layered/layers.hpp"

namespace raytrace::kernels {

/// What a table's amplitudes need besides the rays: the rock at both ends. It is read at the node itself, so
/// density may change faster than the rays are apart.
struct TableAmplitudes {
  struct Ends {
    double shot_impedance;  ///< of the phase's first wave, in the shot's own layer
    physics::Wave received;

    RT_INLINE double by_impedance(const physics::Elastic& rock, double ray_speed, double shrink = 1) const {
      return sqrt(shot_impedance /
                  ((ray_speed > 0 ? rock.density * ray_speed : rock.impedance(received)) * shrink));
    }
  };

  physics::Layers<double> earth;
  const Ends* ends;  ///< by table

  /// sqrt(rho v at the shot / rho v at the node): see physics::apply_coefficient. The ray says which
  /// formation it is in, so that rounding cannot give a node beside an interface the other side's rock.
  /// `ray_speed` takes the place of v at the node, unless it is 0.
  RT_INLINE double by_impedance(std::int64_t table, int formation, const Vec<double, 2>& node,
                                double ray_speed, const physics::Frame& frame) const {
    const physics::Block<double>& block =
        earth.blocks[earth.block_at(layer_in(formation, node), node.x, false)];
    return ends[table].by_impedance(physics::isotropic_part(block, node), ray_speed, frame.shrink(node.z));
  }

 private:
  /// The layer of a formation that holds a point, or is nearest to it.
  RT_INLINE int layer_in(int formation, const Vec<double, 2>& point) const {
    int low = 0;
    for (int high = earth.count; high - low > 1;) {
      const int middle = (low + high) / 2;
      const physics::Layer<double>& layer = earth.layers[middle];
      const bool is_past =
          earth.formation_of(middle - 1) < formation ||
          (layer.formation == formation && physics::depth_at(layer.top, point.x).value <= point.z);
      (is_past ? low : high) = middle;
    }
    return low;
  }
};

/// Stands in for that in tables that have no amplitude, whose kernel then holds no code for it.
struct NoAmplitudes {};

}  // namespace raytrace::kernels
