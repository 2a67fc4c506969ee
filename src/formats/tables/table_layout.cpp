#include "formats/tables/table_layout.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/text_lines.hpp"

namespace raytrace::formats {
namespace {

/// Of two that split a file equally well the earlier wins, as its cells may hold the later.
constexpr char separators[] = {';', '\t', '|', ',', blanks};

struct SampleLine {
  std::int64_t number = 0;
  std::string text;

  Cells split(char separator) const {
    Cells cells;
    split_cells(text, separator, cells);
    return cells;
  }
};

using SampleLines = std::span<const SampleLine>;

struct Sample {
  std::vector<SampleLine> rows, comments;
};

Sample read_sample(const std::filesystem::path& file) {
  constexpr std::size_t most_lines = 300;  // reaches past any title into the data
  constexpr std::size_t most_bytes = 1 << 20;
  constexpr std::size_t least_rows = 4;          // however long: a title, a header, units and data
  constexpr std::size_t longest_comment = 1000;  // it is kept only because it may be the header
  Sample sample;
  std::size_t bytes = 0;
  for (TextLines lines(file); sample.rows.size() < most_lines &&
                              (bytes < most_bytes || sample.rows.size() < least_rows) && lines.next();) {
    if (const auto comment = comment_in(lines.line())) {
      if (sample.comments.size() < most_lines)
        sample.comments.push_back({lines.number(), std::string(comment->substr(0, longest_comment))});
    } else if (!is_empty_row(lines.line())) {
      lines.join_quoted();
      sample.rows.push_back({lines.number(), std::string(lines.line())});
      bytes += lines.line().size();
    }
  }
  return sample;
}

std::size_t count_numbers(const Cells& cells) {
  return std::count_if(cells.begin(), cells.end(), [](std::string_view cell) { return !!read_number(cell); });
}

/// A sign of the wrong separator: "5 12" between commas, or "5," between blanks.
bool is_run_together(std::string_view cell) {
  const bool numerals = cell.find_first_not_of("0123456789+-.,; \t") == std::string_view::npos;
  return numerals && (cell.find_first_of("; \t") != std::string_view::npos || cell.ends_with(','));
}

bool splits_well(const SampleLine& line, char separator, const TableRules& rules) {
  const Cells cells = line.split(separator);
  return cells.size() >= 2 && count_numbers(cells) >= rules.least_numbers &&
         std::none_of(cells.begin(), cells.end(), is_run_together);
}

/// Tabs that merely line columns up leave empty cells that mean nothing.
bool tabs_are_padding(SampleLines lines) {
  const std::size_t width = lines.front().split(blanks).size();
  bool padded = false;
  for (const SampleLine& line : lines) {
    Cells cells = line.split('\t');
    padded |= std::erase(cells, std::string_view()) > 0;
    if ((cells.size() != width && cells.size() != 1) || line.split(blanks).size() != width) return false;
  }
  return padded;
}

/// `lines` start with the header, if there is one.
char choose_separator(SampleLines lines, bool headed, const TableRules& rules) {
  char best = blanks;
  std::ptrdiff_t most = 0;
  for (const char separator : separators) {
    const auto good =
        std::count_if(lines.begin() + (headed ? 1 : 0), lines.end(),
                      [&](const SampleLine& line) { return splits_well(line, separator, rules); });
    if (good > most) best = separator;
    most = std::max(most, good);
  }
  if (most == 0 && rules.least_numbers == 2) {  // a column is missing, which reading will show
    return choose_separator(lines, headed, {.least_numbers = 1});
  }
  return best == '\t' && tabs_are_padding(lines) ? blanks : best;
}

Headings headings_in(const SampleLine& line, char separator) {
  Headings headings;
  for (const std::string_view cell : line.split(separator)) {
    const bool loose_unit =
        separator == blanks && !headings.empty() && (cell.starts_with('(') || cell.starts_with('['));
    if (loose_unit) {
      headings.back() = parse_heading(fmt::format("{} {}", headings.back().written, cell));
    } else if (separator == blanks && cell.ends_with(':')) {  // "Columns: x z"
      headings.clear();
    } else {
      headings.push_back(parse_heading(cell));
    }
  }
  return headings;
}

/// A header may be typed with another separator than the data, whose own is tried first.
std::optional<Headings> known_header(const SampleLine& line, char preferred, const TableRules& rules) {
  constexpr std::size_t longest = 1 << 14;  // a longer line is a row of a matrix, and slow to try
  if (line.text.size() > longest) return std::nullopt;
  for (const char separator : {preferred, ';', '\t', '|', ',', blanks}) {
    // One heading may be a number, where that could not make the line a row of data.
    const std::size_t most_numbers = separator != blanks && rules.least_numbers > 1 ? 1 : 0;
    if (count_numbers(line.split(separator)) > most_numbers) continue;
    if (Headings headings = headings_in(line, separator); rules.is_header(headings)) return headings;
  }
  return std::nullopt;
}

/// The last of the first run of lines that could be the header; a title may use the same words.
std::optional<std::size_t> find_header(SampleLines rows, const TableRules& rules) {
  std::optional<std::size_t> header;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (known_header(rows[i], ';', rules)) {
      header = i;
    } else if (header && std::any_of(std::begin(separators), std::end(separators), [&](char separator) {
                 return splits_well(rows[i], separator, rules);
               })) {
      break;
    }
  }
  return header;
}

/// Takes the units from a row under the header, if it is one.
bool take_units_row(const SampleLine& line, const TableRules& rules, TableLayout& layout) {
  const Cells cells = line.split(layout.separator);
  Headings units;
  for (const std::string_view cell : cells) {
    const std::string word = text::lower(cell);
    units.push_back(rules.is_unit && rules.is_unit(word) ? Heading{.unit = word} : parse_heading(cell));
  }
  const auto bare_unit = [](const Heading& heading) { return heading.name.empty() && !heading.unit.empty(); };
  if (count_numbers(cells) > 0 || std::none_of(units.begin(), units.end(), bare_unit)) return false;
  if (layout.separator == blanks && units.size() != layout.header.size()) return false;
  for (std::size_t i = 0; i < std::min(units.size(), layout.header.size()); ++i) {
    if (!units[i].name.empty() || !units[i].unit.empty())
      layout.header[i].unit = bare_unit(units[i]) ? units[i].unit : cells[i];
  }
  return true;
}

void start_data(TableLayout& layout, SampleLines rows, std::size_t first, const std::filesystem::path& file) {
  if (first >= rows.size())
    refuse("file", file, "has no rows of data; check that it is the right file, and was saved whole");
  layout.first_line = rows[first].number;
  layout.width = rows[first].split(layout.separator).size();
}

TableLayout layout_under_header(SampleLines rows, std::size_t header, const TableRules& rules,
                                const std::filesystem::path& file) {
  TableLayout layout{.separator = choose_separator(rows.subspan(header), true, rules)};
  layout.header = known_header(rows[header], layout.separator, rules).value_or(Headings());
  layout.header_line = rows[header].number;
  layout.header_known = true;
  if (layout.header.size() == 1) layout.separator = blanks;
  const bool units = header + 1 < rows.size() && take_units_row(rows[header + 1], rules, layout);
  start_data(layout, rows, header + (units ? 2 : 1), file);
  for (const SampleLine& above : rows.first(header)) {
    if (layout.width < 2 || count_numbers(above.split(layout.separator)) != layout.width) continue;
    refuse_line(file, above.number, "data stand above the header in line {}; move the header up",
                layout.header_line);
  }
  return layout;
}

/// A code page's mark between thousands, or its dash for a minus, is left as an escape.
bool is_undecoded_number(std::string_view cell) {
  const std::string rest = text::with_escapes_as(cell, "");
  return rest.size() < cell.size() && rest.find_first_not_of("0123456789+-.,") == std::string::npos &&
         rest.find_first_of("0123456789") != std::string::npos;
}

/// Whether a row that is not data is a damaged one ("1OO 5", "n/a 5") and no title ("Line 7").
bool looks_damaged(const SampleLine& line, const SampleLine& data, char separator, const TableRules& rules) {
  const Cells cells = line.split(separator);
  const std::size_t width = data.split(separator).size();
  if (count_numbers(cells) == 0) return std::any_of(cells.begin(), cells.end(), is_undecoded_number);
  if (read_number(cells.front()) && cells.size() <= width) return true;
  const std::string first = text::lower(cells.front());
  const bool word =
      first.size() > 2 && first != "null" && first != "none" &&
      std::all_of(first.begin(), first.end(), [](char c) { return (c >= 'a' && c <= 'z') || c == ':'; });
  return cells.size() == width && !(word && width == 2 && separator == blanks && !rules.only_numbers);
}

/// "0.O5", or a mark for no value.
bool is_garbled_number(std::string_view cell) {
  return cell.find_first_of("0123456789+-.?") == 0 ||
         std::ranges::count(Cells{"na", "n/a", "null", "none"}, text::lower(cell)) > 0;
}

/// Alike but for their digits, as g1 and g12 are.
bool are_of_one_series(std::string_view a, std::string_view b) {
  const auto stem = [](std::string_view name) { return name.substr(0, name.find_first_of("0123456789")); };
  return !a.empty() && (a == b || (stem(a) != a && stem(b) != b && stem(a) == stem(b)));
}

/// Whether a line that holds no number has a garbled one where a row of names has its number, or a name like
/// that row's.
bool resembles_named_row(const Cells& cells, const Cells& row) {
  if (cells.size() > row.size() || count_numbers(cells) > 0 || count_numbers(row) == row.size()) return false;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (read_number(row[i]) ? is_garbled_number(cells[i]) : are_of_one_series(cells[i], row[i])) return true;
  }
  return false;
}

