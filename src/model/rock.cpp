#include "model/rock.hpp"

#include "physics/laws/transversely_isotropic.hpp"

namespace raytrace::model {

/// Lets the physics read a model's own fields, as it does their views.
static Sample<double, 2> sample_by_call(const Field& field, const Vec<double, 2>& point) {
  return sample(field, point.x, point.z);
}
static Sample<double, 3> sample_by_call(const Volume& field, const Vec<double, 3>& point) {
  return field.sample(point);
}

template <class Rock, int D>
RockShape shape_at(const Rock& rock, const Vec<double, D>& point) {
  const auto at = [&](const auto& field) { return sample_by_call(field, point).value; };
  const double shear = square(std::max(at(rock.vs), 0.0) / at(rock.vp));
  if (rock.anisotropy == nullptr) return {shear};
  const auto& anisotropy = *rock.anisotropy;
  const double given = at(anisotropy.epsilon), delta = at(anisotropy.delta);
  return {shear, anisotropy.by_eta ? physics::epsilon_of(given, delta) : given, delta, at(anisotropy.gamma)};
}

template <class Rock, int D>
physics::Elastic elastic_at(const Rock& rock, const Vec<double, D>& point) {
  return rock.anisotropy == nullptr ? physics::isotropic_part(rock, point)
                                    : physics::elastic_of<physics::TransverselyIsotropic<D>>(rock, point);
}

template <class Rock, int D>
physics::Sheet<double, D> sheet_at(const Rock& rock, physics::Wave wave, const Vec<double, D>& point) {
  if (rock.anisotropy != nullptr)
    return physics::sampled_rock<physics::TransverselyIsotropic<D>>(rock, wave, point).sheet();
  return {
      sample_by_call(rock.velocity(wave), point).value, {0, 0, 0, 1}, from_space<D>(Vec<double, 3>(0, 0, 1))};
}

template RockShape shape_at(const Block&, const Vec<double, 2>&);
template RockShape shape_at(const Layer3d&, const Vec<double, 3>&);
template physics::Elastic elastic_at(const Block&, const Vec<double, 2>&);
template physics::Elastic elastic_at(const Layer3d&, const Vec<double, 3>&);
template physics::Sheet<double, 2> sheet_at(const Block&, physics::Wave, const Vec<double, 2>&);
template physics::Sheet<double, 3> sheet_at(const Layer3d&, physics::Wave, const Vec<double, 3>&);

}  // namespace raytrace::model
