#pragma once

#include "math/complex.hpp"
#include "physics/coefficients.hpp"
#include "physics/ray.hpp"
#include "survey/survey.hpp"

namespace raytrace::products {

/// A ray that joins a shot to a receiver. Lengths and slownesses are the survey's, but for the launch.
struct Arrival {
  physics::Launch launch;  ///< traces it again; its stop_time is the traveltime
  int shot = 0;            ///< in the survey
  int receiver = 0;
  double miss = 0;
  double px = 0;
  double pz = 0;
  double spreading = 0;
  int caustics = 0;
  Complex<double> amplitude = {0, 0};
  double t_star = 0;
  physics::Direction bounce = {not_a_number<double>, not_a_number<double>};
  double recorded = 1;  ///< the share of the amplitude that the seismograms' component records
};

}  // namespace raytrace::products
