#include "model/nodes.hpp"

#include <cstring>
#include <span>

#include "model/lines.hpp"

namespace raytrace::model {
namespace {

template <class Values>
auto column_of(Values& all, const Grid& grid, std::int64_t ix, std::int64_t iy) {
  return std::span(all).subspan(grid.index(ix, iy, 0), grid.z.count);
}

/// Calls copy(from, to) for each index that is not good, with the nearest one that is. False if none is.
template <class Good, class Copy>
bool fill_gaps(std::int64_t count, Good good, Copy copy) {
  std::int64_t before = -1;
  for (std::int64_t after = 0; after <= count; ++after) {
    if (after < count && !good(after)) continue;
    if (after == count && before < 0) return false;
    for (std::int64_t i = before + 1; i < after; ++i) {
      copy(after == count || (before >= 0 && i - before < after - i) ? before : after, i);
    }
    before = after;
  }
  return true;
}

/// `rows_at(x, y)` gives the rows of a column that count.
template <class Rows>
std::optional<Spot> first_outside(const Grid& grid, const Range& usable, Rows rows_at) {
  return std::visit(
      [&](const auto& all) -> std::optional<Spot> {
        for (std::int64_t ix = 0; ix < grid.x.count; ++ix) {
          for (std::int64_t iy = 0; iy < columns_across(grid); ++iy) {
            const auto column = column_of(all, grid, ix, iy);
            const Indices rows = rows_at(grid.x.at(ix), grid.y.at(iy));
            for (std::int64_t iz = rows.first; iz <= rows.last; ++iz) {
              if (!usable.holds(column[iz]))
                return Spot{grid.x.at(ix), grid.z.at(iz), column[iz], grid.y.at(iy)};
            }
          }
        }
        return std::nullopt;
      },
      grid.values);
}

}  // namespace

void crop(Grid& grid, const Indices& columns, const Indices& rows, const Indices& along_y) {
  if (columns.count() == grid.x.count && along_y.count() == grid.y.count && rows.count() == grid.z.count)
    return;
  const std::int64_t old_start = grid.index(columns.first, along_y.first, rows.first);
  const std::int64_t old_stride = grid.stride(), old_x_stride = grid.x_stride();
  grid.x = {columns.count(), grid.x.at(columns.first), grid.x.spacing};
  grid.y = {along_y.count(), grid.y.at(along_y.first), grid.y.spacing};
  grid.z = {rows.count(), grid.z.at(rows.first), grid.z.spacing};
  std::visit(
      [&](auto& all) {
        for (std::int64_t ix = 0; ix < grid.x.count; ++ix) {
          for (std::int64_t iy = 0; iy < columns_across(grid); ++iy) {
            std::memmove(&all[grid.index(ix, iy, 0)], &all[old_start + ix * old_x_stride + iy * old_stride],
                         grid.z.count * sizeof all[0]);
          }
        }
        all.resize((grid.x.count + 2) * grid.x_stride());
        // Shrinking copies what is kept, so it is done only where that adds little to the peak.
        constexpr std::size_t worth_shrinking = 8;
        if (all.size() < all.capacity() / worth_shrinking) all.shrink_to_fit();
      },
      grid.values);
}

std::optional<Spot> first_unusable(const Grid& grid, const Region& region, const Range& usable) {
  return first_outside(grid, usable, [&](double x, double /*y*/) { return region.rows_at(x, grid.z); });
}

std::optional<Spot> first_unusable(const Grid& grid, const Region3d& region, const Range& usable) {
  return first_outside(grid, usable, [&](double x, double y) { return region.rows_at(x, y, grid.z); });
}

bool replace_unusable(Grid& grid, const Range& usable) {
  return std::visit(
      [&](auto& all) {
        const auto mend_column = [&](std::int64_t ix, std::int64_t iy) {
          const auto column = column_of(all, grid, ix, iy);
          return fill_gaps(
              grid.z.count, [&](std::int64_t iz) { return usable.holds(column[iz]); },
              [&](std::int64_t from, std::int64_t to) { column[to] = column[from]; });
        };
        const auto mend_sheet = [&](std::int64_t ix) {
          return fill_gaps(
              columns_across(grid), [&](std::int64_t iy) { return mend_column(ix, iy); },
              [&](std::int64_t from, std::int64_t to) {
                std::copy_n(&all[grid.index(ix, from, 0)], grid.z.count, &all[grid.index(ix, to, 0)]);
              });
        };
        return fill_gaps(grid.x.count, mend_sheet, [&](std::int64_t from, std::int64_t to) {
          std::copy_n(&all[(from + 1) * grid.x_stride()], grid.x_stride(), &all[(to + 1) * grid.x_stride()]);
        });
      },
      grid.values);
}

void clear_small_values(Grid& grid, double share) {
  std::visit(
      [&](auto& all) {
        double largest = 0;
        for (std::int64_t ix = 0; ix < grid.x.count; ++ix) {
          for (std::int64_t iy = 0; iy < columns_across(grid); ++iy) {
            for (const double value : column_of(all, grid, ix, iy)) largest = std::max(largest, value);
          }
        }
        for (auto& value : all) {
          if (std::abs(value) < share * largest) value = 0;
        }
      },
      grid.values);
}

}  // namespace raytrace::model
