#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "math/patch.hpp"
#include "math/ruler.hpp"
#include "near.hpp"
#include "tolerances.hpp"

namespace raytrace {
namespace {

constexpr int root_roundings = 200;  ///< epsilons: roots as close as 0.1 magnify the rounding of their cubic
constexpr double double_root = 1e-10;  ///< at a near-double root the slope is 2e-5, which magnifies rounding
constexpr double difference_error = 1e-6;  ///< of differences over h = 1e-4: their rounding, over h squared

TEST_CASE("a vector is made from all its components, and depth is its last") {
  static_assert(!std::is_constructible_v<Vec<double, 3>, double, double>);
  static_assert(!std::is_constructible_v<Vec<double, 2>, double>);
  const Vec<double, 3> v = {2, -3, 6};
  CHECK((v[0] == v.x && v[1] == v.y && v[2] == v.z));
  CHECK(Vec<double, 2>(1, 5)[1] == 5);
  CHECK(norm(v) == 7);
  CHECK(taxicab_norm(v) == 11);
  CHECK(dot(v, 2 * v - v / 2) == 1.5 * 49);
  CHECK(norm(normalised(v)) == near(1, last_places));
  CHECK(cross(Vec<double, 2>(3, 4), {0, 1}) == 3);  // the normal of a ray that goes down is +x
}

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
    CHECK(first_closing(with_roots<T>(-9, a, b, c), T(0)) == near(a, root_roundings * epsilon<T>));
    const T second = first_closing(with_roots<T>(9, -a, b, c), T(0));
    CHECK(second == near(b < 1 ? b : huge<T>, root_roundings * epsilon<T>));
  }
}

TEST_CASE("a dip between the ends closes a gap unless it stays within the slack") {
  const Cubic<double> dip = {0.25 - 1e-10, -1, 1, 0};  // (u - 1/2)^2 - 1e-10
  CHECK(first_closing(dip, 1e-11) == near(0.5 - 1e-5, double_root));
  CHECK(first_closing(dip, 1e-9) == huge<double>);
  CHECK(first_closing(dip, 0.0, 0.6) == huge<double>);
  CHECK(first_closing(dip, 0.0, 0.0, 0.4) == huge<double>);
}

TEST_CASE("a gap that starts shut counts only when it is closing") {
  CHECK(first_closing<double>({0, -1, 0, 0}, 0) == 0);
  CHECK(first_closing<double>({0, 0, -1, 0}, 0) == 0);
  CHECK(first_closing<double>({0, 0, 0, 0}, 0) == huge<double>);
  CHECK(first_closing<double>({-1e-9, 1, 0, 0}, 0) == huge<double>);
  CHECK(first_closing<double>({0, 1, -4, 0}, 0) == near(0.25, formula_rounding));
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
  bspline_to_powers(patch, {1 / dx, 1 / dz});
  const Sample<double, 2> got = evaluate(patch, {u, w});
  CHECK(got.value == near(surface(0, 0), formula_rounding));
  CHECK(got.gradient.x == near((surface(1, 0) - surface(-1, 0)) / (2 * h), difference_error));
  CHECK(got.gradient.z == near((surface(0, 1) - surface(0, -1)) / (2 * h), difference_error));
  CHECK(got.hessian.xx ==
        near((surface(1, 0) - 2 * surface(0, 0) + surface(-1, 0)) / (h * h), difference_error));
  CHECK(got.hessian.zz ==
        near((surface(0, 1) - 2 * surface(0, 0) + surface(0, -1)) / (h * h), difference_error));
  CHECK(got.hessian.xz ==
        near((surface(1, 1) - surface(1, -1) - surface(-1, 1) + surface(-1, -1)) / (4 * h * h),
             difference_error));
}

}  // namespace
}  // namespace raytrace
