#pragma once

#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/tables/cells.hpp"
#include "formats/tables/headings.hpp"

/// The headings and units of columns of times. A unit is null for none.
namespace raytrace::formats {

struct TimeUnit {
  std::string_view name;
  double per_second;
  Cells spellings;
};

/// Seconds come first.
const std::vector<TimeUnit>& time_units();

/// By a lower-case word.
const TimeUnit* time_unit_spelt(std::string_view spelling);

/// Words that head a column of times, alone or with a unit: "t", "t_ms", "time in ms", "Time (ms)".
class TimeWords {
 public:
  explicit TimeWords(Cells words) : words_(std::move(words)) {}
  /// The words for a time in any table, and those of one kind of table.
  static TimeWords usual_and(Cells more);

  bool match(const Heading& heading) const;
  /// The heading's own unit, else the one in its name. Refuses a unit that is no time.
  const TimeUnit* stated_unit(const Heading& heading, const std::filesystem::path& file) const;

 private:
  const TimeUnit* unit_in_name(std::string_view name) const;

  Cells words_;
};

}  // namespace raytrace::formats
