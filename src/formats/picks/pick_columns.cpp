#include "formats/picks/pick_columns.hpp"

#include <algorithm>

#include "formats/refuse.hpp"
#include "formats/tables/cells.hpp"
#include "formats/tables/time_units.hpp"

namespace raytrace::formats {
namespace {

struct NamedColumn {
  std::size_t index = 0;
  const TimeUnit* unit = nullptr;  ///< if it is part of the name
};

/// Words for a column in ranks: the first rank that some heading has decides.
using WordRanks = std::vector<Cells>;

std::optional<NamedColumn> column_named(const Headings& headings, const WordRanks& ranks, bool is_time,
                                        const std::filesystem::path& file) {
  for (const Cells& words : ranks) {
    std::optional<NamedColumn> found;
    for (std::size_t i = 0; i < headings.size(); ++i) {
      for (const std::string_view word : words) {
        const TimeUnit* unit = is_time ? unit_after(headings[i].name, word) : nullptr;
        if (headings[i].name != word && unit == nullptr) continue;
        if (found) {
          refuse("file", file,
                 "columns '{}' and '{}' could each be the one wanted; rename or remove the other",
                 headings[found->index].written, headings[i].written);
        }
        found = {i, unit};
        break;
      }
    }
    if (found) return found;
  }
  return std::nullopt;
}

/// Beside those of any table: pyGIMLi's, and the field's.
Cells station_words(Role role) {
  return role == Role::shot ? Cells{"s"} : Cells{"g", "geophone", "geo", "hydrophone"};
}

[[noreturn]] void refuse_missing_column(const Headings& headings, std::string_view wanted,
                                        const std::filesystem::path& file) {
  refuse("columns", file, "has no {0} column among '{1}'; head one '{0}'", wanted, listed(headings));
}

std::size_t station_column(const Headings& headings, Role role, const std::filesystem::path& file) {
  if (const std::optional<std::size_t> column = find_column(headings, role, file)) return *column;
  if (const auto column = column_named(headings, {station_words(role)}, false, file)) return column->index;
  refuse_missing_column(headings, role == Role::shot ? "shot" : "receiver", file);
}

}  // namespace

bool PickColumns::is_header(const Headings& headings) {
  const auto has = [&](Role role) {
    return std::ranges::any_of(headings, [&](const Heading& heading) {
      return names(heading, role) || std::ranges::count(station_words(role), heading.name) > 0;
    });
  };
  return has(Role::shot) && has(Role::receiver);
}

bool PickColumns::is_unit(std::string_view word) { return word == "%" || time_unit_spelt(word) != nullptr; }

PickColumns::PickColumns(const Headings& headings, const std::filesystem::path& file, const Log& log)
    : shot(station_column(headings, Role::shot, file)),
      receiver(station_column(headings, Role::receiver, file)) {
  // In an export of residuals `t` is the prediction, and `phase` a number.
  const WordRanks time_words = {{"observed", "tobs", "observedtime"},
                                {"t", "time"},
                                {"traveltime", "tt", "pick", "picktime", "arrivaltime", "firstbreak", "fb"}};
  const WordRanks phase_words = {{"phasename"}, {"phase"}, {"phasecode", "phaseid"}};
  const WordRanks error_words = {{"error", "err"},
                                 {"uncertainty", "unc", "sigma", "sigmat", "std", "stddev", "terr", "terror",
                                  "timeerror", "pickerror", "timeuncertainty", "pickuncertainty"}};
  const std::optional<NamedColumn> times = column_named(headings, time_words, true, file);
  if (!times) refuse_missing_column(headings, "time", file);
  time = times->index;
  const TimeUnit* stated = stated_time_unit(headings[time], times->unit, file);
  const TimeUnit& unit = stated != nullptr ? *stated : time_units().front();
  time_per_second_ = unit.per_second;
  description_ =
      fmt::format("times from column {} ('{}') in {}", time + 1, headings[time].written, unit.name);

  if (const auto phases = column_named(headings, phase_words, false, file)) phase = phases->index;
  const std::optional<NamedColumn> errors = column_named(headings, error_words, true, file);
  if (!errors) return;
  error = errors->index;
  const Heading& heading = headings[errors->index];
  error_is_percent_ = heading.unit == "%" || heading.written.find('%') != std::string::npos;
  const TimeUnit* own = error_is_percent_ ? nullptr : stated_time_unit(heading, errors->unit, file);
  const TimeUnit& error_unit = own != nullptr ? *own : unit;
  error_per_second_ = error_unit.per_second;
  description_ += fmt::format(", errors from column {} ('{}') in {}", errors->index + 1, heading.written,
                              error_is_percent_ ? "percent" : error_unit.name);
  if (own == nullptr && !error_is_percent_ && unit.per_second != 1) {
    log.warning(
        "{}: column '{}' states no unit, and is read in {} like the times; head it '{} ({})' or '{} (s)'",
        file.string(), heading.written, unit.name, heading.written, unit.name, heading.written);
  }
}

}  // namespace raytrace::formats
