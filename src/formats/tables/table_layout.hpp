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
  std::optional<std::int64_t> cells;  ///< how many the data have, if the survey says
  /// Knows units beyond those of lengths and rock, for a row of them under the header.
  std::function<bool(std::string_view)> is_unit;
};

struct TableLayout {
  char separator = blanks;
  std::int64_t first_line = 0;  ///< of the data
  std::size_t width = 0;        ///< cells in that line
  /// The row above the data if it passes `is_header` or else is as wide as they. A comment must be as wide,
  /// and pass or hold only known headings.
  Headings header;
  std::int64_t header_line = 0;
  bool header_known = false;          ///< it passed `is_header`
  std::int64_t doubtful_comment = 0;  ///< the line of one that names only x first, or depth second
  /// With no known header between them and the data: the last line taken for a title, and the first that is
  /// like a row of names whose number is garbled or missing ("A g1 0.O5"). 0 for none.
  std::int64_t last_title = 0, doubtful_title = 0;
  /// What the first line of the data would say if it were a count of the rest: "48", "48 shots", or in a
  /// table of only numbers the two or three sides of a grid.
  std::optional<std::int64_t> count;
  bool only_a_count = false;  ///< the next row is wider, so it can be nothing else
};

/// Looks at the first few hundred lines. Refuses a file without data. `count_line` is passed over.
TableLayout find_layout(const std::filesystem::path& file, const TableRules& rules,
                        std::int64_t count_line = 0);

}  // namespace raytrace::formats
