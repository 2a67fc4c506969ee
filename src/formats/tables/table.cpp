#include "formats/tables/table.hpp"

#include <cmath>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/text_lines.hpp"

namespace raytrace::formats {

Table::Table(std::filesystem::path file, const TableRules& rules)
    : file_(std::move(file)),
      layout_(find_layout(file_, rules)),
      remedy_(rules.only_numbers ? "" : ", or put # before the line") {
  scan_rows();
  if (!starts_with_count(rules)) return;
  layout_ = find_layout(file_, rules, layout_.first_line);
  scan_rows();
}

bool Table::starts_with_count(const TableRules& rules) const {
  if (!layout_.count || cells_ == rules.cells) return false;
  const std::int64_t count = *layout_.count;
  const bool counts_rows = count == rows_ - 1;
  // A grid's values may be wrapped in any way, so there only the survey's shape can show a count.
  if (rules.only_numbers) {
    const bool counts_cells = count == cells_ - std::int64_t(layout_.width);
    return (counts_rows || counts_cells) && (layout_.only_a_count || count == rules.cells);
  }
  if (layout_.only_a_count && !counts_rows && !layout_.header_known) {
    refuse_line(file_, layout_.first_line,
                "this looks like a count of {}, but {} follow; correct the line or remove it, or copy the "
                "file again if it was cut short",
                text::counted(count, "row"), rows_ - 1);
  }
  return layout_.only_a_count && counts_rows;
}

void Table::scan_rows() {
  rows_ = cells_ = 0;
  for_each_row([&](const Row& row) {
    ++rows_;
    cells_ += std::ssize(row.cells);
    for (const std::string_view cell : row.cells) {
      const bool commas = cell.find(',') != std::string_view::npos;
      if (commas ? decimal_commas_ : decimal_points_) continue;
      const WrittenNumber written = read_number(cell);
      decimal_points_ |= written.with_point && !written.with_comma;
      decimal_commas_ |= written.with_comma && !written.with_point;
    }
  });
}

void Table::for_each_row(const std::function<void(const Row&)>& visit) const {
  Row row;
  for (TextLines lines(file_); lines.next();) {
    if (lines.number() < layout_.first_line || is_empty_row(lines.line()) || comment_in(lines.line()))
      continue;
    lines.join_quoted();
    row.line = lines.number();
    split_cells(lines.line(), layout_.separator, row.cells);
    if (!row.cells.empty()) visit(row);
  }
}

void Table::check_width(const Row& row, std::size_t width, std::size_t unshifted) const {
  const std::size_t count = row.cells.size();
  const bool remark = unshifted > 0 && unshifted < width && count >= unshifted;
  if (count == width || (layout_.separator == blanks ? remark : count < width)) return;
  refuse_line(file_, row.line, "has {}, but the table has {}; {}", text::counted(count, "cell"),
              text::counted(width, "column"),
              count < width ? "fill in the missing ones"
              : layout_.separator == ','
                  ? "write decimals with a point and no commas between thousands, and quote text"
                  : "remove the extra ones, or put text that holds the separator in quotes");
}

double Table::number(const Row& row, std::size_t column) const {
  const std::string_view cell = row[column];
  const auto [with_point, with_comma] = read_number(cell);
  if (with_point && (!with_comma || !(std::abs(*with_point - *with_comma) > 0))) return *with_point;
  if (with_comma && !with_point) return *with_comma;
  if (!with_point || !with_comma) {
    const std::string heading =
        column < layout_.header.size() ? " (" + layout_.header[column].written + ")" : "";
    refuse_line(
        file_, row.line, "column {}{} {}; write a number there{}", column + 1, heading,
        cell.empty() ? "is empty" : fmt::format("holds '{}', which is not a number", text::excerpt(cell)),
        remedy_);
  }
  // The cell reads two ways. The table's other cells decide, and failing them the custom of its separator.
  if (decimal_points_ != decimal_commas_) return decimal_points_ ? *with_point : *with_comma;
  if (!decimal_commas_ && cell.find('.') != std::string_view::npos) return *with_point;
  if (!decimal_points_ && layout_.separator == ';') return *with_comma;
  refuse_line(file_, row.line,
              "'{}' could be {} or {}; write decimals with a point, and thousands with no mark",
              text::excerpt(cell), *with_point, *with_comma);
}

double Table::finite_number(const Row& row, std::size_t column) const {
  const double value = number(row, column);
  if (std::isfinite(value)) return value;
  refuse_line(file_, row.line, "column {} holds '{}'; write a finite number there{}", column + 1,
              text::excerpt(row[column]), remedy_);
}

Headings given_headings(const Table& table, const std::vector<std::string>& columns) {
  const TableLayout& layout = table.layout();
  if (columns.size() != layout.width && columns.size() != layout.header.size()) {
    refuse("columns", table.file(),
           "`columns` names {}, but line {} has {}; name each one, with `skip` for those not wanted",
           text::counted(columns.size(), "column"), layout.first_line, layout.width);
  }
  Headings headings;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Heading& heading = headings.emplace_back(parse_heading(columns[i]));
    if (heading.unit.empty() && layout.header.size() == columns.size()) heading.unit = layout.header[i].unit;
  }
  return headings;
}

ConstantY::ConstantY(const Table& table, const Headings& headings)
    : table_(&table), column_(find_column(headings, Role::y, table.file(), "")) {}

void ConstantY::check(const Row& row) {
  if (!column_ || row[*column_].empty()) return;
  const double y = table_->finite_number(row, *column_);
  if (y != first_.value_or(y)) {
    refuse_line(table_->file(), row.line,
                "y is {} here and {} above, but the model is 2-D; give x as distance along the line, and "
                "remove the y column, or make the model 3-D with model.y",
                y, first_.value_or(y));
  }
  first_ = y;
}

}  // namespace raytrace::formats
