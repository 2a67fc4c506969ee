#include "session/session.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "base/text.hpp"
#include "input/trees.hpp"
#include "scratch_folder.hpp"
#include "store/result_file.hpp"

namespace raytrace::session {
namespace {

using input::Node;
using input::tree_of;
using input::with;
using result::MemoryResult;

const Context quiet;
const Options on_cpu = {.backend = {BackendKind::cpu}};

const std::string line = R"(
shots: {x: [100, 400], z: surface}
receivers: {x: [300, 900], z: 20}
angles: {from: -80, to: 80, count: 9}
)";

const std::string layers = line + R"(
model:
  x: [0, 1000]
  z: [0, 500]
  layers:
    - {name: sand, vp: {value: 1800, gradient: {z: 0.5}}}
    - {name: rock, top: {x: [0, 1000], z: [200, 250]}, vp: 3000}
phases: [{name: PS, events: [{reflect: rock, wave: S}]}]
output: {paths: {interval: 0.05}}
)";

/// Nodes 100 apart, from the origin.
Node grid(double at_top, std::int64_t columns = 11) {
  const auto value = [=](auto ix, auto iz) {
    return at_top + 60 * static_cast<double>(iz) + 20 * std::sin(ix);
  };
  return input::field_of(input::array_of<float>(columns, 6, value), "axes: [x, z], spacing: 100");
}

Node gridded(double at_top) {
  return with(tree_of(line + "output: {paths: {interval: 0.05}}"), "model.vp", grid(at_top));
}

/// Every dataset as its type, shape and bytes.
using Data = std::map<std::string, std::string>;

std::string heading_of(const result::Column& column) {
  std::string heading = fmt::format("{} {} {}", static_cast<int>(column.type), column.units, column.meaning);
  for (const result::Dimension& axis : column.dimensions)
    heading += fmt::format(" {}={}", axis.name, axis.size);
  return heading + text::joined(column.flags, " ");
}

Data data_of(const MemoryResult& result) {
  Data data;
  for (const result::Column& column : result.layout.columns) {
    const std::span<const char> bytes = result.at(column.path).as<char>();
    data[column.path] = heading_of(column) + std::string(bytes.begin(), bytes.end());
  }
  for (const result::Text& text : result.layout.texts) data[text.path] = text::joined(text.values, " ");
  return data;
}

Data data_of(const store::ResultFile& file) {
  Data data;
  for (const result::Column& column : file.layout().columns) {
    std::string bytes(column.rows() * column.row_bytes(), '\0');
    file.read(column, 0, column.type, std::as_writable_bytes(std::span(bytes)));
    data[column.path] = heading_of(column) + bytes;
  }
  for (const result::Text& text : file.layout().texts)
    data[text.path] = text::joined(file.strings(text.path), " ");
  return data;
}

Data traced(Session& session) { return data_of(session.trace(quiet, on_cpu)); }

Data traced_afresh(const Node& tree) {
  Session session(quiet, tree);
  return traced(session);
}

/// Makes the change in the session and in its tree.
void check_change(Session& session, Node& tree, const std::string& key, const Node& value) {
  CAPTURE(key);
  const std::string before = session.survey().fingerprint;
  session.set(quiet, key, value);
  input::set_key(tree, key, value);
  Session fresh(quiet, tree);
  CHECK(session.survey().fingerprint != before);
  CHECK(session.survey().fingerprint == fresh.survey().fingerprint);
  CHECK(traced(session) == traced(fresh));
}

/// A scratch folder that is the working folder while it lasts.
class InScratchFolder : public ScratchFolder {
 public:
  InScratchFolder() { std::filesystem::current_path(path()); }
  ~InScratchFolder() {
    std::error_code ignored;
    std::filesystem::current_path(former_, ignored);
  }

 private:
  std::filesystem::path former_ = std::filesystem::current_path();
};

TEST_CASE_FIXTURE(InScratchFolder, "the example of docs/architecture.md") {
  const std::string yaml = line + "model: {x: [0, 1000], z: [0, 500], vp: 2000}";
  write("line.yaml", yaml);
  const Node new_grid = grid(1500);

  // tests/cli/test_docs.py checks that these are the manual's lines.
  const Context context;
  session::Session session(context, input::read_yaml("line.yaml"));
  const result::MemoryResult before = session.trace(context);
  session.set(context, "model.vp", new_grid);
  const result::MemoryResult after = session.trace(context);

  CHECK(data_of(before) == data_of(Session(context, tree_of(yaml)).trace(context)));
  CHECK(data_of(after) ==
        data_of(Session(context, with(tree_of(yaml), "model.vp", new_grid)).trace(context)));
  CHECK(data_of(after).at("arrivals/t") != data_of(before).at("arrivals/t"));
}

