#include <doctest/doctest.h>

#include "input/desk.hpp"

namespace raytrace::input {
namespace {

/// An input, then words that its refusal must hold.
using Case = std::vector<std::string>;

void expect(const std::string& message, const Case& words) {
  CAPTURE(words[0].substr(0, 200));
  CAPTURE(message);
  for (std::size_t i = 1; i < words.size(); ++i)
    CHECK_MESSAGE(message.find(words[i]) != std::string::npos, words[i]);
}

std::string multiplying_aliases() {
  std::string yaml = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int i = 1; i < 30; ++i) {
    yaml += "a" + std::to_string(i) + ": &a" + std::to_string(i) + " [";
    for (int k = 0; k < 8; ++k) yaml += "*a" + std::to_string(i - 1) + ",";
    yaml += "]\n";
  }
  return yaml;
}

TEST_CASE_FIXTURE(Desk, "bad YAML is refused at its line") {
  for (const Case& words : std::vector<Case>{
           {"", "s.yaml:1:", "empty"},
           {"- 1", "s.yaml:1:", "map"},
           {"{a: 1},", "s.yaml:1:", "document"},
           {box + "---\nangles: 5", "s.yaml:4:", "document"},
           {"  angles: 5\n" + box, "s.yaml:2:", "indented"},
           {box + "shots: 5", "s.yaml:3:", "'shots'", "line 2"},
           {box + "trace:\n\tstep: 1", "s.yaml:4:", "tabs"},
           {box + "angles: [1, 2", "s.yaml:3:", "bad YAML"},
           {box + "angles: &a [*a]", "s.yaml:3:", "alias"},
           {box + "angles: *a", "s.yaml:3:", "anchor"},
           {box + "angles: !include a.yaml", "s.yaml:3:", "!include"},
           {box + "trace: {<<: 5}", "s.yaml:3:", "<<"},
           {box + "[a]: 5", "s.yaml:3:", "key"},
           {box + "trace: {step:0.01}", "s.yaml:3:", "space after the colon"},
           {box + "trace: {step: 0,01}", "s.yaml:3:", "step", "comma"},
           {box + "\n\ntrace:\n  max_tme: 4", "s.yaml:6:", "max_tme", "'max_time'"},
           {box + "angles:\n  - 1\n  - steep", "s.yaml:5:", "angles[1]", "steep"},
           {box + "azimuths: 5", "s.yaml:3:", "3-D"},
           {box + "receivers: {file: S\xFC"
                  "d.csv}",
            "s.yaml:3:", "UTF-8"},
           {"\x89HDF\r\n\x1A\n", "not text"},
           {"shots: {x: 1, z: 1}", "s.yaml:1:", "'model'"},
           {std::string(100'000, '['), "nest"},
           {"a: " + std::string(40, '[') + std::string(40, ']'), "nest"},
           {multiplying_aliases(), "aliases", "limit"},
           {std::string(17 << 20, ' '), "limit"},
       }) {
    expect(refusal(words[0]), words);
  }
}

TEST_CASE_FIXTURE(Desk, "a bad value is refused with its key and a remedy") {
  for (const Case& words : std::vector<Case>{
           {"trace", "--set trace:", "KEY=VALUE"},
           {"trace..step=1", "path"},
           {"model.x.2=1", "list of 2"},
           {"trace.stpe=null", "no such key"},
           {"units=miles", "--set units=miles:", "m, km or ft"},
           {"trace.step=0", "trace.step is 0", "greater than 0"},
           {"trace.step=.nan", "trace.step", "finite"},
           {"trace.step=1e999", "trace.step", "finite"},
           {"trace.step=0,01", "'0,01'", "point"},
           {"trace.step=2 ms", "'2 ms'", "unit"},
           {"trace={max_time: 1e6, step: 1e-3}", "trace.step", "limit"},
           {"trace.precision=half", "single or double"},
           {"trace.ray_spacing=1e-9", "ray_spacing"},
           {"angles=[]", "angles", "one item"},
           {"angles=1e5", "degrees"},
           {"angles={from: 0, to: 1}", "two of"},
           {"angles={from: 0, to: 1, step: 1, count: 2}", "two of"},
           {"angles={to: 1, count: 2}", "'from'"},
           {"angles={from: 0, to: 1, step: -1}", "angles.step", "positive"},
           {"angles={from: 0, to: 1, step: 0}", "angles.step"},
           {"angles={from: 0, to: 1, step: 1e-300}", "angles.step", "limit"},
           {"angles={from: 0, to: 1, count: 2.5}", "angles.count", "whole"},
           {"angles={from: 0, to: 1, count: 1000000000000000000}", "angles.count", "limit"},
           {"shots.y=0", "3-D"},
           {"shots.z=-30", "shot 0", "-30", "z: surface"},
           {"shots.x=[5, 1000.01]", "shots.x", "shot 1", "1000.01"},
           {"shots={x: [1, 2, 3], z: [1, 2]}", "shots", "3", "2"},
           {"shots={offset: 1, z: 0}", "only receivers"},
           {"shots.z=top", "surface"},
           {"shots.name=[a, b]", "shots.name"},
           {"shots={file: absent.csv}", "shots.file", "absent.csv"},
           {"receivers={x: 1, offset: 1, z: 0}", "both"},
           {"receivers=[{x: 1, z: 0}, {offset: 1, z: 0}]", "receivers[1]"},
           {"receivers=[{offset: 1, z: 0}, {offset: 1, z: surface}]", "receivers[1]", "interface"},
           {"pairs={file: p.csv}", "receivers"},
           {"model.x=[5, 5]", "model.x", "length"},
           {"model.x=5000", "model.x", "two ends"},
           {"model.z=null", "'z'"},
           {"model.x=[0, 1e11]", "limits"},
           {"model.earth=spherical", ".tvel"},
           {"model.vp=0", "model.vp is 0"},
           {"model.vp=1e10", "limits"},
           {"model.vp=v.bin", "{file: ...}"},
           {"model.vp={value: 400, gradient: {z: -1}}", "model.vp", "z = 500", "-100"},
           {"model.vp={value: 400, gradient: 1}", "model.vp.gradient", "map"},
           {"model.vp={flie: v.bin}", "'file'"},
           {"model.vp={formula: 2000 - 2*x, spacing: 10}", "model.vp", "x = 1000"},
           {"model.vp={formula: 2000 + depht, spacing: 10}", "model.vp.formula", "depht"},
           {"model.vp={formula: 2000, spacing: 1e-6}", "model.vp.spacing", "limit"},
           {"model.vp={formula: 2000, spacing: 10, smooth: -1}", "model.vp.smooth"},
           {"model.vs=2000", "model.vs", "less than vp"},
           {"model.vs={value: 1000, gradient: {x: 1.5}}", "x = 1000", "less than vp"},
           {"model.vs={formula: 1000 + 3*z, spacing: 50}", "z = 500", "less than vp"},
           {"model.vs=-1", "model.vs"},
           {"model.q=0", "model.q"},
           {"model.density={gradient: {z: 1}}", "model.density"},
           {"model={file: v.sgy}", "cannot be read"},
           {"output.paths=yes", "true, false"},
           {"output.paths.interval=1e-10", "interval", "limit"},
           {"output.paths.fields=[t, v]", "fields[1]"},
           {"output.paths.fields=[t, t]", "twice"},
           {"output.arrivals=true", "output.arrivals", "receivers"},
           {"output.sensitivity={x: [0, 1], z: [0, 1]}", "output.sensitivity", "receivers"},
           {"output.tables=true", "'x'"},
           {"output.tables={x: [2, 1], z: 0}", "rise"},
           {"output.tables={x: 1, z: 0, keep: strongest, fill: true}", "fill"},
           {"output.tables={x: &s {from: 0, to: 1, count: 1e5}, z: *s}", "limit"},
           {"output.illumination={x: 1, z: [0, 1]}", "edges"},
           {"output.seismograms={interval: 4, duration: 2, wavelet: {ricker: 9}}", "duration"},
           {"output.seismograms={interval: 1e-9, wavelet: {ricker: 9}}", "limits"},
       }) {
    expect(refusal(box, {words[0]}), words);
  }
  expect(refusal(box, {"shots.x={from: 0, to: 1, count: 2e4}", "angles={from: 0, to: 1, count: 1e9}"}),
         {"too many rays", "2e+13 rays"});
}

TEST_CASE_FIXTURE(Desk, "bad layers and phases are refused by name") {
  for (const Case& words : std::vector<Case>{
           {"model.vp=2000", "each layer"},
           {"model.layers.rock.top=150", "'rock'", "'sand'", "x = 1000"},
           {"model.layers.sand.top={x: [0, 100, 1000], z: [100, 180, 100]}", "'rock'", "'sand'", "x = 500"},
           {"model.layers.sand.top=-5", "'sand'", "'water'"},
           {"model.layers.sand.top=null", "s.yaml:6:", "'top'"},
           {"model.layers.sand.top.x=[0, 900]", "900", "edges"},
           {"model.layers.sand.top={x: [0, 5, 5, 1000], z: 100}", "one depth"},
           {"model.layers.sand.name=rock", "different"},
           {"model.layers.sand.name=surface", "another name"},
           {"shots.z={interface: rock, below: 201}", "501"},
           {"phases=[]", "phases"},
           {"phases=[{name: a}, {name: a}]", "phases[1].name"},
           {"phases=[{wave: Q}]", "P, S or SH"},
           {"phases=[{events: [{reflect: rokc}]}]", "rokc", "'rock'"},
           {"phases=[{events: [{reflect: rock, head: rock}]}]", "exactly one"},
           {"phases=[{events: [{wave: S}]}]", "exactly one"},
           {"phases=[{events: [{turn: sand, wave: S}]}]", "events[0].wave"},
           {"phases=[{events: [{turn: surface}]}]", "'water'"},
           {"phases=[{events: [{head: sand}, {head: rock}]}]", "once"},
           {"phases=[{events: [{head: surface}]}]", "below the surface"},
           {"phases=[{events: [{transmit: water}]}]", "below the surface"},
       }) {
    expect(refusal(basin, {words[0]}), words);
  }
}

TEST_CASE_FIXTURE(Desk, "a bad grid is refused with the position of the fault") {
  for (const double bad : {0.0, -1.0, std::nan(""), 1e30}) {
    const std::string vp =
        "model.vp=" + grid("v.bin", [&](double x, double z) { return x == 700 && z == 500 ? bad : 2000; });
    expect(refusal(box, {vp}), {vp, "model.vp", "x = 700, z = 500"});
    CHECK(refusal(box, {vp, "model.x=[0, 695]"}) == "accepted");
  }
  const std::string step = "model.vp=" + grid("v.bin", [](double, double z) { return z < 200 ? 340 : 6000; });
  expect(refusal(box, {step}), {step, "bspline", "smooth"});
  CHECK(refusal(box, {step, "model.vp.interpolation=bspline"}) == "accepted");
  CHECK(refusal(box, {step, "model.vp.smooth=20"}) == "accepted");
  CHECK(refusal(box, {step, "model.z=[0, 150]"}) == "accepted");
  expect(refusal(box, {step, "model.x=[0, 1001]"}), {step, "1000", "1001", "model.x"});
  expect(refusal(box, {step, "model.vp.shape.x=100"}), {step, "model.vp.shape", "v.bin"});
  expect(refusal(box, {step, "model.vp.spacing=1e-6"}), {step, "model.vp.spacing", "limits"});
  expect(refusal(box, {step, "model.vp.axes=[x, x]"}), {step, "model.vp.axes"});
}

TEST_CASE_FIXTURE(Desk, "a fault in a table is refused at its line") {
  write("shots.csv", "name,x,z\na,1,0\n\nb,2,600\n");
  write("pairs.csv", "shot,receiver\n0,0\n0,1\n");
  expect(refusal(box + "receivers: {file: shots.csv}"),
         {"outside", "s.yaml:3:", "shots.csv:4:", "receiver 1 (b)"});
  expect(refusal(box + "receivers: {x: 1, z: 0}\npairs: {file: pairs.csv}"),
         {"pair", "pairs.csv:3:", "receiver '1'"});
}

TEST_CASE_FIXTURE(Desk, "what is doubtful draws a warning that says what to change") {
  const std::string yaml = box + "trace: {step: 0.01}\nreceivers: {x: 1, z: 0}";
  CHECK(log_of(yaml).find("warning") == std::string::npos);
  for (const Case& words : std::vector<Case>{
           {"model.vp=2", "units"},
           {"model.density=2.4", "kg/m3"},
           {"model.vs={formula: 'z > 200 ? 900 : 0', spacing: 10}", "bspline"},
           {"angles={from: 0, to: 9, count: 1}", "0 alone"},
           {"receivers={offset: 1, z: 600}", "no arrival"},
           {"phases=[{name: S}]", "wave: S"},
           {"output.tables={x: [0, 2000], z: 0}", "output.tables.x", "outside"},
           {"output.seismograms={interval: 0.02, wavelet: {ricker: 20}}", "0.01 s or less"},
           {"output.seismograms={interval: 0.002, duration: 9, wavelet: {ricker: 20}}", "max_time"},
       }) {
    const std::string logged = log_of(yaml, {words[0]});
    expect(logged, words);
    expect(logged, {words[0], "warning: ", "accepted"});
  }
}

TEST_CASE_FIXTURE(Desk, "a layer that a 1-D earth lacks is answered with each of its names once") {
  write("e.nd", "0 5 3\n9 5 3\nlid\n9 6 3\n20 6 3\n");
  CHECK(refusal("units: km\nmodel: {file: e.nd, x: [0, 9]}\nshots: {x: 0, z: {interface: q}}")
            .ends_with("here it can be layer1, lid, surface or layer2"));
}

TEST_CASE_FIXTURE(Desk, "a name that a 1-D earth repeats means the last place") {
  write("e.nd", "0 5 3\n9 5 3\nlid\n9 6 3\n20 6 3\n20 7 3\n30 7 3\nlid\n30 7.5 3\n40 7.5 3\n");
  const std::string yaml = "units: km\nmodel: {file: e.nd, x: [0, 9]}\nshots: {x: 0, z: {interface: lid}}";
  CHECK(open(yaml).shots.z == std::vector{30.0});
  expect(log_of(yaml), {"lid", "e.nd:8", "the last counts"});
}

TEST_CASE_FIXTURE(Desk, "rayinvr's reflectors are known by their extension in either case") {
  write("F.IN", " 2\n 1    0.10   0.90\n      0.20   0.30\n");
  CHECK(open(box, {"model.reflectors={file: " + (path() / "F.IN").string() + "}"}).model.reflectors.size() ==
        1);
}

TEST_CASE_FIXTURE(Desk, "defaults are logged when they matter") {
  expect(log_of(box), {"trace", "trace.max_time: 1.2 s", "trace.step: 0.001 s"});
  CHECK(log_of(box).find("model:") == std::string::npos);
  expect(log_of(box + "phases: [{wave: S}]"), {"S waves", "vp/sqrt(3)"});
  expect(log_of(basin + "receivers: {x: 1, z: 0}"),
         {"amplitudes", "vp/sqrt(3)", "2000 kg/m3", "no attenuation"});
}

}  // namespace
}  // namespace raytrace::input
