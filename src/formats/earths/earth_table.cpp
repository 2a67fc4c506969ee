#include "formats/earths/earth_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/cells.hpp"
#include "formats/text_lines.hpp"

namespace raytrace::formats {
namespace {

/// Depth, vp and vs; then perhaps density, Qp and Qs.
constexpr std::size_t least_earth_columns = 3;
constexpr std::int64_t tvel_titles = 2;

/// A line that holds more than comments.
struct EarthLine {
  std::int64_t number = 0;
  std::string text;

  Cells cells() const {
    Cells all;
    split_cells(text, blanks, all);
    return all;
  }
  std::size_t numbers() const {
    return std::ranges::count_if(cells(), [](std::string_view cell) { return !!read_number(cell); });
  }
};

/// Removes all after # or //, and /* ... */, which may span lines. `opened` is the line of an open one, or 0.
std::string without_comments(std::string_view line, std::int64_t number, std::int64_t& opened) {
  std::string kept;
  while (true) {
    const std::size_t mark =
        opened > 0 ? line.find("*/") : std::min({line.find("/*"), line.find("//"), line.find('#')});
    if (opened == 0) kept.append(line.substr(0, mark)).push_back(' ');
    if (mark == std::string_view::npos || (opened == 0 && line.substr(mark, 2) != "/*")) return kept;
    line.remove_prefix(mark + 2);
    opened = opened > 0 ? 0 : number;
  }
}

std::vector<EarthLine> read_earth_lines(const std::filesystem::path& file) {
  constexpr std::size_t most_lines = 200'000;  // bounds the memory that a wrong file can take
  std::vector<EarthLine> kept;
  std::int64_t opened = 0;
  for (TextLines lines(file); lines.next();) {
    if (opened == 0 && comment_in(lines.line())) continue;
    // A spreadsheet's error value, such as #N/A, starts a row that must not vanish.
    const bool error_value = opened == 0 && text::trim(lines.line()).starts_with('#');
    EarthLine line = {lines.number(), error_value ? std::string(lines.line())
                                                  : without_comments(lines.line(), lines.number(), opened)};
    if (is_empty_row(line.text) || comment_in(line.text) || line.cells().empty()) continue;
    if (kept.size() == most_lines)
      refuse("file", file, "is past the limit of {} lines; thin them", most_lines);
    kept.push_back(std::move(line));
  }
  if (opened > 0)
    refuse_line(file, opened, "the comment that starts with /* is never closed; end it with */");
  return kept;
}

/// None unless it has depth, vp and vs, and nothing but numbers. A density of 0 or NaN stands for none, and
/// an infinite Q for no attenuation.
std::optional<EarthRow> row_in(const EarthLine& line) {
  std::vector<double> numbers;
  for (const std::string_view cell : line.cells()) {
    const std::optional<double> number = read_point_number(cell);
    if (!number || (numbers.size() < least_earth_columns && !std::isfinite(*number))) return std::nullopt;
    numbers.push_back(std::isinf(*number) ? 0 : *number);
  }
  if (numbers.size() < least_earth_columns) return std::nullopt;
  const auto stated = [&](std::size_t i) {
    return i < numbers.size() && !std::isnan(numbers[i]) ? std::optional(numbers[i]) : std::nullopt;
  };
  return EarthRow{numbers[0], numbers[1], numbers[2], stated(3) == 0 ? std::nullopt : stated(3),
                  stated(4),  stated(5),  {},         line.number};
}

[[noreturn]] void refuse_row(const std::filesystem::path& file, const EarthLine& line) {
  const Cells cells = line.cells();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::optional<double> number = read_point_number(cells[i]);
    if (number && (i >= least_earth_columns || std::isfinite(*number))) continue;
    refuse_line(file, line.number, "'{}' is not a number; write numbers with a decimal point, between spaces",
                text::excerpt(cells[i]));
  }
  refuse_line(file, line.number, "has {}; every row needs depth, vp and vs",
              text::counted(cells.size(), "cell"));
}

/// To TauP the first two lines are titles, whatever they hold. So that a file without them loses no rows, one
/// that is a sound row like the one below it counts as such.
std::size_t count_titles(const std::vector<EarthLine>& lines) {
  std::size_t titles = 0;
  for (std::size_t i = 0; i < std::min<std::size_t>(tvel_titles, lines.size()); ++i) {
    const EarthLine& line = lines[i];
    const bool wordy = line.numbers() < std::max(least_earth_columns, line.cells().size() - 1);
    const std::optional<EarthRow> row = row_in(line);
    const std::optional<EarthRow> next = i + 1 < lines.size() ? row_in(lines[i + 1]) : std::nullopt;
    const bool leads_on =
        row && material_fault(*row).empty() &&
        (!next || (row->depth <= next->depth && line.cells().size() == lines[i + 1].cells().size()));
    if (line.number <= tvel_titles ? !leads_on : wordy && titles == i) titles = i + 1;
  }
  return titles;
}

/// A name may be several words, as in "outer core".
std::string name_in(const Cells& cells) {
  std::string name;
  for (const std::string_view cell : cells) name += (name.empty() ? "" : " ") + cell_text(cell);
  return name;
}

/// TauP has no use for density, so files hold it in either unit.
void convert_densities(std::vector<EarthRow>& rows, const std::filesystem::path& file, const Log& log) {
  constexpr double densest = 100;  // g/cm3; more than in any planet, less than rock's in kg/m3
  const auto too_dense = [](const EarthRow& row) { return row.density.value_or(0) > densest; };
  const auto first = std::ranges::find_if(rows, too_dense);
  if (first == rows.end()) return;
  if (!std::ranges::all_of(rows, too_dense))
    refuse_line(file, first->line, "density is {}; it must be in g/cm3, as in the other rows",
                first->density.value_or(0));
  log.warning("{}: its densities are too great for g/cm3, and are read as kg/m3", file.string());
  for (EarthRow& row : rows) row.density = row.density.value_or(0) / 1000;
}

}  // namespace

std::vector<EarthRow> read_earth_table(const std::filesystem::path& file, EarthFormat format,
                                       const Log& log) {
  const std::vector<EarthLine> lines = read_earth_lines(file);
  EarthRows gathered(file, log);
  for (std::size_t i = 0, titles = format == EarthFormat::tvel ? count_titles(lines) : 0; i < lines.size();
       ++i) {
    const EarthLine& line = lines[i];
    const Cells cells = line.cells();
    if (i < titles) {
      if (line.numbers() >= least_earth_columns && read_number(cells.front()))
        log.warning("{}:{}: taken for one of the two titles, as in TauP", file.string(), line.number);
    } else if (std::optional<EarthRow> row = row_in(line)) {
      gathered.add(std::move(*row));
    } else if (format == EarthFormat::nd && line.numbers() < 2 &&
               (cells.size() == 1 || !read_number(cells.front()))) {
      gathered.add_name(name_in(cells), line.number);
    } else {
      refuse_row(file, line);
    }
  }
  std::vector<EarthRow> rows = gathered.finish();
  convert_densities(rows, file, log);
  return rows;
}

}  // namespace raytrace::formats
