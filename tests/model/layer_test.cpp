#include <doctest/doctest.h>

#include <random>

#include "base/error.hpp"
#include "model/bounds.hpp"
#include "model/fields.hpp"
#include "model/scales.hpp"
#include "model/spline.hpp"
#include "model/top.hpp"
#include "tolerances.hpp"

namespace raytrace::model {
namespace {

using doctest::Approx;

constexpr double depth_rounding = 1e-9;  ///< m: the rounding of a cubic at depths of some hundreds
constexpr double crossing_error = 1e-8;  ///< m: the same where pieces are cut at the crossings of two tops
constexpr double sampled_gap = 0.01;     ///< m: how far samples 0.25 m apart may pass over the least gap
constexpr double dip_radius = 0.004;     ///< the bowl is below 0 only within sqrt(1e-5) of its centre
/// A share: scales are measured at points, which miss the sinusoid's extremes.
constexpr double sampled_scale = 1e-3;

Model model_of(double width, double height, const std::vector<Top>& tops,
               const Field& vp = constant_field(1)) {
  Model model = {.width = width, .height = height};
  for (const Top& top : tops) model.layers.push_back({top, {{width, vp}}});
  return model;
}

Top random_top(std::mt19937& random, Shape shape) {
  std::uniform_real_distribution<double> share(0, 1);
  std::vector<double> x = {-20};
  std::vector<double> z = {500};
  while (x.back() < 1000) {
    x.push_back(x.back() + 30 + 200 * share(random));
    z.push_back(400 + 200 * share(random));
  }
  return top_through(x, z, shape, 1000);
}

TEST_CASE("a spline top is a line through two nodes, a parabola through three, and any cubic beyond") {
  const std::vector<double> all = {-100, 1000, 130, 400, 450, 800};
  for (int count = 2; count <= std::ssize(all); ++count) {
    CAPTURE(count);
    const CurvePiece curve = {0, 1000, 300, 0.2, count > 2 ? -4e-4 : 0, count > 3 ? 3e-7 : 0};
    std::vector<double> x(all.begin(), all.begin() + count);
    std::sort(x.begin(), x.end());
    std::vector<double> z;
    for (const double at : x) z.push_back(value_at(curve, at));
    const Top top = top_through(x, z, Shape::spline, 1000);
    for (int at = 0; at <= 1000; at += 50)
      CHECK(depth_at(top, at) == Approx(value_at(curve, at)).epsilon(fit_rounding));
    CHECK(top.kink == 0);
  }
}

TEST_CASE("collinear pieces merge, and the pieces cover the width exactly") {
  const Top top =
      top_through({-50, 100, 200, 400, 1000 - 1e-9, 2000}, {5, 20, 30, 50, 20, 0}, Shape::linear, 1000);
  REQUIRE(top.pieces.size() == 2);
  CHECK(top.pieces[0].left == 0);
  CHECK(top.pieces[0].right == top.pieces[1].left);
  CHECK(top.pieces[1].right == 1000);
  CHECK(top.steepest == Approx(0.1));
  CHECK(top.kink == Approx(0.075));
  CHECK(top.bend == 0);
}

TEST_CASE("a top stays as near its chords as bend and kink promise") {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> share(0, 1);
  for (int trial = 0; trial < 40; ++trial) {
    const Top top = deeper_of(random_top(random, Shape::spline),
                              trial % 2 == 0 ? flat_top(0, 1000) : random_top(random, Shape::linear));
    double excess = 0;
    for (int chord = 0; chord < 200; ++chord) {
      const double run = 300 * share(random);
      const double left = (1000 - run) * share(random);
      const double along = share(random);
      const double line = std::lerp(depth_at(top, left), depth_at(top, left + run), along);
      excess = std::max(
          excess, std::abs(depth_at(top, left + along * run) - line) - (top.bend * run + top.kink) * run);
    }
    CHECK(excess < depth_rounding);
  }
}

TEST_CASE("the least gap and the deeper of two tops agree with a fine sampling") {
  std::mt19937 random(3);
  for (int trial = 0; trial < 20; ++trial) {
    const Top a = random_top(random, Shape::spline);
    const Top b = random_top(random, Shape::spline);
    const Top deeper = deeper_of(a, b);
    double least = 1e9;
    double error = 0;
    for (int i = 0; i <= 4000; ++i) {
      const double x = i / 4.0;
      least = std::min(least, depth_at(b, x) - depth_at(a, x));
      error = std::max(error, std::abs(depth_at(deeper, x) - std::max(depth_at(a, x), depth_at(b, x))));
    }
    CHECK(least_thickness(a, b).size <= least + depth_rounding);
    CHECK(least_thickness(a, b).size > least - sampled_gap);
    CHECK(error < crossing_error);
  }
}

TEST_CASE("a piece's crossings and turning points are found to rounding, far from the origin") {
  // (u - 1000)(u - 2000)(u - 6000) / 1e9 + 7, which turns at u = 3000 -+ sqrt(7e6 / 3).
  const CurvePiece cubic = {50'000, 58'000, -5, 20e-3, -9e-6, 1e-9};
  const auto near = [](double x) { return Approx(x).epsilon(formula_rounding); };
  const std::vector<double> found = crossings(cubic, 7);
  REQUIRE(found.size() == 3);
  CHECK(found[0] == near(51'000));
  CHECK(found[1] == near(52'000));
  CHECK(found[2] == near(56'000));
  CHECK(crossings(cubic, -6).size() == 2);
  CHECK(crossings(cubic, 1000).empty());
  const std::vector<double> turns = turning_points(cubic);
  REQUIRE(turns.size() == 4);
  CHECK(turns[1] == near(53'000 - std::sqrt(7e6 / 3)));
  CHECK(turns[2] == near(53'000 + std::sqrt(7e6 / 3)));
}

TEST_CASE("a point on an interface is in the first layer below that has thickness") {
  const Top pinching = top_through({0, 500, 1000}, {200, 200, 1400}, Shape::linear, 1000);
  const Model model =
      model_of(1000, 800, {flat_top(0, 1000), flat_top(200, 1000), pinching, flat_top(1400, 1000)});
  CHECK(model.layer_at({100, 0}) == 0);
  CHECK(model.layer_at({100, 199.999}) == 0);
  CHECK(model.layer_at({100, 200}) == 2);
  CHECK(model.layer_at({600, 200}) == 1);
  CHECK(model.layer_at({750, 800}) == 1);
  CHECK(model.layer_at({100, 800}) == 2);

  CHECK(Region(model, 1).x().low == 500);
  CHECK(Region(model, 1).z().high == Approx(800));
  CHECK(Region(model, 2).x().high == Approx(750));
  CHECK(Region(model, 2).depths_over({900, 950}).empty());
  CHECK(Region(model, 3).empty());
}

TEST_CASE("a linear field's least value is found on a curved bottom, between its nodes") {
  const Top bowl = top_through({0, 100, 1000}, {100, 190, 100}, Shape::spline, 1000);  // 350 deep at x = 500
  const Model model = model_of(1000, 800, {flat_top(0, 1000), bowl}, sloping_field({0, 1000, 1000}, -2, 0));
  const Spot spot = lowest(model, 0, &Block::vp);
  CHECK(spot.x == Approx(500));
  CHECK(spot.value == Approx(300));
}

TEST_CASE("a dip is found however narrow, and only inside the layer") {
  // (x - 3.3)^2 + (z - 4.6)^2 + floor, which the spline holds exactly.
  const auto bowl = [](double floor) {
    Grid grid({9, 0, 1}, {9, 0, 1}, false);
    for (int ix = 0; ix < 9; ++ix) {
      for (int iz = 0; iz < 9; ++iz) grid.set(ix, iz, square(ix - 3.3) + square(iz - 4.6) + floor);
    }
    fit_spline(grid, Interpolation::spline, {.threads = 2});
    return spline_field(std::move(grid));
  };
  const Model model = model_of(8, 8, {flat_top(0, 8), flat_top(4.5, 8)});
  CHECK_FALSE(find_dip(bowl(1e-5), Region(model, 1)));
  CHECK_FALSE(find_dip(bowl(-1e-3), Region(model, 0)));
  const std::optional<Spot> dip = find_dip(bowl(-1e-5), Region(model, 1));
  REQUIRE(dip);
  CHECK(std::hypot(dip->x - 3.3, dip->z - 4.6) < dip_radius);

  StopRequest stop;
  stop.make();
  CHECK_THROWS_AS(find_dip(bowl(1e-5), Region(model, 1), stop), Interrupted);
}

TEST_CASE("the scales of a sinusoid") {
  Grid grid({3, 0, 500}, {201, 0, 5}, false);
  for (int i = 0; i < 603; ++i) grid.set(i / 201, i % 201, 3000 + 1000 * std::sin(5 * (i % 201) / 100.0));
  fit_spline(grid, Interpolation::spline, {.threads = 2});
  const Field half = scaled_field(spline_field(std::move(grid)), 0.5);
  const Scales scales =
      measure(model_of(1000, 1000, {flat_top(0, 1000)}, half), physics::Wave::p, {.threads = 2});
  CHECK(scales.slowest == Approx(1000).epsilon(sampled_scale));
  CHECK(scales.fastest == Approx(2000).epsilon(sampled_scale));
  CHECK(scales.steepest == Approx(5).epsilon(sampled_scale));
  CHECK(scales.finest == Approx(100 * std::sqrt(2)).epsilon(sampled_scale));
}

}  // namespace
}  // namespace raytrace::model
