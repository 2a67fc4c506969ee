#include <utility>

#include "near.hpp"
#include "physics/integrate/dormand_prince.hpp"
#include "physics/integrate/rk4.hpp"
#include "physics/launch.hpp"
#include "physics/laws/isotropic.hpp"
#include "physics/scatter/phase_matching.hpp"
#include "tolerances.hpp"

namespace raytrace::physics {
namespace {

using Law2 = Isotropic<2>;

constexpr double ratio_error = 0.1;   ///< a share: what terms of higher order add to a ratio of errors
constexpr double order_error = 0.03;  ///< the same, for its logarithm
/// Of central differences over h = 1e-5, between rays that have their own errors.
constexpr double paraxial_error = 1e-7;

TEST_CASE("directions are exact at right angles and true between them") {
  constexpr Vec<double, 2> axes[] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
  for (int quarter = -8; quarter <= 8; ++quarter) {
    CHECK(direction_of(90.0 * quarter).x == axes[(quarter + 8) % 4].x);
    CHECK(direction_of(90.0 * quarter).z == axes[(quarter + 8) % 4].z);
  }
  for (int i = -100; i <= 100; ++i) {
    CHECK(direction_of(7.5 * i).x == near(std::sin(7.5 * i * radians_per_degree), formula_rounding));
    CHECK(direction_of(7.5 * i).z == near(std::cos(7.5 * i * radians_per_degree), formula_rounding));
  }
  CHECK(principal_angle(-180) == 180);
  CHECK(principal_angle(540) == 180);
  CHECK(principal_angle(270) == -90);
}

TEST_CASE("Snell's law holds up to the critical angle, and past it leaves the ray alone") {
  const auto basis = InterfaceBasis<double>::on({0, std::tan(20 * radians_per_degree), 0, 0, 0});
  const auto meeting_at = [](double incidence) {  // the normal points 20 degrees toward -x
    const Vec<double, 2> direction = direction_of(incidence - 20);
    return direction / 2;
  };
  for (const double incidence : {-29.99, 0.0, 12.0}) {
    Vec<double, 2> ray = meeting_at(incidence);
    REQUIRE(Law2::refract(ray, basis, {2}, {4}, 1.0));
    const double leaving = std::asin(2 * std::sin(incidence * radians_per_degree));
    CHECK(std::atan2(ray.x, ray.z) == near(leaving - 20 * radians_per_degree, fit_rounding));
    CHECK(norm(ray) == near(0.25, formula_rounding));
  }
  Vec<double, 2> ray = meeting_at(30.01);
  CHECK_FALSE(Law2::refract(ray, basis, {2}, {4}, 1.0));
  CHECK_FALSE(Law2::refract(ray, basis, {2}, {0}, 1.0));
  CHECK(ray.z == meeting_at(30.01).z);
}

/// v = value + gx x + gz z + bend x z
struct Saddle {
  double value, gx, gz, bend;

  Sample<double, 2> at(const Dynamic<double>& ray) const {
    const auto [x, z] = ray.position;
    return {value + gx * x + gz * z + bend * x * z, {gx + bend * z, gz + bend * x}, {0, bend, 0}};
  }

  Dynamic<double> rate(const Dynamic<double>& ray) const { return Law2::rate(ray, at(ray)); }

  Dynamic<double> advance(Dynamic<double> ray, double time, int steps = 100) const {
    for (int i = 0; i < steps; ++i) {
      ray =
          take_step(Rk4<double>(1), ray, time / steps, [&](const auto& at, Stage) { return rate(at); }).at(1);
    }
    return ray;
  }

