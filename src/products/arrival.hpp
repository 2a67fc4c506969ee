#pragma once

#include <optional>

#include "kernels/front/aim3d.hpp"
#include "kernels/front/seek_front.hpp"
#include "math/complex.hpp"
#include "search/fan/acceptance.hpp"

namespace raytrace::products {

/// A wave that joins a shot to a receiver. Lengths and slownesses are the survey's, but for the launch. In
/// 2-D every y is 0.
struct Arrival {
  physics::Launch<3> launch;  ///< traces it again; its stop_time is the traveltime
  int shot = 0;               ///< in the survey
  int receiver = 0;
  double angle = 0;  ///< of take-off, in the shot's own layer
  double azimuth = 90;
  double miss = 0;
  Vec<double, 3> slowness = {};
  double spreading = 0;
  int kmah = 0;
  Complex<double> amplitude = {0, 0};
  double t_star = 0;
  Vec<double, 3> bounce = physics::Bounce<3>().position;
  double incidence = not_a_number<double>;    ///< at the bounce, in degrees from the normal
  double coefficient = not_a_number<double>;  ///< its modulus
  Complex<double> recorded = {1, 0};  ///< the share of the amplitude that the seismograms' component records
  std::uint32_t contacts = 0;         ///< physics::Scattering's
};

/// Each caustic is a factor -i.
inline Complex<double> past_caustics(Complex<double> amplitude, int kmah) {
  for (int i = 0; i < (kmah % 4 + 4) % 4; ++i) amplitude = {amplitude.im, -amplitude.re};
  return amplitude;
}

/// The density times the speed of a trial ray where it ends.
template <class Trial>
double impedance_along(const physics::Elastic& rock, const Trial& ray) {
  return rock.anisotropic ? rock.density / norm(ray.ray_slowness) : rock.impedance(ray.wave);
}

/// With the amplitude, phase and spreading of the ray.
Arrival arrival_of(const survey::Survey& survey, int shot, const kernels::Fan& fan,
                   const kernels::TrialRay& ray, const survey::Station& receiver);

/// The same in space.
Arrival arrival_of(const survey::Survey& survey, int shot, const kernels::FrontFan& fan,
                   const kernels::TrialRay3d& ray, const kernels::Receiver3d& receiver);

/// Whether a phase has an arrival of no length at its shot: if its wave exists there, and it has no event but
/// perhaps a turn in the layer that the shot is on top of.
bool arrives_at_shot(const model::Model& model, const survey::Phase& phase, const survey::Station& shot);

/// That arrival, if the receiver is on the shot.
std::optional<Arrival> arrival_at_shot(const survey::Survey& survey, const survey::Station& shot, int phase,
                                       const survey::Station& receiver);

}  // namespace raytrace::products
