#include <doctest/doctest.h>

#include "input/desk.hpp"
#include "model/fields.hpp"
#include "tolerances.hpp"

namespace raytrace::input {
namespace {

using doctest::Approx;
using physics::Wave;

/// A share of the velocity, once the earth is flattened and that is undone.
constexpr double flattening_error = 1e-9;

/// The true velocity at a point of the survey.
double speed(const survey::Survey& survey, double x, double z, Wave wave = Wave::p) {
  const model::Model& model = survey.model;
  x = model.frame.model_x(x);
  z = model.frame.model_z(z);
  return model.velocity(wave, model.layer_at({x, z}), {x, z}) * model.frame.shrink(z);
}

std::vector<double> column_of(const model::Picture& picture, std::int64_t ix) {
  std::vector<double> values(picture.z().count);
  picture.read_column(ix, values);
  return values;
}

double bumpy(double x, double z) { return 2500 + 500 * std::sin(x / 17) * std::cos(z / 13); }

TEST_CASE_FIXTURE(Desk, "a linear field is in the survey's coordinates") {
  const survey::Survey survey = open(
      "model: {x: [7000, 8000], z: [-50, 500], vp: {value: 1500, gradient: {x: 0.1, z: 0.6}, at: {x: 6000, "
      "z: 20}}}\n"
      "shots: {x: 7000, z: 0}");
  CHECK(speed(survey, 7500, 320) == Approx(1830).epsilon(formula_rounding));
  CHECK(column_of(*survey.model.picture, 0).back() == Approx(1888));
}

TEST_CASE_FIXTURE(Desk, "at: top measures depth from a curved top") {
  const survey::Survey survey =
      open(basin, {"model.layers.sand.top={x: [0, 200, 450, 700, 1000], z: [100, 150, 90, 160, 120]}",
                   "model.layers.sand.vp.gradient.x=0.25"});
  for (const double x : {0.0, 123.0, 450.0, 888.0, 1000.0}) {
    const double top = physics::depth_at(survey.model.layers[1].top.view(), x).value;
    CHECK(speed(survey, x, top + 40) == Approx(1820 + x / 4).epsilon(fit_rounding));
  }
  CHECK(survey.model.layers[0].blocks.size() == 1);
}

TEST_CASE_FIXTURE(Desk, "a field need be valid only inside its layer") {
  CHECK(speed(open(basin, {"model.layers.rock.vp={value: -9000, gradient: {z: 40}}"}), 0, 300) ==
        Approx(3000));
  const std::string sand = grid(
      "v.bin", [](double x, double z) { return z < 100 + x / 10 ? 0
                                               : z >= 300       ? std::nan("")
                                                                : 2000; },
      ", smooth: 20");
  const survey::Survey survey = open(basin, {"model.layers.sand.vp=" + sand});
  CHECK(speed(survey, 555, 155.5) == Approx(2000).epsilon(fit_rounding));
  CHECK(speed(survey, 555, 299.9) == Approx(2000).epsilon(fit_rounding));
}

TEST_CASE_FIXTURE(Desk, "a crop has the values of the whole") {
  const std::string whole = "model={vp: " + grid("v.bin", bumpy, ", smooth: 15") + "}";
  const survey::Survey all = open(box, {whole});
  const survey::Survey part = open(box, {whole, "model.x=[50, 305]", "model.z=[0, 100]"});
  CHECK(all.model.width == 1000);
  CHECK(part.model.layers[0].blocks[0].vp.grid->x.count < 80);
  for (const double x : {50.0, 177.0, 305.0})
    CHECK(speed(part, x, 100) == Approx(speed(all, x, 100)).epsilon(fit_rounding));
  CHECK(part.model.picture->x().origin == 50);
  CHECK(part.model.picture->x().last() == 310);
  CHECK(column_of(*part.model.picture, 3)[10] == Approx(speed(all, 80, 100)).epsilon(fit_rounding));
}

TEST_CASE_FIXTURE(Desk, "the picture of a grid is its nodes") {
  for (const std::string interpolation : {"spline", "bspline"}) {
    const survey::Survey survey =
        open(box, {"model.vp=" + grid("v.bin", bumpy, ", interpolation: " + interpolation)});
    CHECK(column_of(*survey.model.picture, 100)[50] == static_cast<float>(bumpy(1000, 500)));
    CHECK(column_of(*survey.model.picture, 7)[3] == static_cast<float>(bumpy(70, 30)));
  }
}

TEST_CASE_FIXTURE(Desk, "zeros in a grid of vs stay fluid, smoothed or not") {
  for (const std::string smooth : {"0", "10"}) {
    const std::string vs = grid(
        "vs.bin", [](double, double z) { return z < 250 ? 0 : 1000; }, ", smooth: " + smooth);
    const survey::Survey survey = open(box, {"model.vs=" + vs});
    CHECK(speed(survey, 500, 55, Wave::s) == 0);
    CHECK(speed(survey, 500, 455, Wave::s) == Approx(1000));
  }
}

TEST_CASE_FIXTURE(Desk, "a formula is sampled from edge to edge") {
  const survey::Survey survey = open(box, {"model.vp={formula: 2000 + x*z/1000, spacing: 30}"});
  CHECK(survey.model.picture->x().count == 35);
  CHECK(survey.model.picture->z().last() == Approx(500));
  CHECK(speed(survey, 995, 495) == Approx(2492.525).epsilon(fit_rounding));
}

TEST_CASE_FIXTURE(Desk, "topography is cut at the top edge, with nothing pictured above it") {
  write("hill.csv", "x,elevation\n1000,-50\n0,50\n");
  const survey::Survey survey =
      open(basin, {"model.layers.0.top={file: " + (path() / "hill.csv").string() + "}",
                   "shots={x: [100, 900], z: surface}"});
  CHECK(survey.shots.z[0] == 0);
  CHECK(survey.shots.z[1] == Approx(40));
  CHECK(column_of(*survey.model.picture, 0)[0] == 1500);
  CHECK(std::isnan(column_of(*survey.model.picture, survey.model.picture->x().count - 1)[0]));
}

TEST_CASE_FIXTURE(Desk, "a rayinvr model is linear from each top to its bottom") {
  const auto group = [](int layer, const std::string& x, const std::string& values) {
    std::string flags = "   ";
    for (std::size_t i = 0; i < x.size(); i += 7) flags += "      0";
    return " " + std::to_string(layer) + " " + x + "\n 0 " + values + "\n" + flags + "\n";
  };
  write("v.in", group(1, "   0.00  10.00", "   0.00   1.00") +
                    group(1, "   0.00   4.00  10.00", "   2.00   3.00   3.00") +
                    group(1, "  10.00", "   4.00") + group(2, "   0.00  10.00", "   2.00   1.00") +
                    group(2, "  10.00", "   0.00") + group(2, "  10.00", "   0.00") +
                    " 3    0.00  10.00\n 0    5.00   4.00\n");
  const survey::Survey survey = open("model: {file: v.in}\nshots: {x: 2000, z: surface}");
  CHECK(survey.model.formations == std::vector<std::string>{"layer1", "layer2"});
  CHECK(survey.model.height == 5000);
  CHECK(survey.model.layers[0].blocks.size() == 2);
  CHECK(survey.shots.z[0] == Approx(200));
  CHECK(speed(survey, 2000, 600) == Approx(2500 + 1500 / 4.0));
  CHECK(speed(survey, 9000, 1000) == Approx(3500));
  CHECK(speed(survey, 2000, 3000) == Approx(4000));
  CHECK(speed(survey, 9000, 4900) == Approx(4000));
}

TEST_CASE_FIXTURE(Desk, "a 1-D earth, flat and flattened") {
  write("e.nd",
        "0 5 3 2.6 100 50\n30 6 3.5 2.8 300 50\nmantle\n30 8 4.5 3.3 500 50\n1000 11 6 4.5 500 50\n"
        "3000 13 7 5.5 500 50\n3000 8 0 10 9000 0\n6000 11 0 13 9000 0\n");
  for (const std::string earth : {"flat", "spherical"}) {
    const survey::Survey survey =
        open("units: km\nmodel: {file: e.nd, x: [0, 9000], z: [15, 5000], earth: " + earth +
             "}\nshots: {x: [0, 1], z: {interface: moho}}\nreceivers: {x: 0, z: {interface: cmb}}");
    CHECK(survey.model.formations == std::vector<std::string>{"layer1", "mantle", "layer3"});
    CHECK(survey.shots.z[0] == Approx(30).epsilon(fit_rounding));
    CHECK(survey.model.layers[survey.receivers_of(0).at(0).layer].formation == 2);
    double error = 0;
    for (double z = 31; z <= 5000; z += 7) {
      const double want = z < 1000 ? 8 + 3 * (z - 30) / 970 : z < 3000 ? 10 + z / 1000 : 5 + z / 1000;
      error = std::max(error, std::abs(speed(survey, 5, z) / want - 1));
    }
    CHECK(error < flattening_error);
    CHECK(speed(survey, 5, 4000, Wave::s) == 0);
    CHECK(model::sample(survey.model.block_at(0, 0).density, 0, 0).value == Approx(2700));
    CHECK(model::sample(survey.model.block_at(0, 0).quality, 0, 0).value == Approx(200));
    CHECK(column_of(*survey.model.picture, 0).back() == Approx(10));
  }
  const std::string sphere = "model: {file: e.nd, x: [0, 9e6], earth: spherical}\nshots: {x: 0, z: 0}\n";
  CHECK(speed(open(sphere), 0, 5.99e6) == Approx(10990).epsilon(flattening_error));
  CHECK(
      refusal(sphere + "phases: [{events: [{reflect: cmb}]}]", {"model.z=[0, 3e6]"}).find("widen model.z") !=
      std::string::npos);
}

}  // namespace
}  // namespace raytrace::input
