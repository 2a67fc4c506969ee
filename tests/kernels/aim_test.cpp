#include "kernels/fan/aim.hpp"

#include <functional>
#include <optional>

#include "near.hpp"
#include "tolerances.hpp"

namespace raytrace::kernels {
namespace {

constexpr double retreat_rounding = 1e-9;  ///< of a miss that is a small difference of angles near 30 degrees
/// A share of the miss: how near to a shadow's edge the bisection must come.
constexpr double edge_miss = 1e-6;

/// Aims rays of length 1000 that pass the receiver at n(angle), or go another way, and whose Q claims
/// `per_degree`.
Aim aim_with(const std::function<std::optional<double>(double)>& n, double per_degree, double first,
             Bracket bracket) {
  Candidate candidate = {.parameter = first, .time = 1, .bracket = bracket};
  Aim aim = {};
  while (!aim.settled) {
    const std::optional<double> aside = n(candidate.parameter);
    const TrialRay trial = {.parameter = candidate.parameter,
                            .time = 1,
                            .miss = abs(aside.value_or(0)),
                            .n = aside.value_or(0),
                            .Q_abreast = per_degree / radians_per_degree,
                            .slowness = {0, 1e-3}};
    aim.update(aside ? &trial : nullptr, Fan(), 2, candidate);
  }
  CHECK(candidate.parameter == aim.best.parameter);
  return aim;
}

constexpr double aimed_miss = 1000 * wanted_miss;

TEST_CASE("where Q is right one Newton step is enough") {
  const Aim aim = aim_with([](double angle) { return 20 * (30.4 - angle); }, 20, 30, {31, 29});
  CHECK(aim.trials == 1);
  CHECK(aim.best.parameter == near(30.4, formula_rounding));
}

TEST_CASE("where Q misleads, the bracket is bisected to the noise") {
  for (const double claimed : {-20.0, 0.5, 4000.0}) {
    CAPTURE(claimed);
    const Aim aim = aim_with([](double angle) { return 20 * (30.4 - angle); }, claimed, 30, {31, 29});
    CHECK(aim.best.miss < Aim::noise * aimed_miss);
  }
}

TEST_CASE("with no bracket a step that overshoots onto another leg is shortened") {
  const auto n = [](double angle) {
    return angle > 30.6 ? std::nullopt : std::optional(20 * (30.4 - angle));
  };
  // A quarter of a step that is 2.5 times too long leaves 3/8 of the miss. The last retreat is not tried.
  CHECK(aim_with(n, 8, 30, {30, 30}).best.miss ==
        near(8 * std::pow(3.0 / 8, Aim::most_retreats - 1), retreat_rounding));
}

TEST_CASE("a receiver in a shadow is given up, at the shadow's edge") {
  const Aim aim =
      aim_with([](double angle) { return angle < 30.4 ? 5 + 20 * (30.4 - angle) : -50; }, 20, 30, {31, 29});
  CHECK(aim.best.miss == near(5, edge_miss));
  CHECK(aim.trials <= Aim::most_trials);
}

TEST_CASE("a candidate whose leg no ray takes is settled at once") {
  const Aim aim = aim_with([](double /*angle*/) { return std::nullopt; }, 20, 30, {30, 30});
  CHECK_FALSE(aim.reached);
  CHECK(aim.trials == 0);
}

}  // namespace
}  // namespace raytrace::kernels
