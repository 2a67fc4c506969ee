#include "model/anisotropy.hpp"

#include <cmath>
#include <unordered_set>

#include "base/parallel.hpp"
#include "model/fields.hpp"
#include "model/interfaces.hpp"
#include "model/region3d.hpp"
#include "physics/launch.hpp"

namespace raytrace::model {
namespace {

/// Of (vs / vp)^2. Under this a spline has only left a trace of a solid in a fluid.
constexpr double acoustic_shear = 1e-4;

/// Which of a grid's nodes to look at: those of one slab in x, thinned to about `most` in the whole grid.
struct Nodes {
  double most = 1e6;  ///< a fraction of a second
  std::int64_t slab = 0, slabs = 1;
};

bool same_nodes(const Grid& a, const Grid& b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

/// One for each lattice on which the rock's shape varies.
template <class Rock>
std::vector<const Grid*> lattices_of(const Rock& rock) {
  std::vector<const Grid*> grids;
  const auto& more = *rock.anisotropy;
  const bool shear_varies = rock.vs.grid != rock.vp.grid;
  for (const auto* field : {&more.epsilon, &more.delta, &more.gamma, &rock.vs, &rock.vp}) {
    const Grid* grid = std::to_address(field->grid);
    if (grid == nullptr || (!shear_varies && grid == std::to_address(rock.vp.grid))) continue;
    if (std::ranges::none_of(grids, [&](const Grid* known) { return same_nodes(*grid, *known); }))
      grids.push_back(grid);
  }
  return grids;
}

template <class Rows, class Visit>
void for_each_node_of(const Grid& grid, const Nodes& nodes, const StopRequest& stop, Rows rows_at,
                      Visit visit) {
  const double surplus = static_cast<double>(grid.nodes()) / nodes.most;
  const auto skip =
      static_cast<std::int64_t>(std::ceil(grid.is_volume() ? std::cbrt(surplus) : std::sqrt(surplus)));
  const auto first_of = [&](std::int64_t slab) { return grid.x.count * slab / nodes.slabs; };
  for (std::int64_t ix = first_of(nodes.slab); ix < first_of(nodes.slab + 1); ix += skip) {
    stop.throw_if_made();
    for (std::int64_t iy = 0; iy < std::max<std::int64_t>(grid.y.count, 1); iy += skip) {
      const Indices rows = rows_at(ix, iy);
      for (std::int64_t iz = rows.first; iz <= rows.last; iz += skip)
        visit(Vec<double, 3>(grid.x.at(ix), grid.y.at(iy), grid.z.at(iz)));
    }
  }
}

/// Calls visit(ShapeAt) along an anisotropic layer's edges, and at the nodes of its grids.
template <class Visit>
void for_each_shape(const Model& model, int layer, const StopRequest& stop, Visit visit,
                    const Nodes& nodes = {}) {
  if (model.is_3d()) {
    const Layer3d& rock = model.layers3d[layer];
    if (rock.anisotropy == nullptr) return;
    const Region3d region(model, layer);
    const auto look_at = [&](const Vec<double, 3>& at) {
      visit(ShapeAt{shape_at(rock, at), {at.x, at.z, 0, at.y}});
    };
    if (nodes.slab == 0) region.for_each_telling_point(rock.anisotropy->epsilon, look_at);
    for (const Grid* grid : lattices_of(rock))
      for_each_node_of(
          *grid, nodes, stop,
          [&](auto ix, auto iy) { return region.rows_at(grid->x.at(ix), grid->y.at(iy), grid->z); }, look_at);
    return;
  }
  const Block& first = model.layers[layer].blocks.front();
  if (first.anisotropy == nullptr) return;
  const Region region(model, layer);
  const auto look_at = [&](const Vec<double, 3>& at) {
    visit(ShapeAt{shape_at(model.block_at(layer, at.x), from_space<2>(at)), {at.x, at.z}});
  };
  constexpr int parts = 4;
  for (const Region::Strip& strip : region.strips()) {
    for (int across = 0; across <= parts; ++across) {
      const double x = std::lerp(strip.left, strip.right, 1.0 * across / parts);
      for (int down = 0; down <= parts; ++down)
        look_at({x, 0, std::lerp(value_at(strip.top, x), value_at(strip.bottom, x), 1.0 * down / parts)});
    }
  }
  for (const Grid* grid : lattices_of(first))
    for_each_node_of(
        *grid, nodes, stop, [&](auto ix, auto /*iy*/) { return region.rows_at(grid->x.at(ix), grid->z); },
        look_at);
}

/// Follows a sheet from the axis to a right angle. It is hollow where the ray turns back.
void take_sheet(const physics::Thomsen<double>& shape, const Spot& where, Directionality& all) {
  constexpr int angles = 45;
  const physics::Sheet<double, 2> sheet = {shape.sign > 0 ? 1 : 1 / std::sqrt(shape.shear), shape, {0, 1}};
  Vec<double, 2> before = {0, 1};
  for (int i = 1; i <= angles; ++i) {
    const Vec<double, 2> normal = normalised(Vec<double, 2>(i, angles - i));
    const double speed = std::sqrt(sheet.level(normal));
    const Vec<double, 2> ray = sheet.velocity(normal / speed);
    all.share.take({speed, norm(ray)});
    if (cross(ray, before) <= 0) {
      if (!all.hollow) all.hollow = {where.x, where.y, where.z};
      for (const Vec<double, 2>& way : {ray, before}) all.hollow_rays.take(physics::angle_of(way));
    }
    before = ray;
  }
}

/// In degrees: the most that any boundary dips.
double steepest_dip(const Model& model) {
  double slope = 0;
  for (const Layer& layer : model.layers) slope = std::max(slope, layer.top.steepest);
  for (const Layer3d& layer : model.layers3d) slope = std::max(slope, layer.top.steepest);
  for (const Reflector& reflector : model.reflectors)
    slope = std::max({slope, reflector.curve.steepest, reflector.surface.steepest});
  return std::atan(slope) / radians_per_degree;
}

/// In degrees: the most that a layer's axis leans, unless that varies; then a right angle.
double steepest_tilt(const Model& model, int layer) {
  double tilt = 90;
  if (!model.is_3d()) {
    const Field& field = model.layers[layer].blocks.front().anisotropy->tilt;
    if (has_degree(field, 0)) tilt = sample(field, 0, 0).value;
  } else if (const Volume& volume = model.layers3d[layer].anisotropy->tilt; volume.is_linear) {
    const double first = volume.at({}), last = volume.at(model.extent<3>());
    if (std::abs(first - last) < 1) tilt = first;
  }
  return std::abs(std::remainder(tilt, 180));
}

}  // namespace

std::optional<Instability> instability_of(const RockShape& shape) {
  const double c11 = 1 + 2 * shape.epsilon, c44 = shape.shear, c66 = c44 * (1 + 2 * shape.gamma);
  const double coupling = (1 - c44) * (1 - c44 + 2 * shape.delta);  // (c13 + c44)^2
  if (!(c11 > 0)) return Instability::epsilon;
  if (!(coupling > 0)) return Instability::low_delta;
  if (c44 < acoustic_shear) return std::nullopt;
  if (!(c66 > 0)) return Instability::gamma;
  if (!(c66 < c11)) return Instability::high_gamma;
  if (!(square(std::sqrt(coupling) - c44) < c11 - c66)) return Instability::high_delta;
  return std::nullopt;
}

std::optional<ShapeAt> find_unstable_rock(const Model& model, int layer, const Context& context) {
  const bool is_3d = model.is_3d();
  if (is_3d ? !model.layers3d[layer].anisotropy : !model.layers[layer].blocks.front().anisotropy)
    return std::nullopt;
  const std::int64_t slabs = is_3d ? context.threads : 1;
  std::vector<std::optional<ShapeAt>> found(slabs);
  parallel_for(context.threads, slabs, 1, [&](std::int64_t slab, std::int64_t /*end*/) {
    const auto look_at = [&](const ShapeAt& here) {
      if (!found[slab] && instability_of(here.shape)) found[slab] = here;
    };
    for_each_shape(model, layer, context.stop, look_at, {huge<double>, slab, slabs});
  });
  const auto first = std::ranges::find_if(found, [](const auto& one) { return one.has_value(); });
  return first == found.end() ? std::nullopt : *first;
}

ThomsenRanges thomsen_ranges(const Model& model, int first, int end) {
  ThomsenRanges ranges;
  for (int layer = first; layer < end; ++layer) {
    for_each_shape(model, layer, never_stop, [&](const ShapeAt& here) {
      ranges.epsilon.take(here.shape.epsilon);
      ranges.delta.take(here.shape.delta);
      ranges.gamma.take(here.shape.gamma);
    });
  }
  return ranges;
}

Directionality directionality_of(const Model& model, int layer, physics::Wave wave, const StopRequest& stop) {
  constexpr double per_grain = 500;  // shapes that are nearer than a grain count as one
  Directionality all;
  std::unordered_set<std::int64_t> seen;
  for_each_shape(model, layer, stop, [&](const ShapeAt& here) {
    if (wave != physics::Wave::p && here.shape.shear < acoustic_shear) return;
    const physics::Thomsen<double> shape = here.shape.of(wave);
    std::int64_t key = 0;
    for (const double part : {std::sqrt(shape.shear), shape.epsilon, shape.delta})
      key = key * (1 << 16) + std::lround(part * per_grain);
    if (!seen.insert(key).second) return;
    take_sheet(shape, here.where, all);
    // SV's speed at 45 degrees goes as (epsilon - delta) (vp / vs)^2 / 4.
    if (wave == physics::Wave::s) all.sensitivity = std::max(all.sensitivity, 1 / (4 * shape.shear));
  });
  return all;
}

bool may_split_sv(const Model& model, const StopRequest& stop) {
  for (int layer = 0; layer < model.layer_count(); ++layer) {
    const Range rays = directionality_of(model, layer, physics::Wave::s, stop).hollow_rays;
    if (!rays.empty() && rays.high + steepest_tilt(model, layer) + steepest_dip(model) >= 90) return true;
  }
  return false;
}

std::optional<double> shear_about_vertical_axis(const Model& model) {
  constexpr std::int64_t most_nodes = 1 << 20;  // 200 MB of patches
  if (model.is_3d() || has_interfaces(model) || model.layers.front().blocks.size() > 1) return std::nullopt;
  const Block& block = model.layers.front().blocks.front();
  if (block.anisotropy == nullptr) return std::nullopt;
  const auto is_zero = [](const Field& field) { return has_degree(field, -1); };
  const bool is_fixed = block.vs.owner == block.vp.owner || is_zero(block.vs) ||
                        (has_degree(block.vp, 0) && has_degree(block.vs, 0));
  if (!is_fixed || !is_zero(block.anisotropy->tilt)) return std::nullopt;
  const Grid* lattice = nullptr;
  for (const Field* field : {&block.vp, &block.anisotropy->epsilon, &block.anisotropy->delta}) {
    if (has_degree(*field, 1)) continue;
    if (field->grid == nullptr || field->grid->nodes() > most_nodes) return std::nullopt;
    if (lattice != nullptr && !same_nodes(*field->grid, *lattice)) return std::nullopt;
    lattice = field->grid;
  }
  return shape_at(block, 0.5 * model.extent()).shear;
}

}  // namespace raytrace::model
