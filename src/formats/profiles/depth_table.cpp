#include <algorithm>
#include <limits>
#include <memory>

#include "base/text.hpp"
#include "formats/profiles/curves.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/nulls.hpp"
#include "formats/text_lines.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {
namespace {

/// As tables that come from well logs call it.
bool is_measured_depth(const Heading& heading) { return heading.name == "dept" || heading.name == "md"; }

std::optional<std::size_t> find_depth_column(const Headings& headings, const std::filesystem::path& file) {
  if (const auto column = find_column(headings, Role::z, file)) return column;
  const auto measured = std::ranges::find_if(headings, is_measured_depth);
  return measured == headings.end() ? std::nullopt : std::optional<std::size_t>(measured - headings.begin());
}

bool is_depth_header(const Headings& headings) {
  return headings.size() > 1 && (any_names(headings, Role::z) || find_depth_column(headings, {}));
}

TableRules depth_table_rules() { return {.least_numbers = 2, .is_header = is_depth_header}; }

/// A depth, or something that is known and is no other position.
bool belongs_in_profile(const Heading& heading) {
  if (names(heading, Role::z) || is_measured_depth(heading)) return true;
  if (is_coordinate(heading) || parse_length_unit(heading.unit)) return false;
  return is_known(heading) || names_a_quantity(heading) || !heading.unit.empty();
}

/// Three columns with no header are the nodes of a grid, whose title or comment may well speak of depth.
bool is_title_of_nodes(const std::filesystem::path& file, const TableLayout& layout) {
  constexpr std::size_t node_columns = 3;
  if (layout.width != node_columns) return false;
  TextLines lines(file);
  while (lines.number() < layout.header_line && lines.next()) {
  }
  if (comment_in(lines.line())) return !std::ranges::all_of(layout.header, belongs_in_profile);
  // Only between separators can a first row lack its last cells.
  return layout.header.size() != node_columns &&
         (layout.separator == blanks || lines.line().find(layout.separator) == std::string_view::npos);
}

}  // namespace

bool has_depth_header(const std::filesystem::path& file) {
  TableLayout layout = find_layout(file, depth_table_rules());
  if (layout.only_a_count) layout = find_layout(file, depth_table_rules(), layout.first_line);
  return layout.header_known && !any_names(layout.header, Role::x) && !is_title_of_nodes(file, layout);
}

Curves open_depth_table(const std::filesystem::path& file, const std::vector<std::string>& columns) {
  const auto table = std::make_shared<const Table>(file, depth_table_rules());
  const Headings headings = columns.empty() ? table->layout().header : given_headings(*table, columns);
  const std::optional<std::size_t> depth = find_depth_column(headings, file);
  if (!depth)
    refuse("columns", file,
           "has no depth column; add a header, or name the columns as in `columns: [depth, vp]`");
  if (any_names(headings, Role::x)) {
    refuse(
        "file", file,
        "has an x column, so it is no profile; give it as a grid, as in vp: {{file: ...}}, with a header and "
        "no `columns`");
  }
  const auto for_each_row = [=](const std::function<void(const Row&)>& visit) {
    ConstantY y(*table, headings);
    table->for_each_row([&](const Row& row) {
      if (row.cells.size() > 1 || read_number(row[0])) table->check_width(row, headings.size());
      if (row.cells.size() > 1) y.check(row);
      visit(row);
    });
  };
  const auto number = [=](const Row& row, std::size_t column) {
    return is_null_word(row[column]) ? std::numeric_limits<double>::quiet_NaN() : table->number(row, column);
  };
  return {file, "a table", headings, *depth, for_each_row, number};
}

}  // namespace raytrace::formats
