#include "base/text.hpp"

#include <doctest/doctest.h>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "scratch_folder.hpp"

namespace raytrace {
namespace {

using namespace std::string_literals;

TEST_CASE("a number is the whole text, decimal and finite") {
  CHECK(text::parse_number("+018") == 18);
  CHECK(text::parse_number("-.5e1") == -5);
  for (const char* bad : {"", "+", "+-1", "1,5", " 1", "1 ", "0x10", "nan", "inf", "1e999", "1e"}) {
    CAPTURE(bad);
    CHECK_FALSE(text::parse_number(bad));
  }
  CHECK(text::parse_integer("1e7") == 10'000'000);
  CHECK_FALSE(text::parse_integer("2.5"));
  CHECK_FALSE(text::parse_integer("1e18"));
}

TEST_CASE("a count of one is singular") {
  CHECK(text::counted(1, "shot") == "1 shot");
  CHECK(text::counted(0, "shot") == "0 shots");
  CHECK(text::counted(2, "axis", "axes") == "2 axes");
}

TEST_CASE("items are joined, and parts replaced from left to right") {
  CHECK(text::joined(std::vector{"", "a"}, ", ") == ", a");
  CHECK(text::joined(std::vector{0.5, 1e12}, " by ", "{:g}") == "0.5 by 1e+12");
  CHECK(text::replaced("aaab", "aa", "a") == "aab");
}

TEST_CASE("the nearest word is offered only when it is close") {
  const std::vector<std::string_view> keys = {"x", "max_time", "step", "precision"};
  CHECK((text::nearest_word("stpe", keys) == "step"));
  CHECK((text::nearest_word("MaxTime", keys) == "max_time"));
  CHECK((text::nearest_word("time", keys) == "max_time"));
  CHECK_FALSE(text::nearest_word("q", keys));
  CHECK_FALSE(text::nearest_word("velocity", keys));
}

TEST_CASE("text comes out as UTF-8 with plain line ends, wherever its bytes are cut") {
  const std::pair<std::string, std::string> files[] = {
      {"\xEF\xBB\xBFx\r\ny\rz\r\r\n\u00FC\n", "x\ny\nz\n\n\u00FC\n"},
      {"\xFF\xFE\xFC\0\x3D\xD8\x00\xDE\r\0\n\0"s, "\u00FC\U0001F600\n"},
      {"\xFE\xFF\0x\0\r\0\n\0y"s, "x\ny"},
      {"\xFF\xFE\0\0x\0\0\0"s, "x"},
      {"# 20 \xB0\r\n1 caf\xE9;2 \xE9", "# 20 \\xB0\n1 caf\\xE9;2 \\xE9"},
      {"", ""}};
  for (const auto& file : files) {
    const std::string& bytes = file.first;
    CHECK(text::decode(bytes) == file.second);
    constexpr std::size_t longest_mark = 4;
    for (std::size_t cut = longest_mark; cut <= bytes.size(); ++cut) {
      text::Decoder decoder;
      std::string pieces;
      decoder.append(bytes.substr(0, cut), false, pieces);
      decoder.append(bytes.substr(cut), true, pieces);
      CHECK(pieces == file.second);
    }
  }
}

TEST_CASE("EBCDIC is code page 37") {
  CHECK(text::to_ebcdic("C 1 End;") == "\xC3\x40\xF1\x40\xC5\x95\x84\x5E");
}

TEST_CASE("an escaped byte is noticed, and an excerpt cuts none") {
  CHECK(text::has_escape(text::decode("S\xFC")));
  CHECK_FALSE(text::has_escape("lines\\x12\\xyz\\xF"));
  CHECK(text::with_escapes_as(text::decode("\x96"
                                           "1\240000"),
                              "_") == "_1_000");
  CHECK(text::is_utf8("S\u00FCd"));
  CHECK_FALSE(text::is_utf8("S\xFC"));
  CHECK(text::excerpt("a\t\u00FCb", 3) == "a?...");
}

TEST_CASE("a text file that is missing, a folder, too large or not text is refused") {
  const ScratchFolder folder;
  CHECK(text::read_file(folder.write("a", "1234"), 4) == "1234");
  CHECK_THROWS_AS(text::read_file(folder.path() / "a", 3), InputError);
  CHECK_THROWS_AS(text::read_file(folder.path() / "b", 4), InputError);
  CHECK_THROWS_AS(text::read_file(folder.path(), 4), InputError);
  CHECK_THROWS_WITH_AS(text::read_file(folder.write("unmarked-utf16", "a\0b\0"s), 4),
                       doctest::Contains(":1: this is not text; if it is the right file, save it as UTF-8"),
                       InputError);
}

}  // namespace
}  // namespace raytrace