void note_titles(SampleLines titles, SampleLines data, TableLayout& layout) {
  for (const SampleLine& title : titles) {
    if (layout.header_known && title.number < layout.header_line) continue;
    layout.last_title = title.number;
    const Cells cells = title.split(layout.separator);
    const auto is_like = [&](const SampleLine& row) {
      return resembles_named_row(cells, row.split(layout.separator));
    };
    if (layout.doubtful_title == 0 && std::ranges::any_of(data, is_like))
      layout.doubtful_title = title.number;
  }
}

/// Failing one that keeps the rules, the first with a number, or just the first: reading it shows what is
/// wrong.
std::size_t find_data_row(SampleLines rows, char separator, const TableRules& rules) {
  std::optional<std::size_t> with_number;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Cells cells = rows[i].split(separator);
    const std::size_t numbers = count_numbers(cells);
    if (numbers >= (rules.only_numbers ? std::max<std::size_t>(cells.size(), 1) : rules.least_numbers))
      return i;
    if (numbers > 0 && !with_number) with_number = i;
  }
  return with_number.value_or(0);
}

/// As in "# shot depth" or "# offset depth vp", whose columns may well be the usual ones.
bool has_depth_second(const Headings& headings) {
  return headings.size() > 1 && !is_geographic(headings[0]) && names(headings[1], Role::z) &&
         !points_up(headings[1]);
}

