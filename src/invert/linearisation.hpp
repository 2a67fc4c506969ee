#pragma once

#include <vector>

#include "base/context.hpp"
#include "invert/algebra.hpp"
#include "result/memory_sink.hpp"
#include "survey/residuals.hpp"
#include "survey/survey.hpp"

namespace raytrace::invert {

/// The picks' residuals r in one model, and the Jacobian J of their times. W holds 1 / error^2.
class Linearisation {
 public:
  /// `traced` has /arrivals and /jacobian.
  Linearisation(const Context& context, const survey::Survey& survey, result::MemoryResult traced);

  const survey::Misfit& misfit() const { return misfit_; }
  /// For each pick; NaN if it has no arrival.
  const std::vector<double>& times() const { return times_; }

  /// How many least-time paths run along the model's bottom edge.
  std::int64_t paths_on_floor() const {
    return result::value_of<std::int64_t>(traced_.layout.attributes, "paths_on_floor");
  }

  /// J' W r.
  Vector gradient() const;
  /// J' W J v.
  Vector normal_times(const Vector& v) const;
  /// The diagonal of J' W J.
  Vector normal_diagonal() const;
  /// The time that the picks' rays spend about each node, in seconds.
  Vector time_spent() const;

 private:
  /// The arrival that some picks are compared with.
  struct Row {
    std::span<const std::int32_t> nodes;
    std::span<const float> values;
    double weight = 0, weighted_residual = 0;  ///< summed over those picks
  };

  template <class AddRow>
  Vector sum_over_rows(AddRow add_row) const;

  const Context* context_;
  result::MemoryResult traced_;
  std::int64_t unknowns_;
  std::vector<Row> rows_;
  std::vector<double> times_;
  survey::Misfit misfit_;
};

}  // namespace raytrace::invert
