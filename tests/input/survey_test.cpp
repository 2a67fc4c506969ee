#include <doctest/doctest.h>

#include "input/desk.hpp"
#include "input/sequence.hpp"
#include "tolerances.hpp"

namespace raytrace::input {
namespace {

using doctest::Approx;
using physics::Action;
using physics::Wave;
using Numbers = std::vector<double>;

TEST_CASE_FIXTURE(Desk, "sequences") {
  const auto angles = [&](const std::string& yaml) {
    return values_of(open(box + "angles: " + yaml).angles);
  };
  CHECK(angles("5") == Numbers{5});
  CHECK(angles("[018, 5e1, -.5, +2., 0x10, 0o10]") == Numbers{18, 50, -0.5, 2, 16, 8});
  CHECK(angles("{from: 10, to: -10, count: 3}") == Numbers{10, 0, -10});
  CHECK(angles("{from: 1, step: 2, count: 3e0}") == Numbers{1, 3, 5});
  CHECK(angles("{from: 0, to: 7, step: 3}") == Numbers{0, 3, 6});
  CHECK(angles("{from: 4, to: 4, step: 3}") == Numbers{4});
  CHECK(angles("{from: 0, to: 0.3, step: 0.1}").back() == 0.3);
  CHECK(angles("{from: 0, to: 0.3, step: 0.1}").size() == 4);
  CHECK(open(box + "angles: {from: 0, to: 1, count: 1e9}").angles.listed.empty());
}

TEST_CASE_FIXTURE(Desk, "the defaults") {
  const survey::Survey survey = open(box);
  CHECK(survey.angles.count == 360);
  CHECK(survey.angles[269] == 90);
  CHECK(survey.angles_to_search() == std::pair(-180.0, 180.0));
  CHECK(open(box + "angles: {from: -170, to: 170, count: 3}").angles_to_search() == std::pair(-170.0, 170.0));
  REQUIRE(survey.phases.size() == 1);
  CHECK(survey.phases[0].name == "P");
  CHECK(survey.trace.max_time == 1.2);  // twice the diagonal, 1.118 s
  CHECK(survey.trace.step == 0.001);
  CHECK(survey.trace.ray_spacing == 10);
  CHECK(survey.output.paths->interval == 0.001);
  CHECK(survey.model.velocity(Wave::s, 0, {5, 5}) == Approx(2000 / std::sqrt(3)).epsilon(last_places));
  CHECK(open(box + "phases: [{name: SS, wave: S, events: [{reflect: surface}]}]").trace.max_time == 3);
}

TEST_CASE_FIXTURE(Desk, "a survey saved or written in another way is the same survey") {
  const std::string plain = open(box).fingerprint;
  const std::string merged =
      "model: {<<: [{x: [&o 0, 1000], vp: 5}, {z: [*o, 500], x: 7}], vp: 2000}\n"
      "shots: {x: 100, z: surface}";
  std::string utf16 = "\xFF\xFE";
  for (const char c : box) utf16 += {c, '\0'};
  for (const std::string& yaml : std::vector<std::string>{
           utf16,
           "\xEF\xBB\xBFshots: [{z: -0, x: 1e2}]\r\nmodel: {vp: 2000.0, z: [0, 0500], x: [0, 1e3]}\r\n",
           "%YAML 1.2\n---\n" + box + "trace:\noutput:\n...\n",
           box + "---\n",
           box + "trace:\n\u00A0\u00A0step:\u00A0 0.001\n",
           box + "output: {file: other.h5, paths: TRUE, tables: false}\nunits: M\n",
           box + "angles: {from: -179, step: 1, to: 180}\n",
           merged,
       }) {
    CAPTURE(yaml);
    CHECK(open(yaml).fingerprint == plain);
  }
}

TEST_CASE_FIXTURE(Desk, "whatever decides the data changes the fingerprint") {
  const std::string yaml = basin + "receivers: {x: [5, 6], z: 0}";
  const std::string plain = open(yaml).fingerprint;
  for (const std::string change :
       {"units=ft", "model.x.1=999", "model.layers.1.top.z.0=101", "model.layers.rock.q=50", "shots.x=101",
        "shots.name=a", "receivers={offset: [5, 6], z: 0}", "angles=3", "phases=[{name: Q}]",
        "trace.step=1e-5", "trace.precision=double", "trace.ray_spacing=3", "output.model=false",
        "output.paths.tolerance=1"}) {
    CAPTURE(change);
    CHECK(open(yaml, {change}).fingerprint != plain);
  }
}

TEST_CASE_FIXTURE(Desk, "the fingerprint follows a file's content and not its place") {
  const auto with = [&](const std::string& name, double speed) {
    return open(box, {"model.vp=" + grid(name, [&](double x, double) { return x == 500 ? speed : 2000; })});
  };
  CHECK(with("a.bin", 2100).fingerprint == with("b.bin", 2100).fingerprint);
  CHECK(with("a.bin", 2100).fingerprint != with("a.bin", 2101).fingerprint);
}

TEST_CASE_FIXTURE(Desk, "the resolved survey loads as itself from another folder") {
  grid("odd #name\".bin", [](double x, double z) { return 2000 + x / 3 + z / 7; });
  write("shots.csv", "name,x,z\na,100.1,5\nb,200,6\n");
  write("pairs.csv", "shot,receiver\nb,1\n");
  const survey::Survey first = open(R"(model:
  x: [0.1, 999.9]
  z: [0, 500]
  layers:
    - {name: "null", vp: {formula: "1500 + x/3", spacing: 7}, q: 1e-5}
    - {name: "a: {b} # \\ \"c\" é", top: 100.00000000000001, vp: {file: 'odd #name".bin', shape: {x: 101, z: 51}, spacing: 10}}
shots: {file: shots.csv}
receivers: {offset: [0, 10], z: {interface: "a: {b} # \\ \"c\" é", below: -1}}
pairs: {file: pairs.csv}
phases: [{name: 1e3, events: [{reflect: surface, wave: S}, {turn: "null"}]}, {name: "P\u00a01"}]
output: {file: out.h5, tables: {x: 5, z: [1, 2]}, seismograms: {interval: 0.001, wavelet: {ricker: 30}}}
)");
  const survey::Survey again = Desk().open(first.resolved);
  CHECK(again.resolved == first.resolved);
  CHECK(again.fingerprint == first.fingerprint);
  CHECK(again.model.formations == first.model.formations);
  CHECK(again.phases[0].name == "1e3");
  CHECK(again.phases[1].name == "P\u00A01");
  CHECK(again.output.file == std::filesystem::canonical(path()) / "out.h5");
  CHECK(again.model.velocity(Wave::p, 1, {333, 222}) == first.model.velocity(Wave::p, 1, {333, 222}));
}

TEST_CASE_FIXTURE(Desk, "--set") {
  CHECK(open(box, {"trace.step=0.004"}).trace.step == 0.004);
  CHECK(open(box + "trace: {step: 0.004}", {"trace.step=null"}).trace.step == 0.001);
  CHECK(open(box + "output: {paths: true}", {"output.paths.interval=0.25"}).output.paths->interval == 0.25);
  for (const std::string key : {"model.layers.2.vp", "model.layers[2].vp", "model.layers.rock.vp"}) {
    CHECK(open(basin, {key + "=4500"}).model.velocity(Wave::p, 2, {0, 400}) == 4500);
  }
  const survey::Survey aliased = open(
      "model: {x: [0, 9], z: [0, 9], vp: 2000}\nshots: &s {x: 5, z: 0}\nreceivers: *s", {"receivers.x=9"});
  CHECK(aliased.shots.x == Numbers{5});
  CHECK(aliased.receivers.x == Numbers{9});
  CHECK(open(box, {"output.file=o.h5"}).output.file == std::filesystem::current_path() / "o.h5");
}

TEST_CASE_FIXTURE(Desk, "stations land exactly on the edges and interfaces that they are near") {
  const survey::Survey survey =
      open(basin, {"shots=[{x: 1000.00000001, z: -1e-8}, {x: 333, z: {interface: sand}}, "
                   "{x: 500, z: {interface: sand, below: -0.5}, name: c}, {x: 0, z: 500}]"});
  CHECK(survey.shot(0).position.x == 1000);
  CHECK(survey.shot(0).position.z == 0);
  CHECK(survey.shot(1).layer == 1);
  CHECK(survey.shot(1).position.z == physics::depth_at(survey.model.layers[1].top.view(), 333.0).value);
  CHECK(survey.shot(2).layer == 0);
  CHECK(survey.shots.z[2] == Approx(149.5));
  CHECK(survey.shot(3).layer == 2);
  CHECK(survey.shots.names == std::vector<std::string>{"", "", "c", ""});
}

TEST_CASE_FIXTURE(Desk, "a moving spread follows the seabed and drops what leaves the model") {
  const survey::Survey survey =
      open(basin + "receivers: {offset: [-200, 0, 400], z: {interface: sand}}", {"shots.x=[100, 900]"});
  const std::vector<survey::Station> first = survey.receivers_of(0);
  REQUIRE(first.size() == 2);
  CHECK(first[1].index == 2);
  CHECK(first[1].position.x == 500);
  CHECK(first[1].position.z == Approx(150));
  CHECK(survey.receivers_of(1).back().index == 1);
}

TEST_CASE_FIXTURE(Desk, "pairs go by index or by name, each once") {
  write("pairs.csv", "shot,receiver\n1,102\n0,101\n1,101\n1,102\n");
  const survey::Survey survey =
      open(box + "receivers: {x: [1, 2], z: 0, name: [101, 102]}\npairs: {file: pairs.csv}",
           {"shots.x=[1, 2, 3]"});
  CHECK((*survey.pairs == std::vector<std::pair<int, int>>{{0, 0}, {1, 0}, {1, 1}}));
  CHECK(survey.receivers_of(1).size() == 2);
  CHECK(survey.receivers_of(2).empty());
}

TEST_CASE_FIXTURE(Desk, "an event carries the wave in force") {
  const survey::Survey survey =
      open(basin +
           "phases: [{name: a, events: [{reflect: rock, wave: S}, {turn: sand}, {transmit: sand, wave: P}, "
           "{reflect: surface}]}]");
  const std::vector<physics::Event>& events = survey.phases[0].events;
  REQUIRE(events.size() == 4);
  CHECK((events[0].action == Action::reflect && events[0].formation == 2 && events[0].wave == Wave::s));
  CHECK((events[1].action == Action::turn && events[1].formation == 1 && events[1].wave == Wave::s));
  CHECK((events[3].formation == 0 && events[3].wave == Wave::p));
  CHECK(survey.model.s_scales.slowest == Approx(1800 / std::sqrt(3)));
}

TEST_CASE_FIXTURE(Desk, "the products that a survey gets") {
  const auto output = [&](const std::string& yaml) {
    return open(box + "receivers: {x: 5, z: 0}\noutput: " + yaml).output;
  };
  CHECK_FALSE(open(box).output.arrivals);
  CHECK((output("{model: false}").paths && output("{model: false}").arrivals));
  CHECK((!output("{paths: false}").paths && output("{paths: false}").arrivals));
  CHECK_FALSE(output("{paths: true}").arrivals);
  CHECK_FALSE(output("{arrivals: true}").paths);
  CHECK(output("{arrivals: {keep: first}}").arrivals->first_only);
  CHECK(output("{paths: {fields: [pz, t]}}").paths->fields == std::vector<std::string>{"t", "pz"});
  CHECK(output("{sensitivity: {x: [0, 1], z: [0, 1]}}").arrivals);
  CHECK(output("{illumination: {x: [0, 1], z: [0, 1], of: arrivals}}").arrivals);
  CHECK_FALSE(output("{tables: {x: 1, z: 1, keep: strongest}}").tables->first);
  CHECK(output("{seismograms: {interval: 0.1, duration: 0.3, wavelet: {ricker: 1}}}").seismograms->samples ==
        4);
}

}  // namespace
}  // namespace raytrace::input
