#include <doctest/doctest.h>

#include <functional>
#include <random>

#include "model/bounds.hpp"
#include "model/map_frame.hpp"
#include "model/nodes.hpp"
#include "model/smoothing.hpp"
#include "model/spline.hpp"
#include "model/volumes.hpp"
#include "tolerances.hpp"

namespace raytrace::model {
namespace {

using Point = Vec<double, 3>;

constexpr double cubic_fit = 1e-11;       ///< the rounding of a fit along three axes, to values of some tens
constexpr double hung_fit = 1e-10;        ///< m/s: the same for values of some hundreds
constexpr double bound_rounding = 1e-12;  ///< m: the rounding of a depth of some tens
constexpr double bound_slack = 0.02;      ///< m: the bounds' slack, and what the samples miss of the extremes
/// A share: the recursive filter errs by 6e-6 of its peak along each axis.
constexpr double gaussian_error_3d = 1e-4;
constexpr double damping_error = 2e-5;  ///< m: that error along two axes, on a wave of 1 m
constexpr double dip_radius_3d = 0.4;   ///< m: the bowl is below 0 only within sqrt(0.1) of its centre

Grid volume_of(const Axis& x, const Axis& y, const Axis& z, const std::function<double(Point)>& value) {
  Grid grid(x, y, z, true);
  for (std::int64_t i = 0; i < x.count; ++i) {
    for (std::int64_t j = 0; j < y.count; ++j) {
      for (std::int64_t k = 0; k < z.count; ++k) grid.set(i, j, k, value({x.at(i), y.at(j), z.at(k)}));
    }
  }
  return grid;
}

Grid depths_on(const Axis& x, const Axis& y, const std::function<double(double, double)>& depth) {
  Grid grid(x, y, true);
  for (std::int64_t i = 0; i < x.count; ++i) {
    for (std::int64_t j = 0; j < y.count; ++j) grid.set(i, j, depth(x.at(i), y.at(j)));
  }
  return grid;
}

/// 100 by 80 by 60, with one layer that has no fields.
Model block() {
  Model model = {.width = 100, .breadth = 80, .height = 60};
  model.layers3d.push_back({plane_surface(0, {0, 0}, map_of(model))});
  return model;
}

Surface surface_of(const std::function<double(double, double)>& depth, double spacing = 10) {
  const auto count = [&](double length) { return static_cast<std::int64_t>(length / spacing) + 4; };
  Grid grid = depths_on({count(100), -spacing, spacing}, {count(80), -spacing, spacing}, depth);
  fit_spline(grid, Interpolation::spline, {});
  return spline_surface(std::move(grid), map_of(block()), block().rounding());
}

TEST_CASE("a volume's spline gives back a tricubic, cropped or not") {
  const auto cubic = [](Point p) {
    return 5 + p.x * p.y * p.y - p.z * p.z * p.z * p.x + p.y * p.y * p.y * p.z;
  };
  Grid grid = volume_of({9, -1, 0.5}, {11, 0, 0.25}, {7, 1, 0.3}, cubic);
  SUBCASE("whole") {}
  SUBCASE("cropped") { crop(grid, {1, 7}, {1, 5}, {2, 9}); }
  fit_spline(grid, Interpolation::spline, {.threads = 3});
  CHECK(spline_at_node(grid, 1, 2, 3) == doctest::Approx(cubic({grid.x.at(1), grid.y.at(2), grid.z.at(3)})));
  const Volume volume = spline_volume(std::move(grid));
  for (const Point point : {Point{0.13, 0.77, 1.41}, Point{-0.5, 2.2, 2.5}, Point{2.4, 0.5, 1.9}})
    CHECK(std::abs(volume.at(point) - cubic(point)) < cubic_fit);
}

TEST_CASE("smoothing a spike gives the Gaussian of three dimensions") {
  constexpr double sigma = 4;
  Grid grid = volume_of({41, -20, 1}, {27, -26, 2}, {33, -24, 1.5},
                        [](Point p) { return norm(p) == 0 ? 1 / 3.0 : 0; });
  smooth(grid, sigma, Smoothed::values, {.threads = 2});
  const double peak = std::pow(2 * pi * sigma * sigma, -1.5);
  CHECK(grid.at(20, 13, 16) == doctest::Approx(peak).scale(0).epsilon(gaussian_error_3d));
  CHECK(grid.at(23, 15, 18) ==
        doctest::Approx(peak * std::exp(-(9 + 16 + 9) / 32.0)).scale(0).epsilon(gaussian_error_3d));
}

TEST_CASE("bad nodes of a volume take the nearest good value down, then along y, then along x") {
  Grid grid = volume_of({3, 0, 1}, {3, 0, 1}, {3, 0, 1},
                        [](Point p) { return p.x == 1 && p.y > 0 && p.z > 0 ? 10 * p.y + p.z : 0; });
  REQUIRE(replace_unusable(grid, usable_values));
  CHECK(grid.at(0, 0, 0) == 11);
  CHECK(grid.at(2, 2, 0) == 21);
  CHECK(grid.at(2, 0, 2) == 12);
}

TEST_CASE("a linear volume has no gradient along a level axis, to the last bit") {
  const Sample<double, 3> s =
      physics::sample(linear_volume(block(), 1500.1, {0.1, 0, 0.7}).view, {33.3, 71.7, 12.9});
  CHECK(s.value == doctest::Approx(1500.1 + 3.33 + 0.7 * 12.9).epsilon(formula_rounding));
  CHECK(s.gradient.y == 0);
}

TEST_CASE("a gradient below a surface follows it") {
  const Surface top =
      surface_of([](double x, double y) { return 20 + 5 * std::sin(x / 20) * std::cos(y / 15); });
  const Volume volume = volume_below(block(), top, 100, {0.1, -0.2, 2});
  for (const Point p : {Point{13, 27, 30}, Point{99, 1, 55}})
    CHECK(std::abs(volume.at(p) - (100 + 0.1 * p.x - 0.2 * p.y + 2 * (p.z - top.at(p.x, p.y)))) < hung_fit);
}

TEST_CASE("a rough surface's bounds hold, and are tight") {
  std::mt19937 random(3);
  const Surface surface =
      surface_of([&](double, double) { return std::uniform_real_distribution(20.0, 30.0)(random); }, 13);
  Range depths;
  double steepest = 0;
  for (int i = 0; i <= 250; ++i) {
    for (int j = 0; j <= 200; ++j) {
      const Sample<double, 2> s = surface.sample(0.4 * i, 0.4 * j);
      depths.take(s.value);
      steepest = std::max(steepest, norm(s.gradient));
    }
  }
  CHECK(depths.low >= surface.shallowest - bound_rounding);
  CHECK(depths.high <= surface.deepest + bound_rounding);
  CHECK(surface.deepest - surface.shallowest < depths.length() + bound_slack);
  CHECK(steepest <= surface.steepest);
  CHECK(steepest > surface.steepest / 3);
}

TEST_CASE("nodes on a plane become one, and a bowl has its curvature") {
  const Surface level = surface_of([](double, double) { return 0.3; });
  CHECK(level.shallowest == level.deepest);
  CHECK(level.steepest == 0);
  const Surface plane = surface_of([](double x, double y) { return 10 + 0.3 * x - 0.4 * y; });
  CHECK(plane.depth.grid == nullptr);
  CHECK(plane.steepest == doctest::Approx(0.5));
  CHECK(plane.shallowest == doctest::Approx(-22));
  CHECK(surface_of([](double x, double y) { return x * x / 400 + y * y / 100; }).bend ==
        doctest::Approx(0.02));
}

TEST_CASE("smoothing keeps a surface's plane, and damps a wave as a Gaussian does") {
  const auto plane = [](double x, double y) { return 7 + 0.3 * x - 0.1 * y; };
  const auto wave = [](double x, double y) { return std::sin(pi * x / 50) * std::sin(pi * y / 80); };
  for (const double sigma : {9.0, 5000.0}) {
    Grid grid =
        depths_on({51, 0, 2}, {21, 0, 4}, [&](double x, double y) { return plane(x, y) + wave(x, y); });
    smooth_depths(grid, sigma, {});
    const double damping = std::exp(-square(sigma) * (square(pi / 50) + square(pi / 80)) / 2);
    for (const int i : {0, 1, 12, 49})
      CHECK(std::abs(grid.at(i, 3) - plane(2 * i, 12) - damping * wave(2 * i, 12)) < damping_error);
  }
}

TEST_CASE("tops that touch bound the same layer, and only those whose nodes cross are crossing") {
  Model model = block();
  const auto wedge = [](double x, double y) { return std::max(20.0, 0.3 * x + 0.2 * y); };
  for (const Surface& top :
       {plane_surface(20, {0, 0}, map_of(model)), surface_of(wedge), surface_of(wedge, 7),
        surface_of([&](double x, double y) { return wedge(x, y) + 3; })}) {
    CHECK(!find_crossing(model, model.layers3d.back().top, top));
    model.layers3d.push_back({top});
    model.layers3d.back().first_bounding_top = first_bounding_top_of(model, model.layer_count() - 1);
  }
  CHECK(model.layers3d[1].first_bounding_top == 1);
  CHECK(model.layers3d[3].first_bounding_top == 1);
  CHECK(model.layers3d[4].first_bounding_top == 4);
  const auto crossing =
      find_crossing(model, model.layers3d[1].top,
                    surface_of([](double x, double y) { return x == 30 && y == 50 ? 18 : 25; }));
  REQUIRE(crossing);
  CHECK(crossing->x == 30);
  CHECK(crossing->y == 50);
  CHECK(crossing->value == doctest::Approx(2));
}

TEST_CASE("a dip between a volume's nodes is found only if it is in the layer") {
  const auto bowl = [](double least) {
    Grid grid = volume_of({11, 0, 10}, {9, 0, 10}, {7, 0, 10}, [&](Point p) {
      return least + squared_norm(p - Point{43, 26, 35});
    });
    fit_spline(grid, Interpolation::spline, {});
    return spline_volume(std::move(grid));
  };
  Model model = block();
  model.layers3d.push_back({plane_surface(25, {0.1, 0}, map_of(model)), 1});
  const std::optional<Spot> dip = find_dip(bowl(-0.1), Region3d(model, 1));
  REQUIRE(dip);
  CHECK(norm(Point{dip->x, dip->y, dip->z} - Point{43, 26, 35}) < dip_radius_3d);
  CHECK(!find_dip(bowl(0.1), Region3d(model, 1)));
  CHECK(!find_dip(bowl(-0.1), Region3d(model, 0)));
}

TEST_CASE("depths on a map are resampled in a turned and mirrored frame") {
  const auto bowl = [](double east, double north) { return square(east - 500) / 90 + east * north / 7000; };
  const Grid on_map = depths_on({21, 400, 10}, {31, 800, 10}, bowl);
  const Grid depths =
      depths_from_map(on_map, {0.6, 0.8, 450, 0.8, -0.6, 900}, {{0, 100}, {0, 150}}, usable_values, 1, {});
  CHECK(depths.at(3, 5) == doctest::Approx(bowl(450 + 18 + 40, 900 + 24 - 30)));
  CHECK(std::isnan(depths.at(10, 15)));
}

}  // namespace
}  // namespace raytrace::model
