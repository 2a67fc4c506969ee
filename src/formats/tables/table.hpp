#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

#include "formats/tables/table_layout.hpp"

namespace raytrace::formats {

struct Row {
  std::int64_t line = 0;
  Cells cells;

  /// Empty past the row's end.
  std::string_view operator[](std::size_t column) const { return column < cells.size() ? cells[column] : ""; }
};

/// A text table as spreadsheets and people save it. Its rows stay on disk, and can be read many times.
class Table {
 public:
  /// Reads the whole file once, to count it and to learn its decimal mark. A first line that counts the
  /// rest is left out.
  Table(std::filesystem::path file, const TableRules& rules);

  const std::filesystem::path& file() const { return file_; }
  const TableLayout& layout() const { return layout_; }
  std::int64_t rows() const { return rows_; }
  std::int64_t cells() const { return cells_; }

  void for_each_row(const std::function<void(const Row&)>& visit) const;

  /// Refuses a row whose cells cannot be matched to `width` columns. Between blanks, the cells after the
  /// first `unshifted` may be missing or hold several words, if those first ones are all that is read.
  void check_width(const Row& row, std::size_t width, std::size_t unshifted = 0) const;

  /// Perhaps NaN or infinite. Refuses a cell that is no number, or could be two.
  double number(const Row& row, std::size_t column) const;
  double finite_number(const Row& row, std::size_t column) const;

 private:
  void scan_rows();
  bool starts_with_count(const TableRules& rules) const;

  std::filesystem::path file_;
  TableLayout layout_;
  std::string_view remedy_;  ///< a second one for a bad cell; a grid has none, as its other rows would move
  std::int64_t rows_ = 0, cells_ = 0;
  bool decimal_points_ = false, decimal_commas_ = false;  ///< seen in cells that allow nothing else
};

/// The survey's `columns`, with the header's units where they state none.
Headings given_headings(const Table& table, const std::vector<std::string>& columns);

/// Refuses a y column that varies, one row at a time.
class ConstantY {
 public:
  ConstantY(const Table& table, const Headings& headings);
  void check(const Row& row);
  std::optional<std::size_t> column() const { return column_; }

 private:
  const Table* table_;
  std::optional<std::size_t> column_;
  std::optional<double> first_;
};

}  // namespace raytrace::formats
