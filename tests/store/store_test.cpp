#include <doctest/doctest.h>

#include <functional>
#include <iterator>
#include <numeric>

#include "base/error.hpp"
#include "base/version.hpp"
#include "result/memory_sink.hpp"
#include "scratch_folder.hpp"
#include "store/checkpoint.hpp"
#include "store/merge.hpp"
#include "store/shard.hpp"
#include "toy_survey.hpp"

namespace raytrace {
namespace {

namespace fs = std::filesystem;
using Values = std::vector<double>;

struct Job {
  ScratchFolder folder;
  store::Destination out = {folder.path() / "out.h5", "toy"};
  result::Layout layout = toy::layout();

  auto files() const { return std::distance(fs::directory_iterator(folder.path()), {}); }
  std::int64_t resumed() const {
    return store::ResultFile(out.file).record().tally.counts.at("resumed_rays");
  }
  fs::path side(const char* suffix) const { return out.file.string() + suffix; }

  void change_checkpoint(const std::function<void(store::Checkpoint&)>& change) const {
    store::StagedFile staged(toy::context, out.file, store::StagedFile::Start::as_left);
    store::Checkpoint saved = store::read_checkpoint(staged).value();
    change(saved);
    store::write_checkpoint(staged, saved);
  }

  void say_it_was_saved_by(const std::string& version) const {
    change_checkpoint([&](store::Checkpoint& saved) { saved.record.version = version; });
  }

  static void flip_bit(const fs::path& file, std::streamoff at) {
    std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
    const auto flipped = static_cast<char>(stream.seekg(at).get() ^ 1);
    stream.seekp(at).put(flipped);
  }

  /// Where the partial file first has two samples of this value in a row.
  std::streamoff place_of_samples(double value) const {
    std::ifstream stream(side(".partial"), std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(stream), {});
    const double pair[] = {value, value};
    const std::size_t at = bytes.find(std::string_view(reinterpret_cast<const char*>(pair), sizeof pair));
    REQUIRE(at != std::string::npos);
    return static_cast<std::streamoff>(at);
  }

  /// Saves five shots, with a sixth written but not committed.
  void interrupt() {
    store::ResultWriter writer(toy::context, out, layout, {"cuda", "a card"}, 30);
    toy::write_shots(writer, layout, 5);
    toy::write_shot(writer, layout, 8);
    REQUIRE(writer.save());
  }