TEST_CASE("memory holds all that the file does") {
  const ScratchFolder folder;
  const std::string mesh = "x: [0, 500, 1000], z: [0, 100, 500]";
  Session session(quiet, with(tree_of(layers), "output",
                              tree_of("{paths: {interval: 0.05}, arrivals: {paths: true}, tables: {" + mesh +
                                      "}, illumination: {" + mesh + "}, sensitivity: {" + mesh +
                                      "}, seismograms: {interval: 0.01, wavelet: {ricker: 10}}}")));
  MemoryResult memory = session.trace(quiet, on_cpu);
  REQUIRE(session.trace_to_file(quiet, on_cpu, {folder.path() / "out.h5"}));
  const store::ResultFile file(folder.path() / "out.h5");
  CHECK(memory.at("sensitivity/data").bytes > 0);
  CHECK(data_of(memory) == data_of(file));
  memory.layout.attributes.at("trace_seconds") = file.layout().attributes.at("trace_seconds");
  CHECK(memory.layout.attributes == file.layout().attributes);
  CHECK(!session.trace_to_file(quiet, on_cpu, {folder.path() / "out.h5"}));
}

TEST_CASE("a changed model traces as a fresh survey does, with the defaults that follow from it") {
  Node tree = gridded(1500);
  Session session(quiet, tree);
  const double max_time = session.survey().trace.max_time;
  check_change(session, tree, "model.vp", grid(3000));
  CHECK(session.survey().trace.max_time < max_time);
  check_change(session, tree, "model.vs", grid(900, 13));
  check_change(session, tree, "model.vp.smooth", tree_of("150"));
  check_change(session, tree, "model.vp", grid(2500, 13));
  CHECK(session.survey().model.width == 1200);
  check_change(session, tree, "model.vs", tree_of("null"));
  check_change(session, tree, "shots.x", tree_of("250"));
}

TEST_CASE("a layer's field is changed by the layer's name or number") {
  Node tree = tree_of(layers);
  Session session(quiet, tree);
  check_change(session, tree, "model.layers.sand.vp", grid(1400));
  check_change(session, tree, "model.layers[0].vp", tree_of("2000"));
  check_change(session, tree, "model.layers.rock.top", tree_of("300"));
}

TEST_CASE("changing a field reads no other file again") {
  const ScratchFolder folder;
  const auto file = [&](const char* name, const char* text, const std::string& keys = "") {
    return tree_of("{file: " + folder.write(name, text).string() + keys + "}");
  };
  Node tree = with(tree_of(layers), "shots", file("shots.csv", "x,z\n100,0\n"));
  tree = with(tree, "pairs", file("pairs.csv", "shot,receiver\n0,1\n"));
  tree = with(tree, "model.layers.rock.top", file("top.csv", "x,z\n0,200\n1000,300\n"));
  tree = with(tree, "model.layers.rock.vp",
              file("vp.txt", "3000 3100\n3200 3300\n", ", axes: [x, z], spacing: 1000"));
  Session session(quiet, tree);
  Session fresh(quiet, with(tree, "model.layers.sand.vp", grid(1600)));
  std::filesystem::remove_all(folder.path());
  session.set(quiet, "model.layers.sand.vp", grid(1600));
  CHECK(session.survey().fingerprint == fresh.survey().fingerprint);
  CHECK(session.survey().inputs == fresh.survey().inputs);
  CHECK(traced(session) == traced(fresh));
}

TEST_CASE("a change that is refused leaves the session as it was") {
  Node tree = with(tree_of(layers), "model.layers.sand.vs", tree_of("1000"));
  Session session(quiet, tree);
  const Data before = traced(session);
  CHECK_THROWS_WITH_AS(session.set(quiet, "model.layers.sand.vp", tree_of("900")),
                       doctest::Contains("vs must be less than vp"), InputError);
  CHECK_THROWS_WITH_AS(session.set(quiet, "model.layers.mud.vp", tree_of("900")),
                       doctest::Contains("none called 'mud'"), InputError);
  CHECK(traced(session) == before);
  check_change(session, tree, "model.layers.sand.vs", tree_of("1100"));
}

