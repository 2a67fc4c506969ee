#include "model/strides.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "base/parallel.hpp"
#include "model/lines.hpp"
#include "model/region.hpp"

namespace raytrace::model {
namespace {

/// As shares of the model's size. A step's gap to a boundary is taken for a cubic, which it is only if one of
/// the two is straight.
constexpr double longest_stride = 0.25, longest_among_curves = 0.01;
constexpr double tiles_across_a_plane = 128, tiles_across_a_volume = 32;
/// The stages lie at most half a step apart, so a step of two cells samples each.
constexpr double least_cells_a_stride = 2;
/// Paraxial rays swing with the second derivative, even about a straight ray whose own steps err by nothing.
/// No spline bends so sharply that it needs less than this, unless it falls to 0.
constexpr double least_cells_in_a_bend = 0.25;
/// A Gaussian body of width w and relative strength a has a fourth derivative of 3 a / w^4, and matters if a
/// is over tolerance / size. Strides of (this * tolerance / size / that derivative)^(1/4) are under 4 w
/// there.
constexpr double detail_factor = 3 * 256;

bool has_curved_boundary(const Model& model) {
  const auto is_curved = [](const auto& layer) { return layer.top.bend > 0; };
  // In space a ray is told to have passed beside a reflector by the ends of a step.
  const auto needs_care = [&](const Reflector& reflector) {
    return model.is_3d() || reflector.curve.bend > 0;
  };
  return std::ranges::any_of(model.layers, is_curved) || std::ranges::any_of(model.layers3d, is_curved) ||
         std::ranges::any_of(model.reflectors, needs_care);
}

/// Each with the value that its changes are measured against, or 0 for its own.
std::map<const Grid*, double> grids_met(const Model& model, std::span<const physics::Wave> waves) {
  std::map<const Grid*, double> grids;
  const auto take_rock = [&](const auto& rock) {
    const auto take = [&](const auto& field, double reference) {
      grids[std::to_address(field.grid)] = reference;
    };
    for (const physics::Wave wave : waves) take(rock.velocity(wave), 0);
    take(rock.quality, 0);
    if (rock.anisotropy == nullptr) return;
    const auto& anisotropy = *rock.anisotropy;
    for (const auto* field : {&rock.vp, &rock.vs}) take(*field, 0);
    for (const auto* field : {&anisotropy.epsilon, &anisotropy.delta, &anisotropy.gamma}) take(*field, 1);
    for (const auto* field : {&anisotropy.tilt, &anisotropy.azimuth}) take(*field, 1 / radians_per_degree);
  };
  for (const Layer& layer : model.layers) take_rock(layer.blocks.front());
  for (const Layer3d& layer : model.layers3d) take_rock(layer);
  std::erase_if(grids, [](const auto& entry) {
    const Grid* grid = entry.first;
    return grid == nullptr || std::max({grid->x.count, grid->y.count, grid->z.count}) <= 2;  // one polynomial
  });
  return grids;
}

class StrideMapper {
 public:
  StrideMapper(const Model& model, double tolerance, StrideMap& map)
      : view_(map.view), strides_(map.by_tile), allowed_(detail_factor * tolerance / model.size()) {
    view_.per_side = (model.is_3d() ? tiles_across_a_volume : tiles_across_a_plane) / model.size();
    view_.tiles =
        per_axis([&](double side) { return std::max(1, static_cast<int>(std::ceil(side * view_.per_side))); },
                 model.extent<3>());
    strides_.assign(std::size_t{1} * view_.tiles.x * view_.tiles.y * view_.tiles.z,
                    static_cast<float>(view_.longest));
  }

  void take(const Grid& grid, double reference, const Context& context) {
    std::mutex mutex;
    parallel_for(context.threads, grid.x.count, columns_per_thread(grid),
                 [&](std::int64_t begin, std::int64_t end) {
                   for (std::int64_t ix = begin; ix < end; ++ix) {
                     context.stop.throw_if_made();
                     for (std::int64_t iy = 0; iy < columns_across(grid); ++iy) {
                       const std::vector<double> column = std::visit(
                           [&](const auto& all) {
                             return roughness(grid, &all[grid.index(ix, iy, 0)], ix, iy, reference);
                           },
                           grid.values);
                       const std::scoped_lock lock(mutex);
                       lower(tiles_about(grid.x, ix, 0), tiles_about(grid.y, iy, 1), column);
                     }
                   }
                 });
  }

