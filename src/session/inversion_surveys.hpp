#pragma once

#include <span>
#include <string>

#include "input/draft.hpp"

namespace raytrace::session {

/// The surveys of an inversion: the user's with an inversion's defaults, and that one with each model in
/// turn. All are made by the reader of any survey, so the last one's text runs again to the same times.
class InversionSurveys {
 public:
  /// Throws InputError if the survey cannot be inverted. The context must outlive this.
  InversionSurveys(const Context& context, const input::Draft& draft);

  const survey::Survey& start() const { return start_.survey(); }
  /// Of the inversion's result, which a plain run of the same survey does not give.
  std::string fingerprint() const;
  /// For work on trial models, whose messages are only details.
  const Context& quiet() const { return quiet_; }

  /// Asks only for first arrivals and their Jacobian. Throws InputError if there can be no such model.
  survey::Survey trial(std::span<const double> unknowns) const;

  /// Asks for all that the result holds. Gives those of its warnings that the start did not draw.
  survey::Survey outcome(std::span<const double> unknowns, survey::InversionReport report) const;

 private:
  input::Draft with_model(const Context& context, std::span<const double> unknowns) const;

  const Context& context_;
  const Context quiet_;
  input::Draft start_;
};

}  // namespace raytrace::session
