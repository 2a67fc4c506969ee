#pragma once

#include <cstddef>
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
  /// Whether a lower-case word is a unit of times or errors.
  static bool is_unit(std::string_view word);

  /// Refuses headings that lack a column, name one twice, or state a unit that is no time.
  PickColumns(const Headings& headings, const std::filesystem::path& file, const Log& log);

  std::size_t shot, receiver, time;
  std::optional<std::size_t> phase, error;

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

}  // namespace raytrace::formats
