#pragma once

#include <array>
#include <mutex>
#include <span>
#include <vector>

#include "products/eikonal/solver.hpp"

namespace raytrace::products {

/// A check on the search for rays in 3-D: how soon a wave can get from a shot to its receivers, by a coarse
/// lattice that only the survey decides. Workers share it, and the first to ask for a wave makes its lattice.
class LeastTimes {
 public:
  /// Both must outlive it. The model must be 3-D.
  LeastTimes(const run::Run& run, kernels::Backend& backend);

  /// NaN where the wave cannot go. Each is the model's own time along the solver's path, so however coarse
  /// the lattice it errs late and not early.
  std::vector<double> between(physics::Wave wave, const survey::Station& shot,
                              std::span<const survey::Station> receivers) const;

  /// By how much a true first ray may seem later than such a time.
  double tolerance(physics::Wave wave, double time) const;

 private:
  const search::Lattice<3>& lattice(physics::Wave wave) const;

  const run::Run& run_;
  kernels::Backend& backend_;
  double spacing_;
  mutable std::array<std::once_flag, physics::wave_count> made_;
  mutable ByWave<search::Lattice<3>> lattices_;
};

}  // namespace raytrace::products
