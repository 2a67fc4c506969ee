#pragma once

#include <optional>

#include "math/sample.hpp"
#include "model/model.hpp"
#include "physics/laws/sheet.hpp"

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
  bool may_meet_fluid() const { return wave_ != physics::Wave::p; }
  bool is_anisotropic() const { return is_anisotropic_; }

  /// A formation's velocity, along any symmetry axis. A point above or below the formation takes that of its
  /// top or its base.
  Sample<double, D> velocity(int formation, Point point) const;
  /// 0 where the wave cannot go.
  double slowness(int formation, const Point& point) const {
    return slowness_of(velocity(formation, point).value);
  }
  double slowness_of(double speed) const { return speed > fluid_ ? 1 / speed : 0; }

  physics::Sheet<double, D> sheet(int formation, const Point& point) const;
  /// Of a ray along a path, and then of the wave that has that ray.
  double slowness_along(int formation, const Point& point, const Point& path) const;
  Point slowness_toward(int formation, const Point& point, const Point& heading) const;
  /// The other way round.
  Point heading_of(int formation, const Point& point, const Point& slowness) const {
    return is_anisotropic_ ? sheet(formation, point).velocity(slowness) : slowness;
  }

  /// The formation in which the wave is at a point of a layer. On an interface, that may be the one above.
  std::optional<int> formation_at(int layer, const Point& point) const;

 private:
  Point within(int formation, Point point) const;

  const model::Model& model_;
  physics::Wave wave_;
  bool is_anisotropic_;
  double slowest_;
  double fluid_;  ///< the wave does not exist at this velocity or less
};

/// Along a straight leg in one formation, by Simpson's rule.
template <int D>
double time_along_leg(const WaveSpeed<D>& speed, int formation, const Vec<double, D>& start,
                      const Vec<double, D>& end) {
  const Vec<double, D> leg = end - start;
  const auto slowness = [&](double share) {
    return speed.slowness_along(formation, start + share * leg, leg);
  };
  return norm(leg) * (slowness(0) + 4 * slowness(0.5) + slowness(1)) / 6;
}

}  // namespace raytrace::search
