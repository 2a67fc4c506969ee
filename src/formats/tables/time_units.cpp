#include "formats/tables/time_units.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {

const std::vector<TimeUnit>& time_units() {
  static const std::vector<TimeUnit> units = {
      {"s", 1, {"s", "sec", "secs", "second", "seconds"}},
      {"ms", 1e3, {"ms", "msec", "msecs", "millisecond", "milliseconds"}},
      {"us", 1e6, {"us", "usec", "\u00B5s", "\u03BCs", "microsecond", "microseconds"}}};
  return units;
}

const TimeUnit* time_unit_spelt(std::string_view spelling) {
  for (const TimeUnit& unit : time_units()) {
    if (std::ranges::count(unit.spellings, spelling) > 0) return &unit;
  }
  return nullptr;
}

const TimeUnit* unit_after(std::string_view name, std::string_view word) {
  if (!name.starts_with(word)) return nullptr;
  name.remove_prefix(word.size());
  return time_unit_spelt(name.starts_with("in") ? name.substr(2) : name);
}

const TimeUnit* stated_time_unit(const Heading& heading, const TimeUnit* in_name,
                                 const std::filesystem::path& file) {
  if (heading.unit.empty()) return in_name;
  if (const TimeUnit* unit = time_unit_spelt(heading.unit)) return unit;
  refuse("file", file, "column '{}' is in '{}'; convert it to s or ms, and say so in its heading",
         heading.written, text::excerpt(heading.unit));
}

}  // namespace raytrace::formats
