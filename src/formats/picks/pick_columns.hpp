#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "base/log.hpp"
#include "formats/tables/headings.hpp"

namespace raytrace::formats {

/// Which columns of a table of picks hold what, and in which units.
class PickColumns {
 public:
  /// Whether the headings name a shot and a receiver.
  static bool is_header(const Headings& headings);
  /// Whether a heading can be that of the picks' times.
  static bool is_time(const Heading& heading);
  /// Whether a lower-case word is a unit of times or errors.
  static bool is_unit(std::string_view word);

  /// Refuses headings that lack a column, name one twice, or state a unit that is no time.
  PickColumns(const Headings& headings, const std::filesystem::path& file, const Log& log);

  std::size_t shot, receiver, time;
  std::optional<std::size_t> phase, error;
  std::optional<std::size_t> valid;                     ///< a row with 0 there is no pick
  std::optional<std::size_t> shot_name, receiver_name;  ///< beside `shot` and `receiver`, as in an export

  double seconds(double written) const { return written / time_per_second_; }
  /// An error may be a percentage of its pick's time, which is in seconds.
  double error_seconds(double written, double pick) const {
    return error_is_percent_ ? written / 100 * pick : written / error_per_second_;
  }
  /// "times from column 3 ('t') in s", and the like for errors.
  const std::string& description() const { return description_; }

 private:
  double time_per_second_ = 1, error_per_second_ = 1;
  bool error_is_percent_ = false;
  std::string description_;
};

/// Warns of the rows that a `valid` column left out, and refuses a file that has no others.
void report_invalid_rows(const std::filesystem::path& file, std::int64_t picks, std::int64_t rows,
                         const Log& log);

}  // namespace raytrace::formats
