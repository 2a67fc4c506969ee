#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "math/cubic.hpp"
#include "math/patch.hpp"
#include "math/ruler.hpp"
#include "physics/ray.hpp"
#include "physics/rk4.hpp"
#include "physics/snell.hpp"

namespace raytrace::physics {
namespace {

auto near(double value, double tolerance) { return doctest::Approx(value).epsilon(tolerance); }

/// lead (u - a) (u - b) (u - c)
template <class T>
Cubic<T> with_roots(T lead, T a, T b, T c) {
  return {-lead * a * b * c, lead * (a * b + b * c + c * a), -lead * (a + b + c), lead};
}

TEST_CASE("a Hermite cubic has the values and slopes it was given") {
  const auto cubic = Cubic<double>::hermite(3, -2, 5, 7);
  CHECK(cubic(0) == 3);
  CHECK(cubic(1) == 1);
  CHECK(cubic.slope(0) == 5);
  CHECK(cubic.slope(1) == 7);
}

TEST_CASE_TEMPLATE("a gap closes at its first falling root", T, float, double) {
  std::mt19937 random(1);
  std::uniform_real_distribution<T> apart(T(0.1), T(0.6));
  for (int trial = 0; trial < 500; ++trial) {
    const T a = apart(random);
    const T b = a + apart(random);
    const T c = b + apart(random);
    CAPTURE(trial);
    CHECK(first_closing(with_roots<T>(-9, a, b, c), T(0)) == near(a, 200 * epsilon<T>));
    const T second = first_closing(with_roots<T>(9, -a, b, c), T(0));
    CHECK(second == near(b < 1 ? b : huge<T>, 200 * epsilon<T>));
  }
}

TEST_CASE("a dip between the ends closes a gap unless it stays within the slack") {
  const Cubic<double> dip = {0.25 - 1e-10, -1, 1, 0};  // (u - 1/2)^2 - 1e-10
  CHECK(first_closing(dip, 1e-11) == near(0.5 - 1e-5, 1e-10));
  CHECK(first_closing(dip, 1e-9) == huge<double>);
  CHECK(first_closing(dip, 0.0, 0.6) == huge<double>);
  CHECK(first_closing(dip, 0.0, 0.0, 0.4) == huge<double>);
}

TEST_CASE("a gap that starts shut counts only when it is closing") {
  CHECK(first_closing<double>({0, -1, 0, 0}, 0) == 0);
  CHECK(first_closing<double>({0, 0, -1, 0}, 0) == 0);
  CHECK(first_closing<double>({0, 0, 0, 0}, 0) == huge<double>);
  CHECK(first_closing<double>({-1e-9, 1, 0, 0}, 0) == huge<double>);
  CHECK(first_closing<double>({0, 1, -4, 0}, 0) == near(0.25, 1e-14));
}

TEST_CASE("a ruler counts the marks passed, whatever it was told of their spacing") {
  const std::vector<double> marks = {-1, 0, 0, 0.1, 2.5, 3, 4};
  for (const double per_spacing : {0.0, 0.3, 1.2, 9.0}) {
    const Ruler<double> ruler = {marks.data(), static_cast<int>(marks.size()), per_spacing};
    for (const double at : {-1e30, -1.0, -1e-300, 0.0, 0.1, 2.4, 3.0, 4.0, 1e30}) {
      CHECK(ruler.passed(at) == std::upper_bound(marks.begin(), marks.end(), at) - marks.begin());
    }
  }
  CHECK(Ruler<double>{}.passed(1) == 0);
}

/// The four cubic B-splines over a cell, at `s` from 0 to 1 across it.
std::array<double, 4> bsplines(double s) {
  const double r = 1 - s;
  return {r * r * r / 6, (4 - 6 * s * s + 3 * s * s * s) / 6, (4 - 6 * r * r + 3 * r * r * r) / 6,
          s * s * s / 6};
}

TEST_CASE("a patch is the B-spline surface of its coefficients, with its derivatives") {
  constexpr double dx = 2, dz = 0.5, u = 0.7, w = -0.1, h = 1e-4;
  std::mt19937 random(2);
  Patch<double> coefficients;
  for (double& c : coefficients.c) c = std::uniform_real_distribution(-1.0, 1.0)(random);
  const auto surface = [&](int across, int down) {
    const auto along_x = bsplines((u + across * h) / dx + 0.5);
    const auto along_z = bsplines((w + down * h) / dz + 0.5);
    double sum = 0;
    for (int i = 0; i < 16; ++i) sum += coefficients.c[i] * along_x[i / 4] * along_z[i % 4];
    return sum;
  };

  Patch<double> patch = coefficients;
  bspline_to_powers(patch, 1 / dx, 1 / dz);
  const Sample<double> got = evaluate(patch, u, w);
  CHECK(got.value == near(surface(0, 0), 1e-14));
  CHECK(got.dx == near((surface(1, 0) - surface(-1, 0)) / (2 * h), 1e-6));
  CHECK(got.dz == near((surface(0, 1) - surface(0, -1)) / (2 * h), 1e-6));
  CHECK(got.dxx == near((surface(1, 0) - 2 * surface(0, 0) + surface(-1, 0)) / (h * h), 1e-6));
  CHECK(got.dzz == near((surface(0, 1) - 2 * surface(0, 0) + surface(0, -1)) / (h * h), 1e-6));
  CHECK(got.dxz ==
        near((surface(1, 1) - surface(1, -1) - surface(-1, 1) + surface(-1, -1)) / (4 * h * h), 1e-6));
}

TEST_CASE("directions are exact at right angles and true between them") {
  constexpr Direction axes[] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
  for (int quarter = -8; quarter <= 8; ++quarter) {
    CHECK(direction_of(90.0 * quarter).x == axes[(quarter + 8) % 4].x);
    CHECK(direction_of(90.0 * quarter).z == axes[(quarter + 8) % 4].z);
  }
  for (int i = -100; i <= 100; ++i) {
    CHECK(direction_of(7.5 * i).x == near(std::sin(7.5 * i * radians_per_degree), 1e-14));
    CHECK(direction_of(7.5 * i).z == near(std::cos(7.5 * i * radians_per_degree), 1e-14));
  }
  CHECK(principal_angle(-180) == 180);
  CHECK(principal_angle(540) == 180);
  CHECK(principal_angle(270) == -90);
}

TEST_CASE("Snell's law holds up to the critical angle, and past it leaves the ray alone") {
  const auto contact = Contact<double>::on({0, std::tan(20 * radians_per_degree), 0, 0, 0});
  const auto meeting_at = [](double incidence) {  // the normal points 20 degrees toward -x
    const Direction direction = direction_of(incidence - 20);
    return Kinematic<double>{0, 0, direction.x / 2, direction.z / 2};
  };
  for (const double incidence : {-29.99, 0.0, 12.0}) {
    Kinematic<double> ray = meeting_at(incidence);
    REQUIRE(refract(ray, contact, 2.0, 4.0, 1.0));
    const double leaving = std::asin(2 * std::sin(incidence * radians_per_degree));
    CHECK(std::atan2(ray.px, ray.pz) == near(leaving - 20 * radians_per_degree, 1e-12));
    CHECK(std::hypot(ray.px, ray.pz) == near(0.25, 1e-14));
  }
  Kinematic<double> ray = meeting_at(30.01);
  CHECK_FALSE(refract(ray, contact, 2.0, 4.0, 1.0));
  CHECK_FALSE(refract(ray, contact, 2.0, 0.0, 1.0));
  CHECK(ray.pz == meeting_at(30.01).pz);
}

/// v = value + gx x + gz z + bend x z
struct Saddle {
  double value, gx, gz, bend;

