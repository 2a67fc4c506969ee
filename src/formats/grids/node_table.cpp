#include "formats/grids/node_table.hpp"

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/nulls.hpp"

namespace raytrace::formats {
namespace {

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

bool is_half_full(const StoredGrid& grid, const Table& table) {
  return count_nodes(grid.counts()) < 2 * static_cast<double>(table.rows());
}

void check_filled(const StoredGrid& grid, const Table& table, const GridRequest& request) {
  const double nodes = count_nodes(grid.counts());
  if (request.is_surface() ? is_half_full(grid, table) : nodes <= static_cast<double>(table.rows())) return;
  refuse(
      "file", table.file(), "has {} rows, but its {} distinct coordinates make {:.0f} nodes; {}",
      table.rows(), shape_text(grid.counts()), nodes,
      request.is_surface()
          ? "the points are scattered, or their grid is turned, so grid them along x and y first, as with "
            "scipy.interpolate.griddata or gmt surface"
      : grid.axes.size() == 3
          ? "give one row for every node of a rectangular grid, or if this is a section along a line, remove "
            "the y column"
          : "give one row for every node of a rectangular grid, or if this is a profile, name its `columns`");
}

}  // namespace

bool find_lattice(StoredGrid& grid, const Table& table, const NodeColumns& columns) {
  std::vector<Coordinates> seen(columns.coordinates.size());
  bool bounded = true;
  table.for_each_row([&](const Row& row) {
    table.check_width(row, columns.width);
    for (std::size_t i = 0; i < seen.size(); ++i)
      bounded = bounded && seen[i].add(table.finite_number(row, columns.coordinates[i]));
  });
  grid.axes.resize(seen.size());
  for (std::size_t i = 0; i < seen.size(); ++i) {
    grid.axes[i].coordinates = seen[i].sorted();
    grid.axes[i].count = std::ssize(grid.axes[i].coordinates);
  }
  return bounded && std::ranges::min(grid.counts()) > 1 && is_half_full(grid, table);
}

void stream_nodes(StoredGrid& grid, const SharedTable& table, const NodeColumns& columns,
                  const GridRequest& request) {
  check_filled(grid, *table, request);
  grid.description = "text, a node a row";
  const bool surface = request.is_surface();
  const bool section = !surface && grid.axes.size() == 2;
  grid.stream = [=, axes = grid.axes, whole = as_sides(grid.counts())](const TileSink& sink) {
    constexpr double missing = std::numeric_limits<double>::quiet_NaN();
    const auto pass_on = [&](const Sides& node, double value) { sink.take({node, {1, 1, 1}}, {&value, 1}); };
    std::vector<bool> filled(whole[0] * whole[1] * whole[2]);
    ConstantY y(*table, section && table->layout().header_known ? table->layout().header : Headings());
    std::vector<double> at(axes.size());
    table->for_each_row([&](const Row& row) {
      Sides node{};
      for (std::size_t i = 0; i < axes.size(); ++i) {
        const std::vector<double>& all = axes[i].coordinates;
        const auto found =
            std::upper_bound(all.begin() + 1, all.end(), table->number(row, columns.coordinates[i])) - 1;
        node[3 - axes.size() + i] = found - all.begin();
        at[i] = *found;
      }
      y.check(row);
      auto known = filled[(node[0] * whole[1] + node[1]) * whole[2] + node[2]];
      if (known)
        refuse_line(table->file(), row.line, "repeats the node at {}; give each node once",
                    text::joined(at, ", "));
      known = true;
      pass_on(node,
              surface && is_null_word(row[columns.value]) ? missing : table->number(row, columns.value));
    });
    for (std::int64_t i = 0; surface && i < std::ssize(filled); ++i) {
      if (!filled[i]) pass_on({0, i / whole[2], i % whole[2]}, missing);
    }
  };
}

}  // namespace raytrace::formats