  static auto unbroken() {
    const Job job;
    toy::run(job.out);
    return toy::data_of(job.out.file);
  }
};

TEST_CASE_FIXTURE(Job, "each role is stored as declared") {
  toy::run(out);
  auto data = toy::data_of(out.file);
  CHECK(files() == 1);
  CHECK(data["shots/x"][10] == 1000);
  CHECK(data["hits/shot"] == Values{1, 2, 2, 4, 5, 5, 7, 8, 8, 10});
  CHECK(data["hits/start"] == Values{0, 1e3, 3e3, 5e3, 9e3, 14e3, 19e3, 26e3, 34e3, 42e3});
  CHECK(data["samples/t"].size() == 52000);
  CHECK(Values(&data["samples/t"][33999], &data["samples/t"][34001]) == Values{8, 8.25});
  CHECK(data["matrix/ends"] == Values{0, 1, 3, 5, 9, 14, 19, 26, 34, 42, 52});
  CHECK(data["cover/n"] == Values{11, 55});
  CHECK(data["cover/half"] == Values{5.5, 27.5});
  const store::ResultFile result(out.file);
  CHECK(std::get<std::vector<std::int64_t>>(result.layout().attributes.at("matrix/shape")) ==
        std::vector<std::int64_t>{10, 9});
  CHECK(result.strings("survey") == layout.texts[0].values);
}

TEST_CASE_FIXTURE(Job, "any run of values reads back across rows") {
  toy::run(out);
  const store::ResultFile result(out.file);
  for (int first = 0; first < 14; ++first) {
    for (int count = 0; count < 20; ++count) {
      Values expected(count);
      std::iota(expected.begin(), expected.end(), first);
      CHECK(result.read<double>(result.column("maps/deep/v"), first, count) == expected);
    }
  }
  CHECK_THROWS_AS(result.read<double>(result.column("maps/deep/v"), 60, 7), InputError);
}

TEST_CASE_FIXTURE(Job, "a run goes on from the last commit that was saved, on any backend") {
  interrupt();
  CHECK(!fs::exists(out.file));
  SUBCASE("as it was left") {}
  SUBCASE("from an older version that gives the same values") { say_it_was_saved_by("1.0.0"); }
  SUBCASE("with its structure torn") {
    std::fstream(side(".partial"), std::ios::in | std::ios::out) << std::string(1500, 'x');
  }
  SUBCASE("from a version that kept no checksums") {
    change_checkpoint([](store::Checkpoint& saved) { saved.checksums.clear(); });
  }
  SUBCASE("with damage only to what was not committed") { flip_bit(side(".partial"), place_of_samples(8)); }
  SUBCASE("after a later run died unsaved") {
    store::ResultWriter writer(toy::context, out, layout, {"cpu", ""}, 30);
    toy::write_shots(writer, layout, 9);
  }
  toy::run(out);
  CHECK(toy::data_of(out.file) == unbroken());
  CHECK(resumed() == 5);
  CHECK(store::ResultFile(out.file).record().version == version());
  CHECK(store::ResultFile(out.file).record().engines == std::vector<std::string>{"cuda (a card)", "cpu"});
  CHECK(files() == 1);
}

TEST_CASE_FIXTURE(Job, "saved work that cannot be trusted is dropped") {
  interrupt();
  SUBCASE("another survey") { out.fingerprint = "other"; }
  SUBCASE("a later version") { say_it_was_saved_by("10.0.0"); }
  SUBCASE("a version whose values have since been corrected") { say_it_was_saved_by("0.9.0"); }
  SUBCASE("a damaged checkpoint") {
    std::fstream(side(".checkpoint"), std::ios::in | std::ios::out).seekp(90) << "xx";
  }
  SUBCASE("an empty checkpoint") { fs::resize_file(side(".checkpoint"), 0); }
  SUBCASE("a cut partial file") { fs::resize_file(side(".partial"), 9000); }
  SUBCASE("one wrong bit in the values") { flip_bit(side(".partial"), place_of_samples(4)); }
  SUBCASE("no checkpoint") { fs::remove(side(".checkpoint")); }
  SUBCASE("no partial file") { fs::remove(side(".partial")); }
  toy::run(out);
  CHECK(toy::data_of(out.file) == unbroken());
  CHECK(resumed() == 0);
  CHECK(files() == 1);
}

TEST_CASE("a checksum is XXH3, however its bytes are cut up") {
  CHECK(store::Checksum().text() == "2d06800538d394c2");  // of nothing, as xxHash publishes it
  std::string bytes(5000, ' ');
  std::iota(bytes.begin(), bytes.end(), 0);
  for (const std::size_t cut : {1, 240, 256, 1024, 4999}) {
    CHECK(store::Checksum().add(std::span(bytes).first(cut)).add(std::span(bytes).subspan(cut)).value() ==
          store::Checksum().add(bytes).value());
  }
}

TEST_CASE_FIXTURE(Job, "large and small writes add up to one checksum") {
  const std::vector<double> few(10, 1), many(300'000, 2);
  store::ResultWriter writer(toy::context, out, layout, {"cpu", ""}, 30);
  toy::write_shots(writer, layout, toy::shots);
  for (const auto* values : {&few, &many, &many, &few})
    writer.append(*layout.find("samples/t"), std::as_bytes(std::span(*values)));
  writer.commit({});
  writer.finish();
  CHECK(toy::data_of(out.file).at("samples/t").size() == 652'020);  // opening it compares the checksums
}

TEST_CASE_FIXTURE(Job, "a wrong bit anywhere in a result is called damage, and so is a missing end") {
  toy::run(out);
  const auto size = static_cast<std::streamoff>(fs::file_size(out.file));
  const auto check_is_refused = [&] {
    CHECK_THROWS_WITH_AS(store::already_done({}, out), doctest::Contains("damaged"), InputError);
  };
  constexpr std::streamoff places = 300, each_end = 100;
  for (std::streamoff at = 0; at < size; ++at) {
    if (at >= each_end && at < size - each_end && at % (size / places) != 0) continue;
    CAPTURE(at);
    flip_bit(out.file, at);
    check_is_refused();
    flip_bit(out.file, at);
  }
  CHECK(store::already_done({}, out));
  for (const std::streamoff kept : {size - 1, size / 2, each_end, std::streamoff{0}}) {
    fs::resize_file(out.file, kept);
    check_is_refused();
  }
}

TEST_CASE_FIXTURE(Job, "a column that is not full is never published") {
  {
    store::ResultWriter writer(toy::context, out, layout, {"cpu", ""}, 30);
    toy::write_shots(writer, layout, toy::shots - 1);
    CHECK_THROWS_WITH(writer.finish(), doctest::Contains("/maps/deep/v"));
  }
  CHECK(files() == 0);
}

TEST_CASE_FIXTURE(Job, "a second writer is turned away and harms nothing") {
  store::ResultWriter writer(toy::context, out, layout, {"cpu", ""}, 0);
  toy::write_shots(writer, layout, 4);
  CHECK_THROWS_WITH_AS(toy::run(out), doctest::Contains("already being written"), InputError);
  toy::write_shots(writer, layout, toy::shots);
  writer.finish();
  CHECK(toy::data_of(out.file) == unbroken());
}

TEST_CASE_FIXTURE(Job, "a finished result is recognised, and anything else needs force") {
  CHECK(!store::already_done({}, out));
  toy::run(out);
  CHECK(store::already_done({}, out));
  store::Destination other = {out.file, "other"};
  CHECK_THROWS_WITH_AS(store::already_done({}, other), doctest::Contains("`force`"), InputError);
  other.force = true;
  CHECK(!store::already_done({}, other));
  other.inputs = {folder.path() / "." / "out.h5"};
  CHECK_THROWS_WITH_AS(store::already_done({}, other), doctest::Contains("input"), InputError);
}

TEST_CASE_FIXTURE(Job, "shards merge to one run, however many") {
  for (const std::int64_t count : {1, 2, 3, 11, 35}) {
    CAPTURE(count);
    std::vector<fs::path> shards;
    for (std::int64_t k = count - 1; k >= 0; --k) {
      shards.push_back(store::shard_file(out.file, {k, count}));
      toy::run({shards.back(), out.fingerprint, {k, count}});
    }
    REQUIRE(store::merge_shards(toy::context, shards, out.file, true));
    CHECK(toy::data_of(out.file) == unbroken());
    const result::Tally tally = store::ResultFile(out.file).record().tally;
    CHECK(tally.counts.at("rays_traced") == toy::shots);
    CHECK(tally.peaks.at("hits/last") == toy::shots - 1);
    CHECK(store::already_done({}, out));
  }
}

TEST_CASE("memory refuses a result that it cannot hold, before it starts if that is certain") {
  const result::Layout layout = toy::layout();
  const auto fill = [&](std::int64_t most_bytes) {
    result::Record record = result::fresh_record("toy", {});
    record.begin_run({"cpu"});
    result::MemorySink sink(toy::context.stop, layout, record, most_bytes);
    toy::write_shots(sink, layout, toy::shots);
    return std::move(sink).finish().layout.certain_bytes();
  };
  const std::int64_t bytes = fill(machine_memory());
  CHECK(fill(bytes) == bytes);
  const doctest::Contains remedy("stream it to a file with `output`");
  CHECK_THROWS_WITH_AS(fill(bytes - 1), remedy, RunError);
  CHECK_THROWS_WITH_AS(fill(layout.certain_bytes() - 1), remedy, InputError);
}

TEST_CASE("shards are read as K/N and named in the file") {
  CHECK(store::parse_shard("3/8") == result::Shard{3, 8});
  for (const char* bad : {"", "3", "8/8", "-1/8", "0/0", "1/2/3", "a/b", "0.5/2", "0/1e12"}) {
    CHECK_THROWS_AS(store::parse_shard(bad), InputError);
  }
  CHECK(store::shard_file("a.b/line.7.h5", {0, 12}) == "a.b/line.7.0-of-12.h5");
  CHECK(store::shard_file("out", {1, 2}) == "out.1-of-2");
}

}  // namespace
}  // namespace raytrace
