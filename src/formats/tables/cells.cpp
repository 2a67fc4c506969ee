#include "formats/tables/cells.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"

namespace raytrace::formats {
namespace {

using text::no_break_space;

/// Of a mark between thousands and the three digits after it.
constexpr std::size_t group_length = 4;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::string_view trim_cell(std::string_view cell) {
  cell = text::trim(cell);
  while (cell.starts_with(no_break_space)) cell = text::trim(cell.substr(no_break_space.size()));
  while (cell.ends_with(no_break_space))
    cell = text::trim(cell.substr(0, cell.size() - no_break_space.size()));
  return cell;
}

/// Where the quote that opens `rest` is closed; 0 if it opens with none, or none closes it.
std::size_t closing_quote(std::string_view rest) {
  if (!rest.starts_with('"')) return 0;
  for (std::size_t i = 1; i < rest.size(); ++i) {
    if (rest[i] != '"') continue;
    if (rest.substr(i + 1, 1) != "\"") return i;
    ++i;
  }
  return 0;
}

/// Removes the first cell from `rest`, up to its separator.
std::string_view take_cell(std::string_view& rest, char separator) {
  const std::size_t quote = closing_quote(rest);
  std::size_t end = quote;
  while (end < rest.size() && !(separator == blanks ? is_blank(rest[end]) : rest[end] == separator)) {
    if (rest[end] == ' ' && rest.substr(end, 3) == " # ")
      rest = rest.substr(0, end);  // "Shot #1" is no comment
    if (end < rest.size()) ++end;
  }
  const std::string_view cell = trim_cell(rest.substr(0, end));
  rest.remove_prefix(end);
  return quote > 0 && quote + 1 == cell.size() ? trim_cell(cell.substr(1, quote - 1)) : cell;
}

/// Thousands are marked by `group` or an apostrophe, in threes after a first group that does not start with
/// 0.
std::optional<double> read_with_marks(std::string cell, char decimal, char group) {
  std::replace(cell.begin(), cell.end(), group, '\'');
  const std::size_t first = std::min(cell.find_first_not_of("+-"), cell.size());
  const std::size_t end = std::min(cell.find_first_not_of("0123456789'", first), cell.size());
  if (cell.find('\'') != std::string::npos) {
    if (cell.rfind('\'') >= end || cell[first] == '0' || cell[first] == '\'' ||
        cell.find('e') != std::string::npos)
      return {};
    for (std::size_t i = first; i < end; ++i) {
      if ((cell[i] == '\'') != ((end - i) % group_length == 0)) return {};
    }
    std::erase(cell, '\'');
  }
  std::replace(cell.begin(), cell.end(), decimal, '.');
  return text::parse_number(cell);
}

WrittenNumber read_unusual_number(std::string_view written) {
  constexpr std::size_t longest = 64;  // over twice a double's digits and exponent
  if (written.empty() || written.size() > longest) return {};
  std::string cell = text::replaced(text::lower(written), "\u2212", "-");  // a typeset minus
  const std::string_view word = std::string_view(cell).substr(cell[0] == '-' || cell[0] == '+' ? 1 : 0);
  if (word == "nan" || word == "inf" || word == "infinity") {
    using Limits = std::numeric_limits<double>;
    const double value = word == "nan"    ? Limits::quiet_NaN()
                         : cell[0] == '-' ? -Limits::infinity()
                                          : Limits::infinity();
    return {value, value};
  }
  // Locales mark thousands with a no-break, narrow or thin space, or a typeset apostrophe.
  for (const char* mark : {"\u00A0", "\u202F", "\u2009", "\u2019"}) cell = text::replaced(cell, mark, "'");
  std::ranges::replace(cell, 'd', 'e');  // Fortran's exponent
  return {read_with_marks(cell, '.', ','), read_with_marks(cell, ',', '.')};
}

}  // namespace

void split_cells(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  while (true) {
    while (!line.empty() && is_blank(line.front()) && (separator == blanks || line.front() != separator))
      line.remove_prefix(1);
    if (line.empty() || (separator == blanks && !cells.empty() && comment_in(line))) break;
    cells.push_back(take_cell(line, separator));
    if (!line.empty()) line.remove_prefix(1);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::optional<std::string_view> comment_in(std::string_view line) {
  while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
  if (line.empty() || (line.front() >= '0' && line.front() <= '9')) return std::nullopt;
  // A spreadsheet's error value is a damaged cell, whose row must not vanish.
  for (const char* error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}) {
    if (line.starts_with(error)) return std::nullopt;
  }
  for (const std::string_view mark : {"#", "%", "!", "//", "```"}) {
    if (line.starts_with(mark)) return line.substr(std::min(line.find_first_not_of(mark), line.size()));
  }
  return std::nullopt;
}

bool is_empty_row(std::string_view line) {
  return line.find_first_not_of(" \t\f\v\x1A,;|\"-=+:") == std::string_view::npos;
}

std::string cell_text(std::string_view cell) { return text::replaced(cell, "\"\"", "\""); }

WrittenNumber read_number(std::string_view cell) {
  const std::optional<double> plain = text::parse_number(cell);
  if (!plain) return read_unusual_number(cell);
  const std::size_t point = cell.find('.');
  if (point == std::string_view::npos) return {plain, plain};
  return {plain,
          point + group_length == cell.size() ? read_with_marks(std::string(cell), ',', '.') : std::nullopt};
}

std::optional<double> read_point_number(std::string_view cell) {
  return cell.find(',') == std::string_view::npos ? read_number(cell).with_point : std::nullopt;
}

}  // namespace raytrace::formats