  Dynamic<double> shoot(double radians) const {
    return Dynamic<double>::at_point_source({0, 0}, {std::sin(radians) / value, std::cos(radians) / value},
                                            1 / value);
  }
};

TEST_CASE("RK4 is of fourth order") {
  constexpr Saddle rock = {2, 0.2, 0.9, 0.05};
  const auto error = [&](int steps) {
    return norm(rock.advance(rock.shoot(0.6), 1, steps).position -
                rock.advance(rock.shoot(0.6), 1, 2000).position);
  };
  CHECK(error(20) / error(40) == near(16, ratio_error));
}

constexpr DormandPrince dormand_prince = {.tolerance = 1, .size = 1};

// The pair's leading error is made so small that the next one leads too, until the steps are very short.
TEST_CASE("Dormand-Prince is of fifth order on a circular ray") {
  constexpr Saddle rock = {2, 0, 0.9, 0};
  constexpr double first = 1.2;
  const double last = 2 * std::atan(std::tan(first / 2) * std::exp(rock.gz));
  const Vec<double, 2> end =
      rock.value / (rock.gz * std::sin(first)) *
      Vec<double, 2>(std::cos(first) - std::cos(last), std::sin(last) - std::sin(first));
  const auto error = [&](int steps) {
    Dynamic<double> ray = rock.shoot(first);
    for (int i = 0; i < steps; ++i)
      ray = take_step(dormand_prince, ray, 1.0 / steps, [&](const auto& at, Stage) {
              return rock.rate(at);
            }).at(1);
    return norm(ray.position - end);
  };
  CHECK(std::log2(error(40) / error(80)) == near(5, order_error));
}

TEST_CASE("over one step its interpolant errs as the fifth power, and its estimate is above the error") {
  constexpr Saddle rock = {2, 0.2, 0.9, 0.05};
  const auto step_of = [&](double time) {
    return take_step(dormand_prince, rock.shoot(0.6), time,
                     [&](const auto& at, Stage) { return rock.rate(at); });
  };
  const auto error = [&](double time, double share) {
    return norm(step_of(time).at(share).position - rock.advance(rock.shoot(0.6), share * time).position);
  };
  for (const double share : {0.2, 0.5, 0.8})
    CHECK(std::log2(error(0.02, share) / error(0.01, share)) == near(5, order_error));
  CHECK(std::log2(norm(step_of(0.02).error.position) / norm(step_of(0.01).error.position)) ==
        near(5, order_error));
  CHECK(norm(step_of(0.1).error.position) > error(0.1, 1));
}

TEST_CASE("RK4's clock stops on time, and keeps count through parts of steps") {
  const Rk4<double> stepper(0.1);
  const Step<Kinematic<double, 2>> step = {};
  auto clock = stepper.start(0);
  stepper.stop_at(clock, 0.3);  // 0.3 / 0.1 is just under 3
  CHECK((clock.last_step == 3 && clock.last_part == 0));

  clock = stepper.start(0.2);
  stepper.stop_at(clock, 0.35);
  stepper.spend(clock, step, 0.04);
  CHECK_FALSE(stepper.between_steps(clock));
  CHECK(stepper.time(clock) == near(0.24, last_places));
  stepper.spend(clock, step, stepper.time_left_in_step(clock));
  CHECK((stepper.between_steps(clock) && clock.steps == 3));
  CHECK(stepper.time_left_in_step(clock) == near(0.05, last_places));
  stepper.spend(clock, step, 0.05);
  CHECK(stepper.time_left_in_step(clock) == 0);
}

/// Where a ray from the origin is at t = 1, having met a curved interface and left it toward `side`.
Dynamic<double> past_interface(double radians, const Saddle& before, const Saddle& after, double side) {
  Dynamic<double> ray = before.shoot(radians);
  const auto interface = [&] { return Horner<double>(1, 0.2, -0.15, 0.03, ray.position.x); };
  double time = 0;
  for (int i = 0; i < 8; ++i) {
    const Vec<double, 2> velocity = before.rate(ray).position;
    const double more = (interface().value - ray.position.z) / (velocity.z - interface().slope * velocity.x);
    ray = before.advance(ray, more);
    time += more;
  }
  REQUIRE(leave_interface<Law2>(ray, InterfaceBasis<double>::on(interface()), before.at(ray), after.at(ray),
                                side));
  return after.advance(ray, 1 - time);
}

TEST_CASE("past a curved interface the paraxial ray is the difference of neighbouring rays") {
  constexpr Saddle upper = {2, 0.2, 0.4, 0.05}, lower = {2.6, -0.3, 0.5, -0.1}, shear = {1.1, 0.1, 0.2, 0};
  constexpr double h = 1e-5;
  for (const auto& [after, side] : {std::pair(lower, 1.0), {upper, -1.0}, {shear, -1.0}, {shear, 1.0}}) {
    for (const double radians : {-0.5, 0.0, 0.35}) {
      const auto ray = past_interface(radians, upper, after, side);
      const auto left = past_interface(radians - h, upper, after, side);
      const auto right = past_interface(radians + h, upper, after, side);
      const Vec<double, 2> along = normalised(ray.slowness);
      CHECK(ray.Q == near(cross(right.position - left.position, along) / (2 * h), paraxial_error));
      CHECK(ray.P == near(cross(right.slowness - left.slowness, along) / (2 * h), paraxial_error));
    }
  }
}

}  // namespace
}  // namespace raytrace::physics
