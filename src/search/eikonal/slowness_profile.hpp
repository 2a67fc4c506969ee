#pragma once

#include <array>
#include <cstdint>

#include "search/eikonal/wave_speed.hpp"

namespace raytrace::search {

/// A wave's slowness down one vertical line, at points that lie inside their formations.
template <int D>
class SlownessProfile {
 public:
  SlownessProfile(const WaveSpeed<D>& speed, const Vec<double, D>& top) : speed_(speed), point_(top) {}

  double slowness(int formation, double z) {
    point_.z = z;
    return speed_.slowness(formation, point_);
  }

 private:
  const WaveSpeed<D>& speed_;
  Vec<double, D> point_;
};

/// Down a line a volume is a spline in depth alone. Points that follow each other share its coefficients, and
/// so cost a tenth of a sample each.
template <>
class SlownessProfile<3> {
 public:
  SlownessProfile(const WaveSpeed<3>& speed, const Vec<double, 3>& top) : speed_(speed), point_(top) {}

  double slowness(int formation, double z);

 private:
  void enter(int formation);
  double coefficient(int row) const;

  const WaveSpeed<3>& speed_;
  Vec<double, 3> point_;
  int formation_ = -1;
  const model::Volume* volume_ = nullptr;
  std::int64_t first_ = 0;  ///< of the 4 x 4 columns of coefficients about the line
  std::array<double, 4> x_weights_ = {}, y_weights_ = {};
  int row_ = 0;  ///< of the first coefficient in hand
  std::array<double, 4> held_ = {};
};

}  // namespace raytrace::search
