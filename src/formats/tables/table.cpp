#include "formats/tables/table.hpp"

#include <cmath>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/text_lines.hpp"

namespace raytrace::formats {

Table::Table(std::filesystem::path file, const TableRules& rules)
    : file_(std::move(file)), layout_(find_layout(file_, rules)) {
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
  refuse_line(file_, row.line, "has {} cells, but the table has {} columns; {}", count, width,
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
        file_, row.line, "column {}{} {}; write a number there, or put # before the line", column + 1,
        heading,
        cell.empty() ? "is empty" : fmt::format("holds '{}', which is not a number", text::excerpt(cell)));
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
  refuse_line(file_, row.line, "column {} holds '{}'; write a finite number there, or put # before the line",
              column + 1, text::excerpt(row[column]));
}

ConstantY::ConstantY(const Table& table, const Headings& headings)
    : table_(&table), column_(find_column(headings, Role::y, table.file())) {}

void ConstantY::check(const Row& row) {
  if (!column_ || row[*column_].empty()) return;
  const double y = table_->finite_number(row, *column_);
  if (y != first_.value_or(y)) {
    refuse_line(table_->file(), row.line,
                "y is {} here and {} above, but the model is 2-D; give x as distance along the line, and "
                "remove the y column",
                y, first_.value_or(y));
  }
  first_ = y;
}

}  // namespace raytrace::formats
