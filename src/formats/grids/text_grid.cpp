#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "formats/grids/node_table.hpp"
#include "formats/grids/streams.hpp"
#include "formats/profiles/curves.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/nulls.hpp"
#include "formats/tables/table.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {
namespace {

std::size_t value_column(const Table& table, const Headings& header, const GridRequest& request) {
  constexpr Role roles[] = {Role::vp, Role::vs, Role::density, Role::q, Role::z};
  std::vector<std::size_t> others;
  Cells offered;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (request.dataset && header[i].name == parse_heading(*request.dataset).name) return i;
    if (names(header[i], Role::x) || names(header[i], Role::y) || header[i].name.empty() ||
        (names(header[i], Role::z) && !request.is_surface()))
      continue;
    others.push_back(i);
    offered.push_back(header[i].written);
  }
  if (!request.dataset) {
    if (is_anisotropy(request.quantity)) {
      if (const auto named = find_curves(header, request.quantity); named.size() == 1) return named[0];
    } else if (const auto named =
                   find_column(header, roles[static_cast<int>(request.quantity)], table.file(), "dataset")) {
      return *named;
    }
    if (others.size() == 1) return others[0];
  }
  if (others.empty())
    refuse("file", table.file(), "has no column of values beside x and {}; add one",
           request.directions(2)[1]);
  refuse("dataset", table.file(), "has no column named '{}'; set `dataset` to {}",
         request.dataset ? text::excerpt(*request.dataset) : std::string(name_of(request.quantity)),
         text::excerpt(text::one_of(offered), list_excerpt));
}

Role role_of(char direction) { return direction == 'x' ? Role::x : direction == 'y' ? Role::y : Role::z; }

/// Whether a table has a y column with more than one value in it.
bool y_varies(const Table& table, const Headings& header) {
  const std::optional<std::size_t> column = find_column(header, Role::y, table.file(), "");
  if (!column) return false;
  std::optional<double> first;
  bool varies = false;
  table.for_each_row([&](const Row& row) {
    if (varies || row[*column].empty()) return;
    table.check_width(row, header.size());
    const double y = table.finite_number(row, *column);
    varies = y != first.value_or(y);
    first = y;
  });
  return varies;
}

/// Columns that a header names. `axes` has no say in which is which.
StoredGrid open_named_columns(const SharedTable& table, const Headings& header, const GridRequest& request) {
  const bool volume = !request.is_surface() && request.axes.size() != 2 && y_varies(*table, header);
  const std::string directions = request.directions(volume ? 3 : 2);
  StoredGrid grid{.order = request.axes.size() == directions.size() ? request.axes : directions};
  NodeColumns columns{.width = header.size()};
  for (const char direction : grid.order) {
    const std::optional<std::size_t> column = find_column(header, role_of(direction), request.file, "");
    if (!column)
      refuse("columns", request.file, "`columns` has no {}; name x, y and z or elevation", direction);
    columns.coordinates.push_back(*column);
  }
  columns.value = value_column(*table, header, request);
  const Heading& values = header[columns.value];
  grid.name = values.name;
  grid.units = values.unit;
  if (request.is_surface() && !request.units) {
    if (const std::optional<LengthUnit> unit = length_unit_of(values, request.file))
      grid.units = name_of(*unit);
  }
  find_lattice(grid, *table, columns);
  for (std::size_t i = 0; i < grid.axes.size(); ++i) {
    grid.axes[i].unit = length_unit_of(header[columns.coordinates[i]], request.file);
    grid.axes[i].upward = points_up(header[columns.coordinates[i]]);
  }
  stream_nodes(grid, table, columns, request);
  return grid;
}

/// "x y v" may have y up or down, and "depth lon v" is in another order.
void refuse_unknown_header(const Table& table, std::size_t rank, const GridRequest& request) {
  const Headings& header = table.layout().header;
  if (request.is_surface() && std::ranges::any_of(header, is_geographic)) {
    refuse("file", table.file(),
           "line {} names a longitude or latitude; project the points to x and y in m, km or ft",
           table.layout().header_line);
  }
  const bool names_some =
      any_names(header, Role::x) || any_names(header, Role::y) || any_names(header, Role::z);
  if (!names_some || !request.axes.empty()) return;
  if (rank == 3) {
    refuse("axes", table.file(),
           "line {} does not name x, y and z; rename the columns, or add `axes`, such as [x, y, z], for the "
           "first three",
           table.layout().header_line);
  }
  refuse("axes", table.file(),
         "line {0} does not name both x and {1}; rename the columns, or add `axes: [x, {1}]` or `axes: [{1}, "
         "x]` for the first two",
         table.layout().header_line, request.directions(2)[1]);
}

