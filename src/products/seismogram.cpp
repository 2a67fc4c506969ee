#include "products/seismogram.hpp"

#include <algorithm>
#include <cmath>

namespace raytrace::products {

/// No real solid has a modulus of 0 or less, but a model can, and its pressures must stay finite.
double bulk_impedance(const physics::Elastic& rock) {
  constexpr double softest = 1e-6;  // of the P-wave modulus
  return rock.density * rock.vp * std::max(1 - 4.0 / 3 * square(rock.vs / rock.vp), softest);
}

Synthesizer::Synthesizer(const survey::Seismograms& settings) {
  if (settings.wavelet.kind == survey::Wavelet::Kind::ricker) {
    ricker_.emplace(settings);
  } else {
    spectral_.emplace(settings);
  }
}

void Synthesizer::add(std::span<const Pulse> pulses, std::span<float> trace) const {
  if (ricker_) ricker_->add(pulses, trace);
  if (spectral_) spectral_->add(pulses, trace);
}

double component_factor(survey::Component component, const Incidence& incidence,
                        const physics::Elastic& at_shot, const physics::Elastic& at_receiver) {
  const bool is_p = incidence.wave == physics::Wave::p;
  if (component == survey::Component::ray) return 1;
  if (component == survey::Component::pressure)
    return is_p ? bulk_impedance(at_receiver) / bulk_impedance(at_shot) : 0;
  if (incidence.wave == physics::Wave::sh || component == survey::Component::y)
    return incidence.wave == physics::Wave::sh && component == survey::Component::y ? 1 : 0;
  const double slowness = std::hypot(incidence.slowness.x, incidence.slowness.z);
  if (slowness == 0) return 0;
  const double x = is_p ? incidence.slowness.x : incidence.sv_sign * incidence.slowness.z;
  const double z = is_p ? incidence.slowness.z : -incidence.sv_sign * incidence.slowness.x;
  return (component == survey::Component::x ? x : z) / slowness;
}

}  // namespace raytrace::products
