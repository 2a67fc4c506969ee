#pragma once

#include <optional>

#include "math/sample.hpp"
#include "model/model.hpp"

namespace raytrace::search {

/// The model as one wave meets it, in the model's coordinates. The model must outlive this.
template <int D>
class WaveSpeed {
 public:
  using Point = Vec<double, D>;

  WaveSpeed(const model::Model& model, physics::Wave wave);

  const model::Model& model() const { return model_; }
  physics::Wave wave() const { return wave_; }
  double slowest() const { return slowest_; }
  bool may_meet_fluid() const { return wave_ == physics::Wave::s; }

  /// A formation's velocity. A point above or below the formation takes that of its top or its base.
  Sample<double, D> velocity(int formation, Point point) const;
  /// 0 where the wave cannot go.
  double slowness(int formation, const Point& point) const {
    return slowness_of(velocity(formation, point).value);
  }
  double slowness_of(double speed) const { return speed > fluid_ ? 1 / speed : 0; }

  /// The formation in which the wave is at a point of a layer. On an interface, that may be the one above.
  std::optional<int> formation_at(int layer, const Point& point) const;

 private:
  const model::Model& model_;
  physics::Wave wave_;
  double slowest_;
  double fluid_;  ///< the wave does not exist at this velocity or less
};

}  // namespace raytrace::search