/// "#x y" is no header that a reader can use, but it does say that the columns are not the usual ones.
void take_comment_as_header(const SampleLine& comment, const TableRules& rules, TableLayout& layout) {
  const auto all_known = [&](const Headings& headings) {
    return headings.size() == layout.width && std::any_of(headings.begin(), headings.end(), is_coordinate) &&
           std::all_of(headings.begin(), headings.end(), is_known) && !has_depth_second(headings);
  };
  std::optional<Headings> header = known_header(comment, layout.separator, rules);
  const bool usable = header && header->size() == layout.width;
  if (!usable && layout.header_known) return;
  if (!usable) header = known_header(comment, layout.separator, {.is_header = all_known});
  const auto may_be_usual = [&](const Headings& headings) {
    return headings.size() == layout.width && (headings[0].name == "x" || has_depth_second(headings));
  };
  if (!header && known_header(comment, layout.separator, {.is_header = may_be_usual}))
    layout.doubtful_comment = comment.number;
  if (!header) return;
  layout.header = *header;
  layout.header_line = comment.number;
  layout.header_known = usable;
}

TableLayout layout_without_header(const Sample& sample, const TableRules& rules,
                                  const std::filesystem::path& file) {
  TableLayout layout{.separator = choose_separator(sample.rows, false, rules)};
  std::size_t first = find_data_row(sample.rows, layout.separator, rules);
  while (first > 0 && looks_damaged(sample.rows[first - 1], sample.rows[first], layout.separator, rules))
    --first;
  start_data(layout, sample.rows, first, file);

  for (const SampleLine& comment : sample.comments) {
    if (comment.number > layout.first_line) break;
    take_comment_as_header(comment, rules, layout);
  }
  if (first > 0 && !layout.header_known && sample.rows[first - 1].number > layout.header_line &&
      headings_in(sample.rows[first - 1], layout.separator).size() == layout.width) {
    layout.header = headings_in(sample.rows[first - 1], layout.separator);
    layout.header_line = sample.rows[first - 1].number;
  }
  if (!rules.only_numbers)
    note_titles(SampleLines(sample.rows).first(first), SampleLines(sample.rows).subspan(first), layout);
  return layout;
}

bool is_plural_word(std::string_view cell) {
  const std::string word = text::lower(cell);
  return word.ends_with('s') && word.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
}

void note_count(SampleLines rows, const TableRules& rules, TableLayout& layout) {
  const auto first = std::find_if(rows.begin(), rows.end(),
                                  [&](const SampleLine& row) { return row.number == layout.first_line; });
  if (first + 1 == rows.end()) return;
  Cells cells = first->split(layout.separator);
  if (cells.size() == 1) split_cells(cells[0], blanks, cells);
  if (cells.size() == 2 && rules.least_numbers > 0 && is_plural_word(cells[1])) cells.pop_back();
  if (cells.empty() || cells.size() > (rules.only_numbers ? 3 : 1)) return;
  std::int64_t count = 1;
  for (const std::string_view cell : cells) {
    const std::int64_t factor = text::parse_integer(cell).value_or(0);
    if (factor < 1 || factor > INT32_MAX || count > INT32_MAX || cell.find('.') != std::string_view::npos)
      return;
    count *= factor;
  }
  layout.count = count;
  // Where only x is read, "100 Athens" above "200 Rome" is a point.
  const Cells next = first[1].split(layout.separator);
  const bool x_and_words = rules.least_numbers == 1 && count_numbers(next) == 1 && read_number(next[0]);
  layout.only_a_count = next.size() > cells.size() && !x_and_words;
}

}  // namespace

TableLayout find_layout(const std::filesystem::path& file, const TableRules& rules, std::int64_t count_line) {
  Sample sample = read_sample(file);
  std::erase_if(sample.rows, [&](const SampleLine& row) { return row.number == count_line; });
  const std::optional<std::size_t> header = find_header(sample.rows, rules);
  TableLayout layout = header ? layout_under_header(sample.rows, *header, rules, file)
                              : layout_without_header(sample, rules, file);
  if (count_line == 0) note_count(sample.rows, rules, layout);
  return layout;
}

}  // namespace raytrace::formats
