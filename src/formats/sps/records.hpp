#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "formats/refuse.hpp"
#include "formats/text_lines.hpp"

namespace raytrace::formats {

/// Counted from 1, both ends included, as the standard gives them.
struct SpsColumns {
  std::size_t first, last;
};

/// The S, R and X records of an SPS file. Their fields touch, so they are cut by column.
class SpsRecords {
 public:
  explicit SpsRecords(const std::filesystem::path& file) : file_(file), lines_(file) {}

  /// Passes over headers and comments to any other line; false at the end.
  bool next();
  char kind() const { return lines_.line().front(); }
  std::int64_t line() const { return lines_.number(); }
  /// Whether this line has a record's letter, and numbers where every record of that kind has them.
  bool looks_like_record() const;
  /// Whether this record is laid out as in revision 2.1, and not 0.
  bool is_revision_2() const;

  /// Of the headers so far: whether one names the format, and the metres in the unit that they state.
  bool is_declared() const { return is_declared_; }
  std::optional<double> metres() const { return factor_ ? factor_ : named_unit_; }

  /// Trimmed; empty past the line's end.
  std::string_view field(SpsColumns columns) const;
  /// Finite. A blank field is `blank`, and is refused if there is none.
  double number(SpsColumns columns, std::string_view noun, std::optional<double> blank = {}) const;

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> text, Args&&... args) const {
    refuse_line(file_, line(), text, std::forward<Args>(args)...);
  }

 private:
  void read_header();
  bool holds_number(SpsColumns columns) const;

  std::filesystem::path file_;
  TextLines lines_;
  bool is_declared_ = false, declares_revision_2_ = false;
  std::optional<double> factor_, named_unit_;
};

/// Where a record names a point.
struct SpsStationColumns {
  SpsColumns line, point, index;
};

struct SpsLayout {
  SpsStationColumns station;
  SpsColumns depth;
  SpsColumns easting = {47, 55}, northing = {56, 65}, elevation = {66, 71};
  /// Of an X record. `receiver` is the first of its range.
  SpsStationColumns shot, receiver;
  SpsColumns last_receiver, first_channel, last_channel, channel_step;
};

inline constexpr SpsLayout sps_revision_0 = {.station = {{2, 17}, {18, 25}, {26, 26}},
                                             .depth = {33, 36},
                                             .shot = {{14, 29}, {30, 37}, {38, 38}},
                                             .receiver = {{48, 63}, {64, 71}, {80, 80}},
                                             .last_receiver = {72, 79},
                                             .first_channel = {39, 42},
                                             .last_channel = {43, 46},
                                             .channel_step = {47, 47}};
inline constexpr SpsLayout sps_revision_2 = {.station = {{2, 11}, {12, 21}, {24, 24}},
                                             .depth = {31, 34},
                                             .shot = {{18, 27}, {28, 37}, {38, 38}},
                                             .receiver = {{50, 59}, {60, 69}, {80, 80}},
                                             .last_receiver = {70, 79},
                                             .first_channel = {39, 43},
                                             .last_channel = {44, 48},
                                             .channel_step = {49, 49}};

}  // namespace raytrace::formats
