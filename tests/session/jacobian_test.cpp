#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "input/trees.hpp"
#include "session/inversion_surveys.hpp"
#include "session/runner.hpp"
#include "tolerances.hpp"

namespace raytrace::session {
namespace {

/// Two graded layers under a curved top, with a pick for each of the receivers, which span the crossover.
std::string two_layer_line(const std::string& phases) {
  return R"(
model:
  x: [0, 2000]
  z: [0, 500]
  layers:
    - {name: sand, vp: {value: 1500, gradient: {x: 0.05, z: 0.8}}}
    - {name: rock, top: {x: [0, 1000, 2000], z: [180, 200, 190]}, vp: {value: 3000, gradient: {z: 0.6}}}
shots: {x: 100, z: 0}
receivers: {x: [300, 1200, 1500, 1900], z: 0}
picks: {shot: [0, 0, 0, 0], receiver: [0, 1, 2, 3], t: [0.2, 0.6, 0.7, 0.8]}
invert: {spacing: {x: 200, z: 100}}
)" + phases;
}

std::vector<double> random_values(std::int64_t count, double size, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> values(count);
  for (double& value : values) value = std::uniform_real_distribution(-size, size)(random);
  return values;
}

/// J d against (t(u + d) - t(u - d)) / 2, at a random u and for random d.
void check_jacobian(const std::string& yaml, std::size_t arrivals) {
  // The quadrature is good to a percent of the integral of abs(d), and the solver's times to about as much.
  constexpr double allowed_share = 0.02;
  const Context context;
  const InversionSurveys surveys(context, input::Draft(context, input::tree_of(yaml)));
  Runner runner;
  const auto trace = [&](const std::vector<double>& unknowns) {
    return runner.trace(context, surveys.trial(unknowns), {.backend = {BackendKind::cpu}});
  };
  const std::int64_t count = surveys.start().inversion->unknowns();
  const std::vector<double> middle = random_values(count, 0.003, 1);
  const result::MemoryResult here = trace(middle);
  const auto ends = here.at("jacobian/indptr").as<std::int64_t>();
  const auto nodes = here.at("jacobian/indices").as<std::int32_t>();
  const auto values = here.at("jacobian/data").as<float>();
  REQUIRE(ends.size() == arrivals + 1);

  for (const unsigned seed : {2, 3}) {
    const std::vector<double> change = random_values(count, 0.002, seed);
    const auto shifted = [&](double sign) {
      std::vector<double> unknowns = middle;
      for (std::int64_t i = 0; i < count; ++i) unknowns[i] += sign * change[i];
      return trace(unknowns);
    };
    const result::MemoryResult faster = shifted(1), slower = shifted(-1);
    REQUIRE(faster.at("arrivals/t").as<double>().size() == arrivals);
    REQUIRE(slower.at("arrivals/t").as<double>().size() == arrivals);
    for (std::size_t row = 0; row < arrivals; ++row) {
      double predicted = 0, scale = 0, sum = 0;
      for (std::int64_t i = ends[row]; i < ends[row + 1]; ++i) {
        predicted += values[i] * change[nodes[i]];
        scale += std::abs(values[i] * change[nodes[i]]);
        sum += values[i];
      }
      const double difference =
          (faster.at("arrivals/t").as<double>()[row] - slower.at("arrivals/t").as<double>()[row]) / 2;
      CAPTURE(row);
      CHECK(std::abs(predicted - difference) < allowed_share * scale);
      // Scaling all of vp scales the time.
      CHECK(-sum == doctest::Approx(here.at("arrivals/t").as<double>()[row]).epsilon(float_rounding));
    }
  }
}

TEST_CASE("the Jacobian is the derivative of first breaks") {
  check_jacobian(two_layer_line("trace: {spacing: 4}"), 4);
}

TEST_CASE("the Jacobian is the derivative of reflections") {
  check_jacobian(two_layer_line("phases: [{name: R, events: [{reflect: rock}]}]"), 4);
}

TEST_CASE("the Jacobian is the derivative of head waves, on the refractor's side") {
  check_jacobian(two_layer_line("phases: [{name: H, events: [{head: rock}]}]"), 3);
}

}  // namespace
}  // namespace raytrace::session
