#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "formats/tables/cells.hpp"
#include "formats/tables/headings.hpp"

/// The units of columns of times. Each function gives null for none.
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

/// The unit that ends a heading's name which starts with the word, as in "t_ms" or "time in ms".
const TimeUnit* unit_after(std::string_view name, std::string_view word);

/// The heading's own unit, else the one in its name. Refuses a unit that is no time.
const TimeUnit* stated_time_unit(const Heading& heading, const TimeUnit* in_name,
                                 const std::filesystem::path& file);

}  // namespace raytrace::formats
