#include <doctest/doctest.h>

#include "input/desk.hpp"
#include "input/draft.hpp"

namespace raytrace::input {
namespace {

bool holds(const std::string& text, const std::string& words) {
  return text.find(words) != std::string::npos;
}

TEST_CASE_FIXTURE(Desk, "a quote that is left open is refused where it opens") {
  for (const char* phases :
       {"  - name: \"direct\n  - name: S\n", "  - name: 'direct\n  - name: S", "  - name: 'it''s\n",
        "  - name: \"a\\\"\n", "  - name: &n \"direct\n    wave: S\n",
        "  - {name: \"direct}\n  - {name: S}\n", "  - name: \"direct\n  - name: \"S\"\n",
        "  - name: \"direct\n    wave: S\"\n"}) {
    const std::string message = refusal(box + "# Müller's\nphases:\n" + phases);
    CAPTURE(message);
    CHECK(message.starts_with("s.yaml:5: the quote"));
  }
  CHECK(holds(refusal(box, {"phases=[{name: 'P}]"}), "not closed"));
  CHECK(open(box + "phases:\n  - name: \"first\n      break\"\n  - name: 5\" P'\n").phases[0].name ==
        "first break");
}

TEST_CASE_FIXTURE(Desk, "comparisons in a formula do not chain") {
  const auto with = [&](const std::string& condition) {
    return refusal("shots: {x: 0, z: 0}\nmodel: {x: [0, 9], z: [0, 9], vp: {spacing: 1, formula: \"" +
                   condition + " ? 2001\n : 2000\"}}");
  };
  for (const char* chain : {"1 < z < 2", "2 >= z > 1", "x == z == 1", "x != z <= 1",
                            "1 < abs(z - (x > 1)) < 2", "x > 0 && (1 < z < 2)"}) {
    CAPTURE(chain);
    CHECK(holds(with(chain), "&&"));
  }
  for (const char* sound : {"1 < z && z < 2", "z <= 1 || z >= 2", "(1 < z) * (z < 2) > 0",
                            "min(x < 1, z < 1)", "z < 1 ? 2002 : z < 2"}) {
    CAPTURE(sound);
    CHECK(with(sound) == "accepted");
  }
}

TEST_CASE_FIXTURE(Desk, "a file's own name for a discontinuity wins over the guess") {
  const auto depth_of = [&](const std::string& name, const std::string& rows) {
    write("m.nd", rows);
    return open("units: km\nmodel: {file: m.nd, x: [0, 9]}\nshots: {x: 0, z: {interface: " + name + "}}")
        .shots.z[0];
  };
  const std::string crust = "0 6 3\n30 6 3\n30 7.7 4\n";
  CHECK(depth_of("moho", crust + "40 7.7 4\n40 8.2 4\n99 8.2 4\n") == 30);
  for (const char* rows :
       {"40 7.7 4\nMantle\n40 8.2 4\n", "40 7.7 4\nMOHO 40 km\n40 8.2 4\n", "40 7.7 4\n40 8.2 4\nmantle\n",
        "40 7.7 4\nmoho#here\n40 8 4\n40 8.2 4\n", "35 7.7 4\nmantle\n40 7.7 4\n40 8.2 4\n"}) {
    CAPTURE(rows);
    for (const char* name : {"moho", "mantle"}) CHECK(depth_of(name, crust + rows + "99 8.2 4\n") == 40);
  }
  const std::string core =
      crust + "50 8 4\n50 7 0\n60 8 0\n60 9 4\n70 9 4\nOuter Core\ninner-core\n70 8 3\n99 8 3\n";
  CHECK(depth_of("cmb", core) == 70);
  CHECK(depth_of("icb", core) == 70);
}

TEST_CASE_FIXTURE(Desk, "a sphere's radius") {
  write("m.nd", "0 6 3\n40 6 3\n");
  const std::string crust = "model: {file: m.nd, x: [0, 9000], earth: spherical}\nshots: {x: 0, z: 0}";
  CHECK(open(crust).model.frame.radius == 40'000);
  CHECK(holds(log_of(crust), "warning"));
  CHECK(holds(log_of(crust), "give model.radius, which for the earth is 6371000"));
  const model::Model model = open(crust, {"model.radius=6371000"}).model;
  CHECK(model.frame.radius == 6'371'000);
  CHECK(model.frame.survey_z(model.height) == doctest::Approx(40'000));
  CHECK_FALSE(holds(log_of(crust, {"model.radius=6371000"}), "warning"));
}

TEST_CASE_FIXTURE(Desk, "`by` says whether pairs are names or indices") {
  using Pairs = std::vector<std::pair<int, int>>;
  write("p.csv", "shot,receiver\n1,2\n");
  const std::string survey =
      "model: {x: [0, 9], z: [0, 9], vp: 2000}\nshots: &s {x: [1, 2, 3], z: 0, name: [1, 2, 3]}\nreceivers: "
      "*s\n"
      "pairs: {file: p.csv}";
  CHECK((open(survey, {"pairs.by=name"}).pairs == Pairs{{0, 1}}));
  CHECK((open(survey, {"pairs.by=index"}).pairs == Pairs{{1, 2}}));
  CHECK((open(survey, {"pairs.by={shot: index, receiver: name}"}).pairs == Pairs{{1, 1}}));
  CHECK(holds(log_of(survey), "by: index or by: name"));
  CHECK_FALSE(holds(log_of(survey, {"pairs.by=index"}), "warning"));
  write("p.csv", "shot,receiver\n1,3\n");
  CHECK(holds(refusal(survey, {"pairs.by=index"}), "p.csv:2: there is no receiver '3'"));
}

TEST_CASE_FIXTURE(Desk, "a grid is no model file") {
  write("v.csv", "x,z,vp\n0,0,2000\n");
  CHECK(holds(refusal("model: {file: v.csv}\nshots: {x: 0, z: 0}"), "A grid goes under vp"));
}

TEST_CASE_FIXTURE(Desk, "a draft does not read a profile again") {
  const Context context;
  const auto profile = write("p.csv", "depth,vp\n0,2000\n500,3000\n");
  const Draft draft(
      context,
      read_yaml(write("s.yaml", "model: {x: [0, 9], z: [0, 500], vp: {file: p.csv}}\nshots: {x: 0, z: 0}")));
  std::filesystem::remove(profile);
  const Draft denser = draft.changed(context, "model.density", parse_yaml("2500", source_in_memory()));
  CHECK(denser.survey().model.velocity(physics::Wave::p, 0, {1, 250}) == doctest::Approx(2500));
}

}  // namespace
}  // namespace raytrace::input
