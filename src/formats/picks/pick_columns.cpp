#include "formats/picks/pick_columns.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "formats/refuse.hpp"
#include "formats/tables/cells.hpp"
#include "formats/tables/time_units.hpp"

namespace raytrace::formats {
namespace {

/// Refuses two.
template <class Test>
std::optional<std::size_t> only_column(const Headings& headings, const std::filesystem::path& file,
                                       Test is_wanted) {
  const auto first = std::ranges::find_if(headings, is_wanted);
  if (first == headings.end()) return std::nullopt;
  if (const auto second = std::find_if(first + 1, headings.end(), is_wanted); second != headings.end()) {
    refuse("file", file, "columns '{}' and '{}' could each be the one wanted; rename or remove the other",
           first->written, second->written);
  }
  return first - headings.begin();
}

/// Words come in ranks: the first rank that some heading has decides.
std::optional<std::size_t> column_named(const Headings& headings, const std::vector<Cells>& ranks,
                                        const std::filesystem::path& file) {
  for (const Cells& words : ranks) {
    const auto is_named = [&](const Heading& heading) { return std::ranges::count(words, heading.name) > 0; };
    if (const auto column = only_column(headings, file, is_named)) return column;
  }
  return std::nullopt;
}

struct TimeColumn {
  std::size_t index;
  const TimeWords& words;  ///< the rank that names it
};

/// Likewise for times.
std::optional<TimeColumn> time_column(const Headings& headings, std::span<const TimeWords> ranks,
                                      const std::filesystem::path& file) {
  for (const TimeWords& words : ranks) {
    const auto is_named = [&](const Heading& heading) { return words.match(heading); };
    if (const auto column = only_column(headings, file, is_named)) return TimeColumn{*column, words};
  }
  return std::nullopt;
}

/// In an export of residuals `t` is the prediction. `pick` may be a time, or the row's number.
const std::array<TimeWords, 3>& pick_time_ranks() {
  static const std::array ranks = {TimeWords({"observed", "tobs", "observedtime"}),
                                   TimeWords::usual_and({"picktime", "arrivaltime", "firstbreak", "fb"}),
                                   TimeWords({"pick"})};
  return ranks;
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
  if (const auto column = column_named(headings, {station_words(role)}, file)) return *column;
  refuse_missing_column(headings, role == Role::shot ? "shot" : "receiver", file);
}

TimeColumn pick_time_column(const Headings& headings, const std::filesystem::path& file, const Log& log) {
  const std::optional<TimeColumn> times = time_column(headings, pick_time_ranks(), file);
  if (!times) refuse_missing_column(headings, "time", file);
  const auto& [observed, usual, pick] = pick_time_ranks();
  const Heading& chosen = headings[times->index];
  for (const Heading& other : headings) {
    if (!usual.match(chosen) || !pick.match(other)) continue;
    log.warning("{}: the times are read from column '{}', not '{}'; head the right one 'observed'",
                file.string(), chosen.written, other.written);
  }
  return *times;
}

}  // namespace

bool PickColumns::is_time(const Heading& heading) {
  return std::ranges::any_of(pick_time_ranks(), [&](const TimeWords& words) { return words.match(heading); });
}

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
      receiver(station_column(headings, Role::receiver, file)),
      // In an export `phase` is a number.
      phase(column_named(
          headings, {{"phasename"}, {"phase"}, {"phasecode", "phaseid"}, {"phasetype"}, {"wave", "wavetype"}},
          file)),
      valid(column_named(headings, {{"valid"}}, file)),
      shot_name(column_named(headings, {{"shotname"}}, file)),
      receiver_name(column_named(headings, {{"receivername"}}, file)) {
  if (shot_name == shot) shot_name.reset();
  if (receiver_name == receiver) receiver_name.reset();
  const TimeColumn times = pick_time_column(headings, file, log);
  time = times.index;
  const TimeUnit* stated = times.words.stated_unit(headings[time], file);
  const TimeUnit& unit = stated != nullptr ? *stated : time_units().front();
  time_per_second_ = unit.per_second;
  description_ =
      fmt::format("times from column {} ('{}') in {}", time + 1, headings[time].written, unit.name);

  const std::array error_ranks = {
      TimeWords({"error", "err"}),
      TimeWords({"uncertainty", "unc", "sigma", "sigmat", "std", "stddev", "terr", "terror", "timeerror",
                 "pickerror", "timeuncertainty", "pickuncertainty"})};
  const std::optional<TimeColumn> errors = time_column(headings, error_ranks, file);
  if (!errors) return;
  error = errors->index;
  const Heading& heading = headings[errors->index];
  error_is_percent_ = heading.unit == "%" || heading.written.find('%') != std::string::npos;
  const TimeUnit* own = error_is_percent_ ? nullptr : errors->words.stated_unit(heading, file);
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

void report_invalid_rows(const std::filesystem::path& file, std::int64_t picks, std::int64_t rows,
                         const Log& log) {
  if (picks == 0) refuse("file", file, "marks all its picks as not valid; set valid to 1");
  if (picks < rows)
    log.warning("{}: {} of its {} rows {}", file.string(), rows - picks, rows,
                rows - picks == 1 ? "has valid = 0, and is no pick" : "have valid = 0, and are no picks");
}

}  // namespace raytrace::formats
