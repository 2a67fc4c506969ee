#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"
#include "formats/grids/stored_grid.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/table.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {
namespace {

using SharedTable = std::shared_ptr<const Table>;

/// The distinct values of a column of coordinates. Those that differ only by rounding are one.
class Coordinates {
 public:
  /// False once there are too many for an axis.
  bool add(double value) {
    seen_.insert(value);
    return std::ssize(seen_) <= model::Grid::max_nodes_along;
  }

  std::vector<double> sorted() const {
    std::vector<double> all(seen_.begin(), seen_.end());
    std::sort(all.begin(), all.end());
    constexpr double share = 1e-9;  // of the extent: a thousandth of the finest spacing that an axis may have
    const double rounding = all.empty() ? 0 : share * all.back() - share * all.front();
    all.erase(std::unique(all.begin(), all.end(), [&](double a, double b) { return b - a <= rounding; }),
              all.end());
    return all;
  }

 private:
  std::unordered_set<double> seen_;
};

struct NodeColumns {
  std::size_t slow = 0, fast = 1, value = 2;
  std::size_t width = 3;
};

std::size_t value_column(const Table& table, const GridRequest& request) {
  constexpr Role roles[] = {Role::vp, Role::vs, Role::density, Role::q};
  const Headings& header = table.layout().header;
  std::vector<std::size_t> others;
  Cells offered;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (request.dataset && header[i].name == parse_heading(*request.dataset).name) return i;
    if (names(header[i], Role::x) || names(header[i], Role::y) || names(header[i], Role::z) ||
        header[i].name.empty())
      continue;
    others.push_back(i);
    offered.push_back(header[i].written);
  }
  if (!request.dataset) {
    if (const auto named =
            find_column(header, roles[static_cast<int>(request.quantity)], table.file(), "dataset"))
      return *named;
    if (others.size() == 1) return others[0];
  }
  if (others.empty()) refuse("file", table.file(), "has no column of values beside x and z; add one");
  refuse("dataset", table.file(), "has no column named '{}'; set `dataset` to {}",
         request.dataset ? text::excerpt(*request.dataset) : std::string(name_of(request.quantity)),
         text::excerpt(text::one_of(offered), list_excerpt));
}

/// Lists the coordinates that occur, and says whether the rows fill more than half of their lattice.
/// The columns of a matrix fill far less.
bool find_lattice(StoredGrid& grid, const Table& table, const NodeColumns& columns) {
  Coordinates slow, fast;
  bool bounded = true;
  table.for_each_row([&](const Row& row) {
    table.check_width(row, columns.width);
    bounded = bounded && slow.add(table.finite_number(row, columns.slow)) &&
              fast.add(table.finite_number(row, columns.fast));
  });
  grid.slow.coordinates = slow.sorted();
  grid.fast.coordinates = fast.sorted();
  grid.slow.count = std::ssize(grid.slow.coordinates);
  grid.fast.count = std::ssize(grid.fast.coordinates);
  return bounded && std::min(grid.slow.count, grid.fast.count) > 1 &&
         grid.slow.count * grid.fast.count < 2 * table.rows();
}

void stream_nodes(StoredGrid& grid, const SharedTable& table, const NodeColumns& columns) {
  if (grid.slow.count * grid.fast.count > table->rows()) {
    refuse("file", table->file(),
           "has {} rows, but its {} x {} distinct coordinates make {} nodes; give one row for every node of "
           "a rectangular grid, or if this is a profile, name its `columns`",
           table->rows(), grid.slow.count, grid.fast.count, grid.slow.count * grid.fast.count);
  }
  grid.description = "text, a node a row";
  grid.stream = [=, slow = grid.slow.coordinates, fast = grid.fast.coordinates](const TileSink& sink) {
    std::vector<bool> filled(slow.size() * fast.size());
    ConstantY y(*table, table->layout().header_known ? table->layout().header : Headings());
    table->for_each_row([&](const Row& row) {
      const auto node = [&](const std::vector<double>& all, std::size_t column) {
        return std::upper_bound(all.begin() + 1, all.end(), table->number(row, column)) - all.begin() - 1;
      };
      const Tile tile{node(slow, columns.slow), node(fast, columns.fast), 1, 1};
      y.check(row);
      auto known = filled[tile.row * fast.size() + tile.column];
      if (known)
        refuse_line(table->file(), row.line, "repeats the node at {}, {}; give each node once",
                    slow[tile.row], fast[tile.column]);
      known = true;
      double value = table->number(row, columns.value);
      sink(tile, {&value, 1});
    });
  };
}