  Sample<double> at(const Dynamic<double>& p) const {
    return {value + gx * p.x + gz * p.z + bend * p.x * p.z, gx + bend * p.z, gz + bend * p.x, 0, bend, 0};
  }

  Dynamic<double> advance(Dynamic<double> ray, double time) const {
    Step<Dynamic<double>> step;
    for (int i = 0; i < 100; ++i) {
      rk4(
          ray, time / 100, [&](const Dynamic<double>& p) { return p.rate(at(p)); }, step);
      ray = step.at(1);
    }
    return ray;
  }
};

/// Where a ray from the origin is at t = 1, having met a curved interface and left it toward `side`.
Dynamic<double> past_interface(double radians, const Saddle& before, const Saddle& after, double side) {
  const auto interface = [](double x) { return Horner<double>(1, 0.2, -0.15, 0.03, x); };
  const double slowness = 1 / before.value;
  Dynamic<double> ray = {0, 0, std::sin(radians) * slowness, std::cos(radians) * slowness, 0, slowness, 0};
  double time = 0;
  for (int i = 0; i < 8; ++i) {
    const Dynamic<double> rate = ray.rate(before.at(ray));
    const double more = (interface(ray.x).value - ray.z) / (rate.z - interface(ray.x).slope * rate.x);
    ray = before.advance(ray, more);
    time += more;
  }
  REQUIRE(pass(ray, Contact<double>::on(interface(ray.x)), before.at(ray), after.at(ray), side));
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
      const auto across = [&](double x, double z) {
        return (x * ray.pz - z * ray.px) / std::hypot(ray.px, ray.pz) / (2 * h);
      };
      CHECK(ray.q == near(across(right.x - left.x, right.z - left.z), 1e-7));
      CHECK(ray.p == near(across(right.px - left.px, right.pz - left.pz), 1e-7));
    }
  }
}

}  // namespace
}  // namespace raytrace::physics
