#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "formats/tables/cells.hpp"
#include "formats/tables/headings.hpp"

namespace raytrace::formats {

/// What a reader expects of a table, which tells its rows from titles and its separator from decimal commas.
struct TableRules {
  std::size_t least_numbers = 2;  ///< in a row of several cells
  bool only_numbers = false;      ///< unless a header says more; a row may then be a single cell
  std::function<bool(const Headings&)> is_header;
};

struct TableLayout {
  char separator = blanks;
  std::int64_t first_line = 0;  ///< of the data
  std::size_t width = 0;        ///< cells in that line
  /// The row above the data if it passes `is_header` or else is as wide as they; a comment only if both.
  Headings header;
  std::int64_t header_line = 0;
  bool header_known = false;  ///< it passed `is_header`
};

/// Looks at the first few hundred lines. Refuses a file without data.
TableLayout find_layout(const std::filesystem::path& file, const TableRules& rules);

}  // namespace raytrace::formats
