#include <doctest/doctest.h>

#include <cmath>

#include "input/desk.hpp"
#include "input/draft.hpp"
#include "input/point_axes.hpp"
#include "input/trees.hpp"
#include "model/formation_ranges.hpp"
#include "model/reflector.hpp"
#include "tolerances.hpp"

namespace raytrace::input {
namespace {

using physics::Wave;
using Point = Vec<double, 3>;
using Values = std::vector<double>;

constexpr double place_rounding = 1e-9;  ///< m: rounding in double, through a change of units and of frame
/// A share: the error of a resampled layer at its top, far from its kinks.
constexpr double resampled_speed = 1e-9;
/// A share of the vertical time: resampling rounds the profile's kinks.
constexpr double resampled_time = 1e-6;

const std::string cube =
    "model: {x: [0, 1000], y: [200, 1000], z: [0, 500], vp: 2000}\nshots: {x: 100, y: 300, z: 0}\n";

const std::string dome = R"yaml(model:
  x: [0, 1000]
  y: [200, 1000]
  z: [-50, 500]
  layers:
    - {name: soil, top: {value: 0, gradient: {y: -0.05}, at: {y: 200}}, vp: {value: 600, gradient: {z: 2}, at: top}}
    - {name: sand, top: {formula: "100 + ((x-500)^2 + (y-600)^2)/4000", spacing: 100}, vp: 2000, vs: 900, q: 50}
    - {name: rock, top: 300, vp: {formula: "4000 + y + z", spacing: 50}}
shots: {x: 100, y: 300, z: surface}
)yaml";

/// vp at a point of the survey.
double vp_at(const survey::Survey& survey, const Point& at) {
  const model::Model& model = survey.model;
  const Point point = at - Point{model.frame.x0, model.frame.y0, model.frame.z0};
  return model.velocity(Wave::p, model.layer_at(point), point);
}

TEST_CASE("a 3-D survey's defaults, and its resolved text") {
  const Desk desk;
  const survey::Survey survey = desk.open(dome);
  CHECK(survey.angles.count == 37);
  CHECK(survey.azimuths[35] == 350);
  CHECK(survey.output.paths->fields == std::vector<std::string>{"t", "x", "y", "z"});
  CHECK(survey.trace.ray_spacing == 25);
  CHECK(desk.open(dome, {"model.reflectors=[{depth: {formula: 400 + 20*sin(x/20), spacing: 10}}]"})
            .trace.ray_spacing == 10);
  const survey::Survey again = desk.open(survey.resolved);
  CHECK(again.resolved == survey.resolved);
  CHECK(again.fingerprint == survey.fingerprint);
  for (const char* change :
       {"shots.y=301", "model.y=[200, 990]", "azimuths=5", "model.layers.0.top.gradient.y=-0.04"})
    CHECK(desk.open(dome, {"shots.z=10", change}).fingerprint != desk.open(dome, {"shots.z=10"}).fingerprint);
}

TEST_CASE("3-D layers have the fields, scales and picture that were given") {
  const survey::Survey survey = Desk().open(dome);
  CHECK(survey.shots.z[0] == doctest::Approx(-5));
  CHECK(vp_at(survey, {300, 600, 30}) == doctest::Approx(700));
  CHECK(vp_at(survey, {700, 400, 120.01}) == doctest::Approx(2000));
  CHECK(vp_at(survey, {700, 400, 119.99}) == doctest::Approx(600 + 2 * 129.99));
  CHECK(vp_at(survey, {700, 433, 417}) == doctest::Approx(4850));
  const model::Model& model = survey.model;
  CHECK(model.attenuates());
  CHECK(model.p_scales.slowest == doctest::Approx(600));
  CHECK(model.p_scales.fastest == doctest::Approx(5500));
  CHECK(model.p_scales.steepest == doctest::Approx(std::hypot(2, 0.1)));
  CHECK(model::ranges_of(model, 1, 2).top.high == doctest::Approx(202.5));
  CHECK(model::ranges_of(model, 2, 3).vp.low == doctest::Approx(4500));

  const model::Axis x = model.picture->x(), y = model.picture->y(), z = model.picture->z();
  Values sheet(y.count * z.count);
  model.picture->read_column(7, sheet);
  CHECK(std::isnan(sheet[0]));
  for (std::int64_t k = 20; k < z.count; k += 7)
    CHECK(sheet[11 * z.count + k] == doctest::Approx(vp_at(survey, {x.at(7), y.at(11), z.at(k)})));
}

TEST_CASE("a volume makes a survey 3-D, and a draft follows it there and back") {
  const Desk desk;
  const Draft flat({}, tree_of("model: {vp: {values: [[1000, 2000], [1000, 2000]], axes: [x, z], spacing: "
                               "100}}\nshots: {x: 1, z: 0}"));
  const Node volume = tree_of(
      "{values: [[[1000, 2000], [1500, 2500]], [[1000, 2000], [1500, 2500]]], axes: [x, y, z], spacing: "
      "100}");
  CHECK_THROWS_WITH(flat.changed({}, "model.vp", volume), doctest::Contains("'y' is missing"));

  Node tree = tree_of("model: {vp: 1}\nshots: {x: 1, y: 2, z: 0}\nreceivers: {x: 1, y: 90, z: 0}");
  set_key(tree, "model.vp", volume);
  const Draft solid({}, tree);
  CHECK(solid.survey().model.breadth == 100);
  CHECK(vp_at(solid.survey(), {10, 50, 50}) == doctest::Approx(1750));
  CHECK_THROWS_WITH(solid.changed({}, "model.vp.spacing", tree_of("{x: 100, y: 50, z: 100}")),
                    doctest::Contains("y = 90"));
  const Draft moved = solid.changed({}, "shots.y", tree_of("7"));
  CHECK(moved.survey().shots.y == Values{7});
  CHECK(moved.survey().fingerprint == desk.open(moved.survey().resolved).fingerprint);
}

TEST_CASE("patches, wells and moving spreads") {
  const Desk desk;
  const auto receivers = [&](const std::string& yaml) {
    return desk.open(dome, {"receivers=" + yaml}).receivers;
  };
  const survey::Points patch = receivers("{x: [1, 2], y: [300, 400], z: [10, 20], grid: true}");
  CHECK(patch.x == Values{1, 1, 1, 1, 2, 2, 2, 2});
  CHECK(patch.y == Values{300, 300, 400, 400, 300, 300, 400, 400});
  CHECK(patch.z == Values{10, 20, 10, 20, 10, 20, 10, 20});
  const survey::Points well =
      receivers("[{x: 5, y: [300, 310], z: [50, 90]}, {x: 700, y: 400, z: {interface: sand, below: 1}}]");
  CHECK(well.y == Values{300, 310, 400});
  CHECK(well.z[2] == doctest::Approx(121));

  for (const char* spread : {"{offset: {x: [10, 20], y: [-200, 100]}, grid: true, z: surface}",
                             "{offset: {x: [10, 20], y: [-200, 100], grid: true}, z: surface}",
                             "{file: spread.csv, z: surface}"}) {
    desk.write("spread.csv", "Offset X (km);Offset Y (m)\n0,01;-200\n0,01;100\n0,02;-200\n0,02;100\n");
    const std::vector<survey::Station> inside = desk.open(dome + "receivers: " + spread).receivers_of(0);
    REQUIRE(inside.size() == 2);
    CHECK(inside[1].index == 3);
    CHECK(norm(inside[1].at<3>() - Point{120, 200, 40}) < place_rounding);
  }
}

TEST_CASE("tables and .sgt files of points in space") {
  const Desk desk;
  for (const char* table :
       {"Station,Northing,Easting,Elevation\nA,300,10,-5\nB,400,20,-6\n", "10 300 5\n20 400 6\n"}) {
    desk.write("r.csv", table);
    const survey::Points points = desk.open(cube + "receivers: {file: r.csv}").receivers;
    CHECK(points.x == Values{10, 20});
    CHECK(points.y == Values{300, 400});
    CHECK(points.z == Values{5, 6});
  }
  desk.write("p.sgt", "2\n#x y z\n10 300 -5\n10 400 -6\n1\n#s g t\n1 2 0.05\n");
  const survey::Survey survey = desk.open(cube + "picks: {file: p.sgt}", {"shots=null"});
  CHECK(survey.shots.y == Values{300, 400});
  CHECK(survey.receivers.z == Values{5, 6});
  CHECK(desk.refusal(cube + "picks: {file: p.sgt}", {"shots={x: 10, y: [300, 401], z: 0}"}).find("y = 401") !=
        std::string::npos);
}

TEST_CASE("points and offsets in a mirrored map's coordinates") {
  const Earth earth = {.model = {.width = 100, .breadth = 100},
                       .to_map = {{0.6, 0.8, 5000, 0.8, -0.6, 9000}}};
  survey::Points points = {.x = {5000 + 18 + 40, 4999.7}, .y = {9000 + 24 - 30, 8999.6}};
  take_from_map(earth, points);
  CHECK(points.x[0] == doctest::Approx(30));
  CHECK(points.y[0] == doctest::Approx(50));
  CHECK(points.x[1] == 0);
  survey::Points offsets = {.x = {-8}, .moving = true, .y = {6}};
  take_from_map(earth, offsets);
  CHECK(offsets.y[0] == doctest::Approx(-10));
}

TEST_CASE("a reflector from nodes covers their rectangle, within the model") {
  const survey::Survey survey =
      Desk().open(dome, {"model.reflectors=[{depth: {values: [[250, 250], [260, 280]], axes: [x, y], "
                         "spacing: 400, origin: {x: 800, y: 300}}}]",
                         "phases=[{events: [{reflect: reflector1}]}]"});
  const model::Reflector& reflector = survey.model.reflectors.at(0);
  CHECK(model::depth_in(survey.model, reflector, 1000, 300).value() == doctest::Approx(50 + 260));
  CHECK(!model::depth_in(survey.model, reflector, 799, 300));
  CHECK(!model::depth_in(survey.model, reflector, 900, 501));
  CHECK(survey.phases[0].events[0].reflector_reaches == 1);
}

TEST_CASE("a 1-D earth and a profile are the same at every x and y") {
  const Desk desk;
  desk.write("e.nd",
             "0 5 3 2.6\n10 6 3.4 2.7\n35 6.5 3.7 2.9\nmantle\n35 8 4.5 3.3\n120 8.05 4.5 3.4\n210 8.3 4.5 "
             "3.4\n410 9 4.9 3.5\n");
  const survey::Survey survey =
      desk.open("units: km\nmodel: {file: e.nd, x: [0, 900], y: [0, 700]}\nshots: {x: 0, y: 0, z: 0}");
  REQUIRE(survey.model.layer_count() == 2);
  CHECK(vp_at(survey, {800, 3, 22.5}) == doctest::Approx(6.25).epsilon(fit_rounding));
  CHECK(vp_at(survey, {1, 600, 35}) == doctest::Approx(8).epsilon(resampled_speed));
  double time = 0;
  for (int i = 0; i < 8200; ++i) time += 0.05 / vp_at(survey, {5, 5, 0.05 * (i + 0.5)});
  const auto leg = [](double thickness, double upper, double lower) {
    return thickness * std::log(lower / upper) / (lower - upper);
  };
  CHECK(std::abs(time / (leg(10, 5, 6) + leg(25, 6, 6.5) + leg(85, 8, 8.05) + leg(90, 8.05, 8.3) +
                         leg(200, 8.3, 9)) -
                 1) < resampled_time);

  desk.write("log.csv", "depth,vp\n0,1500\n200,2500\n500,2800\n");
  const survey::Survey logged =
      desk.open(dome, {"model.layers.1.vp={file: " + (desk.path() / "log.csv").string() + "}"});
  CHECK(vp_at(logged, {500, 600, 150}) == doctest::Approx(2250));
  CHECK(vp_at(logged, {0, 1000, 250}) == doctest::Approx(2550));
}

TEST_CASE("what a 3-D survey cannot take is refused by name") {
  const Desk desk;
  const std::string line = desk.write("line.csv", "x,z\n1,2\n").string(),
                    earth = desk.write("e.nd", "0 5 3 2\n900 6 3 2\n").string();
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"shots={x: 1, z: 0}", "'y' is missing"},
      {"shots.y=1001", "y runs from 200 to 1000"},
      {"shots.z=-6", "z: surface"},
      {"shots.frame=map", "SEG-Y"},
      {"shots={file: " + line + "}", "no y column among 'x, z'"},
      {"shots={x: [1, 2], y: [300, 400, 500], z: 9}", "grid: true"},
      {"shots={x: {from: 0, to: 9, count: 9000}, y: {from: 300, to: 400, count: 9000}, z: 9, grid: true}",
       "limit"},
      {"receivers={offset: [1, 2], z: 9}", "{x: ..., y: ...}"},
      {"phases=[{events: [{head: rock}]}]", "method: eikonal"},
      {"model.earth=spherical", "2-D only"},
      {"model={file: " + earth + ", x: [0, 9], y: [0, 9], earth: spherical}", "2-D only"},
      {"model={file: v.in, y: [0, 9]}", "rayinvr model is 2-D"},
      {"model.reflectors={file: f.in}", "2-D only"},
      {"model.layers.0.top=stations", "2-D only"},
      {"model.layers.2.top={x: [0, 1000], z: [300, 400]}", "2-D boundary"},
      {"model.layers.2.top=200", "lies 2.5 above that of 'sand' at x = "},
      {"model.layers.2.top={values: [[300, 300], [300, 300]], axes: [x, y], spacing: 900}",
       "run from x = 0 to 900"},
      {"model.layers.2.top={values: [[300, 300], [300, .nan]], axes: [x, y], spacing: 1000}",
       "x = 1000, y = 1000"},
      {"model.layers.2.vp={values: [[900, 900], [900, 900]], axes: [x, z], spacing: 1000}", "give a volume"},
      {"model.layers.2.vp={value: 900, gradient: {y: -1}}", "y = 1000"},
      {"model.layers.2.vp={formula: 900 - y, spacing: 100}", "y = 900"},
      {"model.layers.2.vp={formula: 'y < 600 ? 100 : 5000', spacing: 50}", "dips"},
      {"model.layers.2.vs={value: 4000, gradient: {x: 1}}", "vs must be less than vp"},
      {"output.tables={x: 1, z: 1}", "'y' is missing"},
      {"output.tables={x: &a {from: 200, to: 500, count: 500}, y: *a, z: *a}", "500 x 500 x 500"},
      {"azimuths={from: 0, to: 359, count: 100000000}", "directions"}};
  for (const auto& [change, phrase] : cases) {
    const std::string message = desk.refusal(dome, {change});
    CHECK_MESSAGE(message.find(phrase) != std::string::npos, message);
  }
  for (const char* change : {"azimuths=0", "shots.y=0", "model.vp={value: 1, gradient: {y: 1}}",
                             "output.tables={x: 1, y: 1, z: 1}"})
    CHECK(desk.refusal(box, {change}).find("model.y") != std::string::npos);
}

}  // namespace
}  // namespace raytrace::input