  /// A step may also reach as far as any other tile, and that tile's own stride into it.
  void spread() {
    const auto a_tile =
        static_cast<float>(1 / view_.per_side / std::sqrt(3.0));  // along each axis of a diagonal
    const Vec<int, 3> next = {view_.tiles.y * view_.tiles.z, view_.tiles.z, 1};
    const auto count = static_cast<int>(strides_.size());
    for (int axis = 0; axis < 3; ++axis) {
      const auto follows = [&](int i) { return i / next[axis] % view_.tiles[axis] > 0; };
      const std::vector<float> own = strides_;
      for (int i = 0; i < count; ++i) {
        if (follows(i))
          strides_[i] = std::min({own[i], own[i - next[axis]], strides_[i - next[axis]] + a_tile});
      }
      for (int i = count - 1; i >= 0; --i) {
        if (!follows(i)) continue;
        float& before = strides_[i - next[axis]];
        before = std::min({before, own[i], strides_[i] + a_tile});
      }
    }
  }

 private:
  int tile_at(double position, int axis) const {
    return static_cast<int>(std::clamp(position * view_.per_side, 0.0, view_.tiles[axis] - 1.0));
  }

  /// Those that the cells beside a node reach.
  Indices tiles_about(const Axis& nodes, std::int64_t node, int axis) const {
    return {tile_at(nodes.at(node - 1), axis), tile_at(nodes.at(node + 1), axis)};
  }

  /// stride^-4 for each tile down a column, from the second and fourth differences of the spline's
  /// coefficients.
  template <class T>
  std::vector<double> roughness(const Grid& grid, const T* column, std::int64_t ix, std::int64_t iy,
                                double reference) const {
    const Vec<std::int64_t, 3> next = {grid.x_stride(), grid.stride(), 1};
    const Vec<Axis, 3> axes = {grid.x, grid.y, grid.z};
    const auto per_cell = per_axis([](const Axis& axis) { return 1 / square(square(axis.spacing)); }, axes);
    const double most = 1 / square(square(least_cells_a_stride));
    const double most_in_a_bend = 1 / square(square(least_cells_in_a_bend));
    std::vector<double> by_tile(view_.tiles.z);
    for (Vec<std::int64_t, 3> node = {ix, iy, 0}; node.z < grid.z.count; ++node.z) {
      const T* c = column + node.z;
      const double per_value = 1 / (reference > 0 ? reference : std::abs(c[0]));
      double worst = 0;
      for (int axis = 0; axis < 3; ++axis) {
        if (node[axis] < 1 || node[axis] > axes[axis].count - 2) continue;
        const std::int64_t n = next[axis];
        const double fourth = 6.0 * c[0] - 4.0 * c[-n] - 4.0 * c[n] + c[-2 * n] + c[2 * n];
        const double second = c[-n] - 2.0 * c[0] + c[n];
        if (fourth == 0 && second == 0) continue;
        const double in_cells = std::max(std::min(most, std::abs(fourth) * per_value / allowed_),
                                         std::min(most_in_a_bend, square(second * per_value) / allowed_));
        worst = std::max(worst, in_cells * per_cell[axis]);
      }
      const Indices tiles = tiles_about(grid.z, node.z, 2);
      for (std::int64_t k = tiles.first; k <= tiles.last; ++k) by_tile[k] = std::max(by_tile[k], worst);
    }
    return by_tile;
  }

  void lower(const Indices& x, const Indices& y, const std::vector<double>& roughness) {
    for (int k = 0; k < view_.tiles.z; ++k) {
      const auto stride = static_cast<float>(1 / std::sqrt(std::sqrt(roughness[k])));
      for (std::int64_t i = x.first; i <= x.last; ++i) {
        for (std::int64_t j = y.first; j <= y.last; ++j) {
          float& held = strides_[(i * view_.tiles.y + j) * view_.tiles.z + k];
          held = std::min(held, stride);
        }
      }
    }
  }

  physics::Strides& view_;
  std::vector<float>& strides_;
  double allowed_;
};

}  // namespace

double StrideMap::steps_across(const Model& model) const {
  if (by_tile.empty()) return model.size() / view.longest;
  double steps = 0;
  for (const float stride : by_tile) steps += model.size() / stride;
  return steps / static_cast<double>(by_tile.size());
}

bool StrideMap::has_detail_throughout(const Model& model) const {
  constexpr double many_across =
      200;  // Marmousi has 300 when smoothed by 500 m, and is chaotic from about 800
  const auto is_short = [&](float stride) { return stride * many_across < model.size(); };
  return 2 * std::ranges::count_if(by_tile, is_short) > std::ssize(by_tile);
}

StrideMap map_strides(const Model& model, std::span<const physics::Wave> waves, double tolerance,
                      const Context& context) {
  StrideMap map = {{(has_curved_boundary(model) ? longest_among_curves : longest_stride) * model.size()}};
  const std::map<const Grid*, double> grids = grids_met(model, waves);
  if (grids.empty()) return map;
  StrideMapper mapper(model, tolerance, map);
  for (const auto& [grid, reference] : grids) mapper.take(*grid, reference, context);
  mapper.spread();
  return map;
}

}  // namespace raytrace::model