/// Columns that a header names. `axes` has no say in which is which.
StoredGrid open_named_columns(const SharedTable& table, const GridRequest& request) {
  const Headings& header = table->layout().header;
  const std::size_t x = find_column(header, Role::x, request.file, "").value_or(0);
  const std::size_t z = find_column(header, Role::z, request.file, "").value_or(0);
  const bool depth_fastest = request.depth_fastest.value_or(true);
  const NodeColumns columns{depth_fastest ? x : z, depth_fastest ? z : x, value_column(*table, request),
                            header.size()};
  StoredGrid grid{.depth_fastest = depth_fastest, .units = header[columns.value].unit};
  find_lattice(grid, *table, columns);
  for (const auto& [axis, column] :
       {std::pair(&grid.slow, columns.slow), std::pair(&grid.fast, columns.fast)}) {
    axis->unit = length_unit_of(header[column], request.file);
    axis->upward = points_up(header[column]);
  }
  stream_nodes(grid, table, columns);
  return grid;
}

/// "x y v" may have y up or down, and "depth lon v" is in another order.
void refuse_unknown_header(const Table& table, const GridRequest& request) {
  const Headings& header = table.layout().header;
  const bool names_some =
      any_names(header, Role::x) || any_names(header, Role::y) || any_names(header, Role::z);
  if (!names_some || request.depth_fastest) return;
  refuse("axes", table.file(),
         "line {} does not name both x and z; rename the columns, or add `axes: [x, z]` or `axes: [z, x]` "
         "for the first two",
         table.layout().header_line);
}

/// A matrix, or a mere list that is wrapped in lines of any length.
StoredGrid open_values(const SharedTable& table, const GridRequest& request) {
  const auto width = static_cast<std::int64_t>(table->layout().width);
  const bool shaped = request.count_x && request.count_z;
  const bool matrix = shaped ? (request.count_x == width && request.count_z == table->rows()) ||
                                   (request.count_z == width && request.count_x == table->rows())
                             : width > 1 && table->rows() > 1;
  if (matrix && width == 2 && !request.depth_fastest) {
    refuse("axes", request.file,
           "has two columns and no header; for a profile add `columns: [depth, {}]`, and for a grid `axes` "
           "and `spacing`",
           name_of(request.quantity));
  }
  StoredGrid grid =
      matrix ? StoredGrid{.slow = {table->rows()}, .fast = {width}} : shape_list(request, table->cells());
  if (matrix && (table->cells() != table->rows() * width)) {
    table->for_each_row([&](const Row& row) {
      if (std::ssize(row.cells) == width) return;
      refuse_line(
          request.file, row.line,
          "has {} values, but line {} has {}; make the rows equal, or give `shape` if this is one long list",
          row.cells.size(), table->layout().first_line, width);
    });
  }
  grid.description = matrix ? "text, a matrix" : "text, a list";
  if (const Headings& header = table->layout().header; header.size() == 1 && !header[0].name.empty())
    grid.units = header[0].unit;
  stream_list(grid, [=](const std::function<void(double)>& visit) {
    table->for_each_row([&](const Row& row) {
      if (matrix) table->check_width(row, width);
      for (std::size_t i = 0; i < row.cells.size(); ++i) visit(table->number(row, i));
    });
  });
  return grid;
}

}  // namespace

StoredGrid open_text(const GridRequest& request) {
  // In a list, "1500,5" is one value. Only a list needs `shape`, and few matrices are two wide.
  const bool may_be_list = request.count_x > 2 && request.count_z > 2;
  const auto is_header = [](const Headings& headings) {
    return any_names(headings, Role::x) && any_names(headings, Role::z) && headings.size() > 2;
  };
  TableRules rules = {may_be_list ? 3U : 2U, true, is_header};
  if (request.count_x && request.count_z) rules.cells = *request.count_x * *request.count_z;
  const auto table = std::make_shared<const Table>(request.file, rules);
  if (table->layout().header_known) return open_named_columns(table, request);
  if (request.dataset)
    refuse("dataset", request.file,
           "has no header that names x, z and other columns; add one, or remove `dataset`");

  const bool counts_nodes = !request.count_x || !request.count_z ||
                            static_cast<double>(*request.count_x) * static_cast<double>(*request.count_z) ==
                                static_cast<double>(table->rows());
  if (table->layout().width == 3 && counts_nodes) {
    StoredGrid grid{.depth_fastest = true};
    // Without `axes` it cannot be a matrix, so whatever is wrong is reported of the columns.
    if (find_lattice(grid, *table, {}) || !request.depth_fastest) {
      refuse_unknown_header(*table, request);
      stream_nodes(grid, table, {});
      return grid;
    }
  }
  return open_values(table, request);
}

}  // namespace raytrace::formats