TEST_CASE("a stop ends one run, and the next is whole") {
  const ScratchFolder folder;
  const FileOptions file = {folder.path() / "out.h5"};
  Session session(quiet, with(gridded(1500), "output.arrivals", tree_of("true")));
  const Data whole = traced(session);
  Context context;
  Options options = on_cpu;
  options.progress = [&](const run::Stage& stage, std::int64_t done) {
    if (done == stage.total) context.stop.make();
  };
  SUBCASE("in memory") {
    CHECK_THROWS_AS(session.trace(context, options), Interrupted);
    CHECK(traced(session) == whole);
  }
  SUBCASE("in a file") {
    CHECK_THROWS_AS(session.trace_to_file(context, options, file), Interrupted);
    REQUIRE(session.trace_to_file(quiet, on_cpu, file));
    const store::ResultFile resumed(file.path);
    resumed.check_values();
    CHECK(resumed.record().tally.counts.at("resumed_rays") == 18);
    CHECK(data_of(resumed) == whole);
  }
}

TEST_CASE("two contexts at once keep their logs, threads and stops apart") {
  std::string first_log;
  std::string second_log;
  const auto into = [](std::string& log) {
    return Log([&log](Log::Level, std::string_view text) { log += text; });
  };
  Context first = {.log = into(first_log), .threads = 1};
  const Context second = {.log = into(second_log), .threads = 3};

  // The second run stands still in its first stage while the first one starts and is stopped.
  Options stopping = on_cpu;
  stopping.progress = [&](const run::Stage&, std::int64_t) { first.stop.make(); };
  Options waiting = on_cpu;
  std::future<MemoryResult> stopped;
  waiting.progress = [&](const run::Stage&, std::int64_t) {
    if (stopped.valid()) return;
    stopped =
        std::async(std::launch::async, [&] { return Session(first, gridded(1500)).trace(first, stopping); });
    stopped.wait();
  };
  CHECK(data_of(Session(second, gridded(2000)).trace(second, waiting)) == traced_afresh(gridded(2000)));
  CHECK_THROWS_AS(stopped.get(), Interrupted);
  CHECK(first_log.find("cpu, 1 thread") != std::string::npos);
  CHECK(first_log.find("3 threads") == std::string::npos);
  CHECK(second_log.find("cpu, 3 threads") != std::string::npos);
  CHECK(second_log.find("1 thread") == std::string::npos);
}

TEST_CASE("a backend stays open until another is asked for") {
  Backends backends;
  const kernels::Backend* first = &backends.choose({.threads = 2}, on_cpu.backend, 1);
  CHECK(&backends.choose({.threads = 2}, {}, 1) == first);
  CHECK(backends.choose({.threads = 3}, on_cpu.backend, 1).capacity().workers == 3);
}

TEST_CASE("a refusal names the settings that mend it") {
  const auto settings_in = [](const auto& action) {
    std::vector<Option> named;
    try {
      action();
    } catch (const InputError& error) {
      error.message().spelt([&](const Setting& setting) {
        named.push_back(setting.option);
        return std::string();
      });
    }
    return named;
  };
  const ScratchFolder folder;
  Session session(quiet, gridded(1500));
  const FileOptions taken = {folder.write("notes.txt", "mine")};
  CHECK(settings_in([&] { session.trace_to_file(quiet, on_cpu, taken); }) ==
        std::vector{Option::force, Option::output});
  CHECK(settings_in([&] {
          session.trace(quiet, {.backend = {BackendKind::cpu, 0}});
        }) == std::vector{Option::device, Option::backend});
  CHECK(settings_in([&] { session.trace({.threads = 0}, on_cpu); }) == std::vector{Option::threads});
  CHECK(settings_in([] { parse_memory("lots"); }) == std::vector{Option::memory});
  CHECK(settings_in([] { parse_backend("gpu"); }) == std::vector{Option::backend});

  session.set(quiet, "angles.count", tree_of("1e9"));
  session.set(quiet, "shots.x", tree_of("{from: 0, to: 1000, count: 9000}"));
  CHECK(settings_in([&] { session.trace(quiet, on_cpu); }) == std::vector{Option::output});
}

}  // namespace
}  // namespace raytrace::session
