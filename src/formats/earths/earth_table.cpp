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
constexpr std::size_t most_earth_columns = 6;

/// Gathers rows, checking each against those above it.
class EarthRows {
 public:
  explicit EarthRows(std::filesystem::path file) : file_(std::move(file)) {}

  bool empty() const { return rows_.empty(); }

  void add_name(std::string name, std::int64_t line) {
    const auto same = [&](const EarthRow& row) { return row.name == name; };
    if (!name_.empty())
      refuse_line(file_, line, "'{}' follows the name '{}'; a discontinuity has one name",
                  text::excerpt(name), text::excerpt(name_));
    if (std::any_of(rows_.begin(), rows_.end(), same))
      refuse_line(file_, line, "'{}' already names a discontinuity; rename one", text::excerpt(name));
    name_ = std::move(name);
  }

  void add(const Cells& cells, std::int64_t line) {
    constexpr std::size_t most_rows = 100'000;  // published models have hundreds
    if (rows_.size() == most_rows) refuse("file", file_, "is past the limit of {} rows", most_rows);
    if (cells.size() < least_earth_columns || cells.size() > most_earth_columns ||
        (!empty() && cells.size() != width_)) {
      refuse_line(file_, line,
                  "has {} cells; every row needs depth, vp and vs, and the same of density, Qp and Qs",
                  cells.size());
    }
    width_ = cells.size();
    std::optional<double> numbers[most_earth_columns];
    for (std::size_t i = 0; i < cells.size(); ++i) numbers[i] = number_in(cells[i], line);
    const EarthRow row{numbers[0].value_or(0),
                       numbers[1].value_or(0),
                       numbers[2].value_or(0),
                       numbers[3],
                       numbers[4],
                       numbers[5],
                       std::exchange(name_, {}),
                       line};
    check_material(row);
    check_depth(row);
    rows_.push_back(row);
  }

  std::vector<EarthRow> finish() {
    if (!name_.empty())
      refuse("file", file_, "ends with the name '{}'; add the rows below it, or remove it",
             text::excerpt(name_));
    if (empty() || rows_.back().depth == rows_.front().depth)
      refuse("file", file_, "needs rows of depth, vp and vs at two depths or more");
    return std::move(rows_);
  }

 private:
  double number_in(std::string_view cell, std::int64_t line) const {
    const std::optional<double> number = read_point_number(cell);
    if (number && std::isfinite(*number)) return *number;
    refuse_line(file_, line, "'{}' is not a number; write numbers with a decimal point, between spaces",
                text::excerpt(cell));
  }

  void check_material(const EarthRow& row) const {
    constexpr double fastest = 100;  // km/s; more than in any planet, less than rock's in m/s
    constexpr double densest = 100;  // g/cm3; likewise
    if (row.vp <= 0 || row.vp > fastest)
      refuse_line(file_, row.line, "vp is {}; it must be positive, and in km/s", row.vp);
    if (row.vs < 0 || row.vs >= row.vp)
      refuse_line(file_, row.line, "vs is {}; it must be 0 or more, and less than vp, {}", row.vs, row.vp);
    if (row.density && (*row.density <= 0 || *row.density > densest))
      refuse_line(file_, row.line, "density is {}; it must be positive, and in g/cm3", *row.density);
    const double least_q = std::min(row.qp.value_or(0), row.qs.value_or(0));
    if (least_q < 0) refuse_line(file_, row.line, "Q is {}; it cannot be negative", least_q);
  }

  void check_depth(const EarthRow& row) const {
    if (!empty() && row.depth < rows_.back().depth) {
      refuse_line(file_, row.line, "depth {} follows {}; list depths, not radii, from the surface down",
                  row.depth, rows_.back().depth);
    }
    if (rows_.size() >= 2 && row.depth == rows_[rows_.size() - 2].depth) {
      refuse_line(file_, row.line,
                  "depth {} comes a third time; keep the rows just above and just below the interface",
                  row.depth);
    }
  }

  std::filesystem::path file_;
  std::vector<EarthRow> rows_;
  std::size_t width_ = 0;
  std::string name_;  ///< for the next row
};

/// A name may be several words, as in "outer core".
std::string name_in(const Cells& cells) {
  std::string name;
  for (const std::string_view cell : cells) name += (name.empty() ? "" : " ") + cell_text(cell);
  return name;
}

/// Removes /* ... */, which may span lines.
std::string without_block_comments(std::string_view line, bool& inside) {
  std::string kept;
  while (true) {
    const std::size_t mark = line.find(inside ? "*/" : "/*");
    if (!inside) kept.append(line.substr(0, mark)).push_back(' ');
    if (mark == std::string_view::npos) return kept;
    line.remove_prefix(mark + 2);
    inside = !inside;
  }
}

}  // namespace

std::vector<EarthRow> read_earth_table(const std::filesystem::path& file, EarthFormat format) {
  EarthRows rows(file);
  Cells cells;
  bool in_comment = false;
  int titles = format == EarthFormat::tvel ? 2 : 0;
  for (TextLines lines(file); lines.next();) {
    const std::string line = without_block_comments(lines.line(), in_comment);
    split_cells(line, blanks, cells);
    if (cells.empty() || is_empty_row(line) || comment_in(line)) continue;
    const auto numbers =
        std::count_if(cells.begin(), cells.end(), [](std::string_view cell) { return !!read_number(cell); });
    // A .tvel file that lacks its two titles loses no rows.
    if (rows.empty() && numbers < std::max<std::ptrdiff_t>(least_earth_columns, std::ssize(cells) - 1) &&
        titles-- > 0)
      continue;
    if (format == EarthFormat::nd && numbers < 2 && (cells.size() == 1 || !read_number(cells.front()))) {
      rows.add_name(name_in(cells), lines.number());
    } else {
      rows.add(cells, lines.number());
    }
  }
  return rows.finish();
}

}  // namespace raytrace::formats
