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

TimeWords TimeWords::usual_and(Cells more) {
  more.insert(more.end(), {"t", "time", "times", "traveltime", "tt", "twt"});
  return TimeWords(std::move(more));
}

bool TimeWords::match(const Heading& heading) const {
  return std::ranges::count(words_, heading.name) > 0 || unit_in_name(heading.name) != nullptr;
}

const TimeUnit* TimeWords::unit_in_name(std::string_view name) const {
  if (std::ranges::count(words_, name) > 0) return nullptr;  // "times" is not "time" in s
  for (const std::string_view word : words_) {
    if (!name.starts_with(word)) continue;
    const std::string_view rest = name.substr(word.size());
    if (const TimeUnit* unit = time_unit_spelt(rest.starts_with("in") ? rest.substr(2) : rest)) return unit;
  }
  return nullptr;
}

const TimeUnit* TimeWords::stated_unit(const Heading& heading, const std::filesystem::path& file) const {
  if (heading.unit.empty()) return unit_in_name(heading.name);
  if (const TimeUnit* unit = time_unit_spelt(heading.unit)) return unit;
  refuse("file", file, "column '{}' is in '{}'; convert it to s or ms, and say so in its heading",
         heading.written, text::excerpt(heading.unit));
}

}  // namespace raytrace::formats
