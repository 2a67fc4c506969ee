#include <doctest/doctest.h>

#include <functional>
#include <random>

#include "base/error.hpp"
#include "model/fields.hpp"
#include "model/nodes.hpp"
#include "model/smoothing.hpp"
#include "model/spline.hpp"
#include "tolerances.hpp"

namespace raytrace::model {
namespace {

using Function = std::function<double(double x, double z)>;

constexpr double rough_fit = 1e-9;       ///< m/s: the rounding of a fit to rough values of some thousands
constexpr double plane_fit = 1e-10;      ///< m/s: the same for a plane
constexpr double gaussian_error = 1e-5;  ///< a share: the recursive filter is a Gaussian to 6e-6 of its peak

Grid sampled(const Axis& x, const Axis& z, const Function& function) {
  Grid grid(x, z, false);
  for (std::int64_t ix = 0; ix < x.count; ++ix) {
    for (std::int64_t iz = 0; iz < z.count; ++iz) grid.set(ix, iz, function(x.at(ix), z.at(iz)));
  }
  return grid;
}

Grid noise(const Axis& x, const Axis& z) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> speed(1500, 5000);
  return sampled(x, z, [&](double, double) { return speed(random); });
}

Field fitted(Grid grid, Interpolation interpolation) {
  fit_spline(grid, interpolation, {.threads = 2});
  return spline_field(std::move(grid));
}

/// The largest difference from a function at nodes `parts` times as dense as the field's.
double misfit(const Field& field, const Function& function, int parts) {
  const Axis& x = field.grid->x;
  const Axis& z = field.grid->z;
  double largest = 0;
  for (int i = 0; i <= parts * (x.count - 1); ++i) {
    for (int k = 0; k <= parts * (z.count - 1); ++k) {
      const double at_x = x.origin + i * x.spacing / parts;
      const double at_z = z.origin + k * z.spacing / parts;
      largest = std::max(largest, std::abs(sample(field, at_x, at_z).value - function(at_x, at_z)));
    }
  }
  return largest;
}

/// The definition: a sampled Gaussian, cut far out, with the edge values continuing.
double convolved(const Function& node, const Grid& grid, double sigma, std::int64_t ix, std::int64_t iz) {
  const auto weights = [&](const Axis& axis, std::int64_t centre) {
    std::vector<double> weight(axis.count);
    const int reach = static_cast<int>(8 * sigma / axis.spacing) + 1;
    double total = 0;
    for (int i = -reach; i <= reach; ++i) total += std::exp(-square(i * axis.spacing / sigma) / 2);
    for (int i = -reach; i <= reach; ++i) {
      weight[std::clamp<std::int64_t>(centre + i, 0, axis.count - 1)] +=
          std::exp(-square(i * axis.spacing / sigma) / 2) / total;
    }
    return weight;
  };
  const std::vector<double> across = weights(grid.x, ix);
  const std::vector<double> down = weights(grid.z, iz);
  double sum = 0;
  for (int i = 0; i < grid.x.count; ++i) {
    for (int k = 0; k < grid.z.count; ++k) sum += across[i] * down[k] * node(i, k);
  }
  return sum;
}

TEST_CASE("the not-a-knot spline gives back a polynomial of the degree that its nodes fix") {
  for (const int columns : {2, 3, 4, 5, 6, 41}) {
    for (const int rows : {2, 3, 4, 5, 11}) {
      CAPTURE(columns);
      CAPTURE(rows);
      const auto along = [](double u, int nodes) {
        return 2 + u + (nodes > 2 ? -0.7 * u * u : 0) + (nodes > 3 ? 0.4 * u * u * u : 0);
      };
      const Function polynomial = [&](double x, double z) { return along(x, columns) * along(z, rows); };
      const Grid grid = sampled({columns, -0.5, 0.05}, {rows, 0.25, 0.2}, polynomial);
      CHECK(misfit(fitted(grid, Interpolation::spline), polynomial, 3) < fit_rounding);
    }
  }
}

TEST_CASE("the spline passes through rough nodes") {
  const Grid grid = noise({45, 0, 1}, {37, 0, 1});
  const Function node = [&](double x, double z) { return grid.at(std::lround(x), std::lround(z)); };
  CHECK(misfit(fitted(grid, Interpolation::spline), node, 1) < rough_fit);
}

TEST_CASE("the B-spline gives back a linear field and never overshoots") {
  const Function plane = [](double x, double z) { return 2000 + 0.25 * x + 0.5 * z; };
  CHECK(misfit(fitted(sampled({9, 0, 40}, {2, 0, 25}, plane), Interpolation::bspline), plane, 4) < plane_fit);

  constexpr double rock = 6000, air = 340;
  const Grid step = sampled({9, 0, 1}, {9, 0, 1}, [=](double x, double z) { return x + z < 1 ? rock : air; });
  const Function middle = [=](double, double) { return (rock + air) / 2; };
  CHECK(misfit(fitted(step, Interpolation::bspline), middle, 5) <= (rock - air) / 2 + rough_fit);
}

TEST_CASE("smoothing is convolution with a Gaussian, from far under a cell to far past the grid") {
  const Grid rough = noise({30, 0, 10}, {19, 0, 4});
  for (const double sigma : {0.01, 2.0, 5.0, 13.0, 100.0, 5000.0}) {
    CAPTURE(sigma);
    Grid values = rough;
    Grid slownesses = rough;
    smooth(values, sigma, Smoothed::values, {.threads = 2});
    smooth(slownesses, sigma, Smoothed::reciprocals, {.threads = 2});
    const Function node = [&](double i, double k) { return rough.at(std::lround(i), std::lround(k)); };
    const Function slowness = [&](double i, double k) { return 1 / node(i, k); };
    for (const auto& [ix, iz] : {std::pair(0, 0), {29, 18}, {14, 9}, {1, 17}, {29, 3}}) {
      CHECK(std::abs(values.at(ix, iz) / convolved(node, rough, sigma, ix, iz) - 1) < gaussian_error);
      CHECK(std::abs(slownesses.at(ix, iz) * convolved(slowness, rough, sigma, ix, iz) - 1) < gaussian_error);
    }
  }
}

TEST_CASE("threads do not change a bit of a smoothed spline") {
  const auto coefficients = [](int threads) {
    Grid grid = noise({701, 0, 5}, {503, 0, 5});
    smooth(grid, 30, Smoothed::reciprocals, {.threads = threads});
    fit_spline(grid, Interpolation::spline, {.threads = threads});
    return std::get<std::vector<double>>(grid.values);
  };
  CHECK((coefficients(1) == coefficients(3)));
}

TEST_CASE("smoothing and fitting give way to a stop") {
  Context context;
  context.stop.make();
  Grid grid = noise({20, 0, 5}, {20, 0, 5});
  CHECK_THROWS_AS(smooth(grid, 30, Smoothed::values, context), Interrupted);
  CHECK_THROWS_AS(fit_spline(grid, Interpolation::spline, context), Interrupted);
}

TEST_CASE("a large grid is fitted where it lies, in float32") {
  Grid grid({2100, 0, 1}, {2000, 0, 1}, false);
  auto& values = std::get<std::vector<float>>(grid.values);
  std::fill(values.begin(), values.end(), 3000.0F);
  const void* data = values.data();
  crop(grid, {10, 2000}, {5, 1900});
  smooth(grid, 50, Smoothed::reciprocals, {.threads = 2});
  const Field field = fitted(std::move(grid), Interpolation::spline);
  CHECK(field.view.data == data);
  CHECK(field.view.storage == physics::Storage::bspline32);
  CHECK(sample(field, 1999.5, 5.5).value == doctest::Approx(3000).epsilon(float_rounding));
}

TEST_CASE("cropping keeps the nodes where they were") {
  const Function code = [](double x, double z) { return 100 * x + z; };
  Grid grid = sampled({12, 1, 1}, {9, 2, 1}, code);
  crop(grid, {3, 8}, {2, 5});
  REQUIRE(grid.x.count == 6);
  REQUIRE(grid.z.count == 4);
  CHECK(grid.at(0, 0) == code(4, 4));
  CHECK(grid.at(5, 3) == code(9, 7));
  CHECK(grid.z.last() == 7);
}

TEST_CASE("a bad node takes the nearest good value") {
  Grid grid = sampled({3, 0, 1}, {6, 0, 1}, [](double x, double z) {
    return x == 2 ? -999.25 : z == 0 ? 0 : z == 2 || z == 3 ? std::nan("") : 10 * (x + 1) + z;
  });
  REQUIRE(replace_unusable(grid, usable_values));
  CHECK(grid.at(0, 0) == 11);
  CHECK(grid.at(0, 2) == 11);
  CHECK(grid.at(0, 3) == 14);
  CHECK(grid.at(2, 5) == 25);
  Grid zeros({2, 0, 1}, {2, 0, 1}, false);
  CHECK_FALSE(replace_unusable(zeros, usable_values));
}

TEST_CASE("a grid past the limits is refused") {
  CHECK_THROWS_AS(Grid({Grid::max_nodes_along + 1, 0, 1}, {2, 0, 1}, false), InputError);
  CHECK_THROWS_AS(Grid({900'000, 0, 1}, {900'000, 0, 1}, false), InputError);
  CHECK_THROWS_AS(Grid({0, 0, 1}, {5, 0, 1}, false), InputError);
}

}  // namespace
}  // namespace raytrace::model
