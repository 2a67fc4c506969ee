#include "store/checkpoint.hpp"

#include <doctest/doctest.h>

#include <fstream>
#include <iterator>

#include "scratch_folder.hpp"

namespace raytrace::store {
namespace {

using namespace std::string_literals;

struct CheckpointFixture {
  ScratchFolder folder;
  Context context;
  StagedFile staged{context, folder.path() / "out.h5"};
  Checkpoint example = {
      {.record = {.fingerprint = "toy",
                  .shard = {1, 3},
                  .version = "1.0.0-old",  // which reading must not bring up to date
                  .engines = {"cuda (a card)", "cpu"},
                  .tally = {{{"rays_traced", 5}}, {{"trace_seconds", 0.1}}, {{"tables/widest", 2.5}}}},
       .bytes = {40, 0},
       .sums = {{}, {-7, 1LL << 60}}},
      "a;b;",
      {.file_size = 100, .pieces = {{0, "ab\0c"s}, {96, "\xFF"}}}};

  std::optional<Checkpoint> read(const std::string& bytes) const {
    folder.write("out.h5.checkpoint", bytes);
    return read_checkpoint(staged);
  }

  void check_is_example(const std::optional<Checkpoint>& found) const {
    REQUIRE(found);
    CHECK((attributes_of(found->record) == attributes_of(example.record)));
    CHECK(found->columns == example.columns);
    CHECK(found->bytes == example.bytes);
    CHECK(found->sums == example.sums);
    CHECK(found->checksums == example.checksums);
    CHECK(found->structure.file_size == example.structure.file_size);
    REQUIRE(found->structure.pieces.size() == example.structure.pieces.size());
    for (std::size_t i = 0; i < example.structure.pieces.size(); ++i) {
      CHECK(found->structure.pieces[i].offset == example.structure.pieces[i].offset);
      CHECK(found->structure.pieces[i].bytes == example.structure.pieces[i].bytes);
    }
  }

  /// Tries about a hundred places, the first and last byte among them.
  void check_damage_is_noticed(const std::string& bytes) const {
    constexpr std::size_t places = 100;
    for (std::size_t place = 0; place <= places; ++place) {
      const std::size_t at = place * (bytes.size() - 1) / places;
      CAPTURE(at);
      std::string flipped = bytes;
      flipped[at] ^= 1;
      CHECK_FALSE(read(flipped));
      CHECK_FALSE(read(bytes.substr(0, at)));
    }
  }
};

/// The example, as raytrace 1.0 wrote it.
std::string example_in_version_1() {
  const auto word = [](auto number) {
    static_assert(sizeof number == 8);
    return std::string(reinterpret_cast<const char*>(&number), sizeof number);
  };
  const auto whole = [&](std::int64_t number) { return word(number); };
  const auto counted = [&](const std::string& text) { return word(text.size()) + text; };
  std::string bytes = "raytrace checkpoint 1\n";
  bytes += counted("toy") + whole(1) + whole(3) + counted("1.0.0-old");
  bytes += whole(2) + counted("cuda (a card)") + counted("cpu");
  bytes += whole(1) + counted("rays_traced") + whole(5);
  bytes += whole(1) + counted("trace_seconds") + word(0.1);
  bytes += whole(1) + counted("tables/widest") + word(2.5);
  bytes += counted("a;b;") + whole(2) + whole(40) + whole(0);
  bytes += whole(2) + whole(0) + whole(2) + whole(-7) + whole(1LL << 60);
  bytes += whole(100) + whole(2) + whole(0) + counted("ab\0c"s) + whole(96) + counted("\xFF");
  return bytes + word(std::hash<std::string>()(bytes));
}

TEST_CASE_FIXTURE(CheckpointFixture, "a checkpoint reads back whole, or not at all") {
  example.checksums = {-1, 1LL << 62};
  write_checkpoint(staged, example);
  check_is_example(read_checkpoint(staged));
  std::ifstream written(staged.paths().checkpoint, std::ios::binary);
  check_damage_is_noticed({std::istreambuf_iterator<char>(written), {}});
}

TEST_CASE_FIXTURE(CheckpointFixture, "a checkpoint of raytrace 1.0 is taken up, unless it is damaged") {
  check_is_example(read(example_in_version_1()));
  check_damage_is_noticed(example_in_version_1());
}

}  // namespace
}  // namespace raytrace::store
