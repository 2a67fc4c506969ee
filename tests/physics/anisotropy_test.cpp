#include <random>

#include "near.hpp"
#include "physics/launch.hpp"
#include "physics/laws/isotropic.hpp"
#include "physics/laws/transversely_isotropic.hpp"
#include "physics/laws/vertical_axis.hpp"
#include "tolerances.hpp"

namespace raytrace::physics {
namespace {

using Tilted = TransverselyIsotropic<2>;
using Plane = Vec<double, 2>;

constexpr double difference_error = 1e-8;  ///< of central differences over h = 1e-5: their terms in h squared
constexpr double found_slowness = 1e-9;    ///< of a slowness near 0.3: what the iteration for it leaves

constexpr double p_wave = 1, sv_wave = -1;

/// Rock in which every parameter has a gradient, so that the ray equations have all their terms.
struct GradedShale {
  double epsilon, delta, tilt;
  double variation = 1;  ///< of those three

  TiltedRock<double, 2> at(const Plane& point, double sign) const {
    const Sample<double, 2> fields[] = {{3, {0.2, 0.7}},
                                        {1.5, {-0.1, 0.3}},
                                        {epsilon, variation * Plane(0.03, -0.05)},
                                        {delta, variation * Plane(-0.04, 0.02)},
                                        {tilt, variation * Plane(8, -5)}};
    const auto parameter = [&](int i) -> Sample<double, 2> {
      return {fields[i].value + dot(fields[i].gradient, point), fields[i].gradient};
    };
    return Tilted::rock(parameter, Tilted::Form<double>{sign, 1, 0, 0});
  }
};

/// The eigenvalue of the Christoffel matrix itself, from the stiffnesses.
double squared_phase_speed(const Sheet<double, 2>& sheet, double from_axis) {
  const double c33 = square(sheet.vp), c44 = sheet.shape.shear * c33,
               c11 = c33 * (1 + 2 * sheet.shape.epsilon);
  const double c13 = std::sqrt((c33 - c44) * (c33 - c44 + 2 * sheet.shape.delta * c33)) - c44;
  const auto [s, c] = direction_of(from_axis);
  const double xx = c11 * s * s + c44 * c * c, zz = c44 * s * s + c33 * c * c, xz = (c13 + c44) * s * c;
  return (xx + zz) / 2 + sheet.shape.sign * std::hypot((xx - zz) / 2, xz);
}

TEST_CASE("phase speeds are the roots of the Christoffel matrix, about an axis that leans toward +x") {
  for (const double sign : {p_wave, sv_wave}) {
    const auto rock = GradedShale{0.3, -0.1, 25}.at({}, sign);
    for (int angle = -180; angle < 180; angle += 7) {
      CHECK(square(Tilted::phase_speed(rock, direction_of(angle))) ==
            near(squared_phase_speed(rock.sheet(), angle - 25), formula_rounding));
    }
  }
}

TEST_CASE("the ray equations are the derivatives of the Hamiltonian") {
  constexpr double h = 1e-5;
  constexpr GradedShale shale = {0.3, -0.1, 25};
  for (const double sign : {p_wave, sv_wave}) {
    const auto hamiltonian = [&](const Plane& x, const Plane& p) {
      return shale.at(x, sign).sheet().level(p) / 2;
    };
    for (const double angle : {-70.0, 0.0, 25.0, 60.0, 115.0}) {
      const Plane p = direction_of(angle) / Tilted::phase_speed(shale.at({}, sign), direction_of(angle));
      const auto rate = Tilted::rate(Kinematic<double, 2>{{}, p}, shale.at({}, sign));
      for (const Plane& way : {Plane(1, 0), Plane(0, 1)}) {
        const Plane d = h * way;
        CHECK(dot(rate.position, way) ==
              near((hamiltonian({}, p + d) - hamiltonian({}, p - d)) / (2 * h), difference_error));
        CHECK(dot(rate.slowness, way) ==
              near((hamiltonian(-1.0 * d, p) - hamiltonian(d, p)) / (2 * h), difference_error));
      }
    }
  }
}

TEST_CASE("with no anisotropy the law is the isotropic one, whatever the tilt") {
  for (const double sign : {p_wave, sv_wave}) {
    const auto rock = GradedShale{0, 0, 37, 0}.at({}, sign);
    const Sample<double, 2> speed = sign == p_wave ? rock.vp : rock.vs;
    Dynamic<double> ray =
        Dynamic<double>::at_point_source({}, direction_of(50) / speed.value, 1 / speed.value);
    ray.Q = 0.4;
    const Dynamic<double> got = Tilted::rate(ray, rock), wanted = Isotropic<2>::rate(ray, speed);
    CHECK(norm(got.position - wanted.position) < formula_rounding);
    CHECK(norm(got.slowness - wanted.slowness) < formula_rounding);
    CHECK(got.Q == near(wanted.Q, formula_rounding));
    CHECK(got.P == near(wanted.P, formula_rounding));
  }
}

TEST_CASE("the law for a vertical axis is the general one") {
  auto general = GradedShale{0.3, -0.1, 0}.at({}, p_wave);
  general.vs = scaled(general.vp, 0.5);
  general.axis = {Sample<double, 2>{0}, Sample<double, 2>{1}};
  const VerticalAxis::Rock<double> special = {general.vp, general.epsilon, general.delta, 0.25};
  const Kinematic<double, 2> ray = {{}, {0.2, 0.25}};
  CHECK(norm(VerticalAxis::rate(ray, special).position - Tilted::rate(ray, general).position) <
        formula_rounding);
  CHECK(norm(VerticalAxis::rate(ray, special).slowness - Tilted::rate(ray, general).slowness) <
        formula_rounding);
}

TEST_CASE("the time along a ray's own direction is that of its group velocity") {
  const Sheet<double, 2> sheet = GradedShale{0.4, -0.1, 25}.at({}, p_wave).sheet();
  for (int angle = -180; angle < 180; angle += 11) {
    const Plane slowness = direction_of(angle) / std::sqrt(sheet.level(direction_of(angle)));
    CHECK(sheet.time_along(sheet.velocity(slowness)) == near(1, sum_rounding));
    CHECK(norm(sheet.slowness_toward(sheet.velocity(slowness)) - slowness) < found_slowness);
  }
}

TEST_CASE("Snell's law keeps the tangential slowness, sends the energy away, and misses no wave") {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp, cert-msc32-c): the same cases each time
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const auto any_rock = [&] {
    const GradedShale shale = {between(0, 0.4), between(-0.1, 0.2), between(-90, 90)};
    return Tilted::slowed(shale.at({}, between(0, 1) < 0.5 ? p_wave : sv_wave), between(0.6, 1.4));
  };
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    CAPTURE(trial);
    const auto before = any_rock(), after = any_rock();
    const Plane front = direction_of(between(-80, 80)), incident = front / Tilted::phase_speed(before, front);
    const double side = trial % 2 == 0 ? 1 : -1;
    Plane slowness = incident;
    if (Tilted::refract(slowness, Plane(0, 1), before, after, side)) {
      CHECK(slowness.x == incident.x);
      CHECK(after.sheet().level(slowness) == near(1, sum_rounding));
      CHECK(side * after.sheet().velocity(slowness).z > 0);
    } else {
      ++refused;
      double least = huge<double>;
      for (int i = -1000; i <= 1000; ++i) least = min(least, after.sheet().level({incident.x, 0.002 * i}));
      CHECK(least > 1);
    }
  }
  CHECK((refused > 30 && refused < 150));
}

TEST_CASE("the sine and cosine of a field are true over two turns either way") {
  for (int degrees = -720; degrees <= 720; degrees += 9) {
    const SineAndCosine<double, 2> of({1.0 * degrees, {1, 0}});
    CHECK(of.sine.value == near(direction_of(degrees).x, last_places));
    CHECK(of.cosine.value == near(direction_of(degrees).z, last_places));
    CHECK(of.cosine.gradient.x == near(-radians_per_degree * direction_of(degrees).x, last_places));
  }
}

}  // namespace
}  // namespace raytrace::physics
