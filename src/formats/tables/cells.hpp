#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The cells of one line of a text table, and the numbers in them.
namespace raytrace::formats {

using Cells = std::vector<std::string_view>;

/// As a separator, any run of spaces and tabs.
constexpr char blanks = ' ';

/// The cells, trimmed and unquoted, without a closing comment or empty cells at the end.
void split_cells(std::string_view line, char separator, Cells& cells);

/// What follows the mark (#, %, !, // or a code fence) if the whole line is a comment.
std::optional<std::string_view> comment_in(std::string_view line);

/// Whether a line holds only blanks, separators and ruling.
bool is_empty_row(std::string_view line);

/// A cell as a name: with doubled quotes undone.
std::string cell_text(std::string_view cell);

/// A cell's value under each convention that allows it: 1.234 is two numbers, 1,234.5 and 12,5 one each.
struct WrittenNumber {
  std::optional<double> with_point, with_comma;

  explicit operator bool() const { return with_point || with_comma; }
};

/// Also takes nan, inf, Fortran's 1.5D3, a typeset minus and grouped thousands.
WrittenNumber read_number(std::string_view cell);

/// For formats that programs write, where a decimal has a point and a comma is a fault.
std::optional<double> read_point_number(std::string_view cell);

}  // namespace raytrace::formats