/// Coordinates and then a value, with no header that names them. None if the table is a matrix or a list.
std::optional<StoredGrid> open_plain_columns(const SharedTable& table, const GridRequest& request) {
  const std::vector<std::int64_t> shape = requested_shape(request);
  // A surface's first row may have an empty cell for a null.
  const bool starts_short =
      request.is_surface() && table->layout().width == 2 && table->cells() > 2 * table->rows();
  const std::size_t width = starts_short ? 3 : table->layout().width;
  const bool volume = request.names_volume() ||
                      (width == 4 && !request.is_surface() && request.axes.empty() && shape.empty());
  const std::size_t rank = volume ? 3 : 2;
  if (width != rank + 1 || (!shape.empty() && count_nodes(shape) != static_cast<double>(table->rows())))
    return std::nullopt;
  NodeColumns columns{{0, 1, 2}, rank, width};
  columns.coordinates.resize(rank);
  StoredGrid grid{.order = request.directions(rank)};
  // Three columns without `axes` cannot be a matrix, so whatever is wrong is reported of the columns.
  const bool must_be_nodes =
      volume ? request.names_volume() && table->rows() > 1 && (!shape.empty() || request.axes.empty())
             : request.axes.empty();
  if (!find_lattice(grid, *table, columns) && !must_be_nodes) return std::nullopt;
  refuse_unknown_header(*table, rank, request);
  if (const Headings& header = table->layout().header; request.is_surface() && header.size() == width) {
    grid.name = header.back().name;
    grid.units = header.back().unit;
  }
  stream_nodes(grid, table, columns, request);
  return grid;
}

/// A matrix, or a mere list that is wrapped in lines of any length.
StoredGrid open_values(const SharedTable& table, const GridRequest& request) {
  const auto width = static_cast<std::int64_t>(table->layout().width);
  const std::vector<std::int64_t> shape = requested_shape(request);
  const bool matrix = shape.empty() ? width > 1 && table->rows() > 1 && !request.names_volume()
                                    : std::ranges::is_permutation(shape, std::array{width, table->rows()});
  if (matrix && request.axes.empty() && request.is_surface()) {
    refuse("axes", request.file,
           "has {} and no header that names x and y; for a node a row name them, as in `columns: "
           "[skip, x, y, z]`, and for a matrix add `spacing`, and `axes: [y, x]` if each row runs along x or "
           "else `axes: [x, y]`",
           text::counted(width, "column"));
  }
  if (matrix && width == 2 && request.axes.empty()) {
    refuse("axes", request.file,
           "has two columns and no header; for a profile add `columns: [depth, {}]`, and for a grid `axes` "
           "and `spacing`",
           name_of(request.quantity));
  }
  StoredGrid grid =
      matrix ? StoredGrid{.axes = counted_axes({table->rows(), width})} : shape_list(request, table->cells());
  if (matrix && (table->cells() != table->rows() * width)) {
    table->for_each_row([&](const Row& row) {
      if (std::ssize(row.cells) == width) return;
      refuse_line(request.file, row.line,
                  "has {}, but line {} has {}; make the rows equal, or give `shape` if this is one long list",
                  text::counted(row.cells.size(), "value"), table->layout().first_line, width);
    });
  }
  grid.description = matrix ? "text, a matrix" : "text, a list";
  if (const Headings& header = table->layout().header; header.size() == 1 && !header[0].name.empty()) {
    grid.units = header[0].unit;
    grid.name = header[0].name;
  }
  stream_list(grid, [=, surface = request.is_surface()](const std::function<void(double)>& visit) {
    table->for_each_row([&](const Row& row) {
      if (matrix) table->check_width(row, width);
      for (std::size_t i = 0; i < row.cells.size(); ++i)
        visit(surface && is_null_word(row[i]) ? std::numeric_limits<double>::quiet_NaN()
                                              : table->number(row, i));
    });
  });
  return grid;
}

}  // namespace

StoredGrid open_text(const GridRequest& request) {
  // In a list, "1500,5" is one value. Only a list needs `shape`, and few matrices are two wide.
  const std::vector<std::int64_t> shape = requested_shape(request);
  const bool may_be_list = shape.size() == 3 || (shape.size() == 2 && std::ranges::min(shape) > 2);
  const char second = request.directions(2)[1];
  const auto is_header = [=](const Headings& headings) {
    return any_names(headings, Role::x) && any_names(headings, role_of(second)) && headings.size() > 2;
  };
  TableRules rules = {may_be_list ? 3U : 2U, request.columns.empty(), is_header};
  if (!shape.empty()) rules.cells = static_cast<std::int64_t>(count_nodes(shape));
  const auto table = std::make_shared<const Table>(request.file, rules);
  if (!request.columns.empty())
    return open_named_columns(table, given_headings(*table, request.columns), request);
  if (table->layout().header_known) return open_named_columns(table, table->layout().header, request);
  if (request.dataset)
    refuse("dataset", request.file,
           "has no header that names x, {} and other columns; add one, or remove `dataset`", second);
  if (std::optional<StoredGrid> grid = open_plain_columns(table, request)) return std::move(*grid);
  return open_values(table, request);
}

}  // namespace raytrace::formats
