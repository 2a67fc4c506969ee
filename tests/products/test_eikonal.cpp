#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "products/eikonal.hpp"
#include "scratch_folder.hpp"
#include "survey/survey.hpp"

using namespace raytrace;
using physics::Wave;

namespace {

constexpr double none = not_a_number<double>;

/// An empty table over a model 8000 m by 2000 m, filled from one shot. Its nodes are off the solver's own.
class Filled {
 public:
  Filled(const std::string& fields, const std::string& shot, Wave wave = Wave::p) {
    log::set_level(log::Level::error);
    const ScratchFolder folder;
    const auto file = folder.write(
        "survey.yaml", "model: {x: [0, 8000], z: [0, 2000], " + fields + "}\nshots: " + shot +
                           "\nphases: [{name: one, wave: " + (wave == Wave::p ? "P" : "S") + "}]\n");
    const survey::Survey loaded = survey::load(file);
    for (int i = 0; i <= 97; ++i) x_.push_back(8000.0 * i / 97);
    for (int i = 0; i <= 43; ++i) z_.push_back(2000.0 * i / 43);
    times_.assign(x_.size() * z_.size(), none);
    products::Eikonal(loaded.model, wave).fill(loaded.shot(0), x_, z_, times_);
  }

  /// Where `exact` is NaN the table must be too; where it is negative, the node is not compared.
  double worst_error(const std::function<double(double, double)>& exact) const {
    double worst = 0;
    for (std::size_t i = 0; i < times_.size(); ++i) {
      const double wanted = exact(x_[i / z_.size()], z_[i % z_.size()]);
      if (std::isnan(wanted) != std::isnan(times_[i])) return huge<double>;
      if (wanted >= 0) worst = std::max(worst, std::abs(times_[i] - wanted));
    }
    return worst;
  }

 private:
  std::vector<double> x_, z_, times_;
};

constexpr double skipped = -1;

double time_in_gradient(double distance, double v1, double v2, double gradient) {
  return std::acosh(1 + square(gradient * distance) / (2 * v1 * v2)) / gradient;
}

/// The earlier of the direct and the head wave, for two points at these heights above a plane refractor.
double above_refractor(double along, double height1, double height2, double slow, double fast) {
  const double direct = std::hypot(along, height1 - height2) / slow;
  const double cosine = std::sqrt(1 - square(slow / fast));
  if (along * cosine < (height1 + height2) * slow / fast) return direct;
  return std::min(direct, along / fast + (height1 + height2) * cosine / slow);
}

}  // namespace

TEST_CASE("fill is exact in a constant medium, wherever the shot lies") {
  for (const auto& [sx, sz] : {std::pair(0.0, 0.0), {3333.3, 777.7}, {8000.0, 1003.0}}) {
    const Filled table("vp: 2000", "{x: " + std::to_string(sx) + ", z: " + std::to_string(sz) + "}");
    CHECK(table.worst_error([&, x0 = sx, z0 = sz](double x, double z) {
      return std::hypot(x - x0, z - z0) / 2000;
    }) < 5e-5);
  }
}

TEST_CASE("fill follows curved rays, and creeps along the bottom edge into the shadow") {
  const Filled table("vp: {value: 1500, gradient: {z: 1.5}}", "{x: 0, z: 0}");
  const auto run_to_bottom = [](double v) { return std::sqrt(4500 * 4500 - v * v) / 1.5; };
  const auto time_to_bottom = [](double v) { return std::acosh(4500 / v) / 1.5; };
  CHECK(table.worst_error([&](double x, double z) {
    const double v = 1500 + 1.5 * z, creep = x - run_to_bottom(1500) - run_to_bottom(v);
    return creep < 0 ? time_in_gradient(std::hypot(x, z), 1500, v, 1.5)
                     : time_to_bottom(1500) + creep / 4500 + time_to_bottom(v);
  }) < 3e-4);
}

TEST_CASE("fill finds the head wave of a flat or dipping refractor, however near the shot") {
  for (const double slope : {0.0, 0.11}) {
    for (const double depth : {3.0, 500.0, 611.0}) {
      const std::string top =
          "{x: [0, 8000], z: [" + std::to_string(depth) + ", " + std::to_string(depth + 8000 * slope) + "]}";
      const Filled table("layers: [{name: a, vp: 1500}, {name: b, vp: 4000, top: " + top + "}]",
                         "{x: 7, z: 0}");
      const double norm = std::hypot(1, slope);
      CAPTURE(top);
      CHECK(table.worst_error([&](double x, double z) {
        const double height = (depth + slope * x - z) / norm, along = std::abs(x - 7 + slope * z) / norm;
        return height < 0 ? skipped : above_refractor(along, (depth + slope * 7) / norm, height, 1500, 4000);
      }) < 1.5e-3);
    }
  }
}

TEST_CASE("a fast layer far thinner than a cell carries a head wave") {
  const Filled table(
      "layers: [{name: a, vp: 2000}, {name: b, top: 403, vp: 5000}, {name: c, top: 403.5, vp: 2000}]",
      "{x: 0, z: 0}");
  CHECK(table.worst_error([](double x, double z) {
    return z > 403 ? skipped : above_refractor(x, 403, 403 - z, 2000, 5000);
  }) < 1.5e-3);
}

TEST_CASE("fill goes under a valley and leaves the air empty") {
  const Filled table(
      "layers: [{name: a, vp: 2000, top: {x: [0, 3000, 4000, 8000], z: [10, 1200, 10, 10], shape: linear}}]",
      "{x: 0, z: surface}");
  CHECK(table.worst_error([](double x, double z) {
    const double slope = 1190.0 / 3000,
                 surface = x < 3000 ? 10 + slope * x : std::max(10.0, 1200 - 1.19 * (x - 3000));
    if (z < surface) return none;
    return (z - 10 >= slope * x ? std::hypot(x, z - 10)
                                : std::hypot(3000, 1190) + std::hypot(x - 3000, z - 1200)) /
           2000;
  }) < 5e-3);
}

TEST_CASE("S waves do not enter or cross a fluid") {
  const std::string layers =
      "layers: [{name: a, vp: 2000, vs: 1000}, {name: b, top: 700, vp: 1500, vs: 0}, {name: c, top: 701, vp: "
      "3000}]";
  CHECK(Filled(layers, "{x: 100, z: 50}", Wave::s).worst_error([](double x, double z) {
    return z < 700 ? std::hypot(x - 100, z - 50) / 1000 : none;
  }) < 5e-4);
  CHECK(Filled(layers, "{x: 100, z: 700.5}", Wave::s).worst_error([](double, double) { return none; }) == 0);
}

TEST_CASE("fill keeps the times it is given, and leaves nodes outside the model empty") {
  const ScratchFolder folder;
  const survey::Survey loaded = survey::load(
      folder.write("survey.yaml", "model: {x: [0, 100], z: [0, 100], vp: 1000}\nshots: {x: 0, z: 0}\n"));
  const std::vector<double> x = {-1, 0, 100, 101}, z = {0};
  std::vector<double> times = {none, 7, none, none};
  products::Eikonal(loaded.model, Wave::p).fill(loaded.shot(0), x, z, times);
  CHECK(std::isnan(times[0]));
  CHECK(times[1] == 7);
  CHECK(times[2] == doctest::Approx(0.1));
  CHECK(std::isnan(times[3]));
}
