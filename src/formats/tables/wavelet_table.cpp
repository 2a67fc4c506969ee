#include "formats/tables/wavelet_table.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/table.hpp"
#include "formats/tables/time_units.hpp"

namespace raytrace::formats {
namespace {

/// The empty word lets a unit stand alone, as in "ms".
TimeWords wavelet_time_words() { return TimeWords::usual_and({"lag", "delay", "tau", ""}); }

bool is_wavelet_time(const Heading& heading) {
  return heading.name.empty() ? time_unit_spelt(heading.unit) != nullptr
                              : wavelet_time_words().match(heading);
}

bool is_wavelet_amplitude(const Heading& heading) {
  return std::ranges::count(Cells{"amplitude", "amplitudes", "amp", "ampl", "a", "wavelet", "w", "value"},
                            heading.name) > 0;
}

/// From the survey's `columns`, else the header, else t and amplitude if the table has just two columns.
Headings wavelet_headings(const Table& table, const std::vector<std::string>& columns, const Log& log) {
  const TableLayout& layout = table.layout();
  if (!columns.empty()) return given_headings(table, columns);
  const auto tells = [](const Heading& heading) {
    return is_wavelet_time(heading) || is_wavelet_amplitude(heading) || !heading.unit.empty();
  };
  if (std::ranges::any_of(layout.header, tells)) return layout.header;
  if (layout.width != 2) {
    refuse(
        "columns", table.file(), "has {}",
        layout.width < 2
            ? "one column; add one of times, with t = 0 at the arrival"
            : "more than two columns and no header that names t and amplitude; add one, or name each as in "
              "`columns: [t, amplitude, skip]`");
  }
  if (layout.header_line > 0) {
    log.warning(
        "{}:{}: taken for a title; the columns are read as t and amplitude unless `columns` says otherwise",
        table.file().string(), layout.header_line);
  }
  return {parse_heading("t"), parse_heading("amplitude")};
}

std::size_t wavelet_column(const Table& table, const Headings& headings, bool (*is_wanted)(const Heading&),
                           std::string_view wanted) {
  const auto count = std::ranges::count_if(headings, is_wanted);
  if (count == 1) return std::ranges::find_if(headings, is_wanted) - headings.begin();
  refuse("columns", table.file(),
         "has {} {} column among '{}'; name the columns in order, as in `columns: [t, amplitude{}]`",
         count == 0 ? "no" : "more than one", wanted, listed(headings), headings.size() > 2 ? ", skip" : "");
}

}  // namespace

WaveletTable read_wavelet_table(const std::filesystem::path& file, const std::vector<std::string>& columns,
                                std::int64_t most_rows, const Log& log) {
  constexpr std::int64_t least_rows = 3;
  const auto is_header = [](const Headings& headings) {
    return std::ranges::any_of(headings, is_wavelet_time) &&
           std::ranges::any_of(headings, is_wavelet_amplitude);
  };
  const auto is_unit = [](std::string_view word) { return time_unit_spelt(word) != nullptr; };
  const Table table(file, {.is_header = is_header, .is_unit = is_unit});
  if (table.rows() > most_rows)
    refuse("file", file, "has {} rows, past the limit of {}; thin or shorten it", table.rows(), most_rows);
  const Headings headings = wavelet_headings(table, columns, log);
  const std::size_t time = wavelet_column(table, headings, is_wavelet_time, "t");
  const std::size_t amplitude =
      headings.size() == 2 ? 1 - time : wavelet_column(table, headings, is_wavelet_amplitude, "amplitude");
  const TimeUnit* stated = wavelet_time_words().stated_unit(headings[time], file);
  const TimeUnit& unit = stated != nullptr ? *stated : time_units().front();

  WaveletTable wavelet = {.states_unit = stated != nullptr};
  table.for_each_row([&](const Row& row) {
    const double t = table.finite_number(row, time) / unit.per_second;
    wavelet.amplitude.push_back(table.finite_number(row, amplitude));
    table.check_width(row, headings.size(), std::max(time, amplitude) == 1 ? 2 : 0);
    if (!wavelet.t.empty() && !(t > wavelet.t.back())) {
      refuse_line(file, row.line,
                  "t is {}, which is no later than in line {}; sort the rows, remove a repeated one, or give "
                  "the times more digits",
                  text::excerpt(row[time]), wavelet.lines.back());
    }
    wavelet.t.push_back(t);
    wavelet.lines.push_back(row.line);
  });
  if (table.rows() < least_rows)
    refuse("file", file, "needs at least {} rows; copy it again if it was cut short", least_rows);
  if (std::ranges::count(wavelet.amplitude, 0.0) == table.rows())
    refuse("file", file, "every amplitude in column {} is 0; check the column, or save it with more digits",
           amplitude + 1);
  log.info(
      "read a wavelet of {} rows from {}, line {} on: t from column {} in {} ({}), {:g} to {:g} s; amplitude "
      "from column {}",
      table.rows(), file.string(), table.layout().first_line, time + 1, unit.name,
      stated == nullptr ? "default" : "stated", wavelet.t.front(), wavelet.t.back(), amplitude + 1);
  return wavelet;
}

}  // namespace raytrace::formats
