#include "model/scales.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "base/parallel.hpp"
#include "model/fields.hpp"
#include "model/formations.hpp"
#include "model/lines.hpp"
#include "model/region.hpp"

namespace raytrace::model {
namespace {

struct Extremes {
  double fluid = 0;
  Range speed;
  double gradient_squared = 0;
  double bend = 0;          ///< abs(v'') / v
  double rise_squared = 0;  ///< of ln v
  double convergence = 0;   ///< the Laplacian of ln v

  void take_speed(double value) {
    if (value > fluid) speed.take(value);
  }

  void take(const Sample<double, 2>& s) {
    if (s.value <= fluid) return;
    speed.take(s.value);
    gradient_squared = std::max(gradient_squared, squared_norm(s.gradient));
    const double second =
        std::max(std::max(std::abs(s.hessian.xx), std::abs(s.hessian.zz)), std::abs(s.hessian.xz));
    if (second > bend * s.value) bend = std::max(bend, second / s.value);
    const double per_value = 1 / s.value, rise = squared_norm(s.gradient) * square(per_value);
    rise_squared = std::max(rise_squared, rise);
    convergence = std::max(convergence, (s.hessian.xx + s.hessian.zz) * per_value - rise);
  }

  void take(const Extremes& other) {
    speed.take(other.speed);
    gradient_squared = std::max(gradient_squared, other.gradient_squared);
    bend = std::max(bend, other.bend);
    rise_squared = std::max(rise_squared, other.rise_squared);
    convergence = std::max(convergence, other.convergence);
  }
};

/// At a node, differences of the B-spline's coefficients are close to its derivatives.
template <class T>
Extremes measure_column(const Field& field, const T* column, const Indices& rows, double fluid) {
  const std::int64_t stride = field.grid->stride();
  const double per_dx = field.view.lattice.per_spacing.x;
  const double per_dz = field.view.lattice.per_spacing.z;
  Extremes found = {.fluid = fluid / field.view.scale};
  for (const T* c = column + rows.first; c <= column + rows.last; ++c) {
    const double centre = c[0];
    const double across = (c[stride] - centre) + (c[-stride] - centre);
    const double down = (c[1] - centre) + (c[-1] - centre);
    found.take(Sample<double, 2>{
        .value = centre + (across + down) * (1.0 / 6),
        .gradient = {(c[stride] - c[-stride]) * (per_dx / 2), (c[1] - c[-1]) * (per_dz / 2)},
        .hessian = {across * (per_dx * per_dx), 0, down * (per_dz * per_dz)}});
  }
  found.speed = {found.speed.low * field.view.scale, found.speed.high * field.view.scale};
  found.gradient_squared *= square(field.view.scale);
  return found;
}

void measure_nodes(const Field& field, const Region& region, const Context& context, Extremes& all) {
  const Grid& grid = *field.grid;
  std::mutex mutex;
  parallel_for(context.threads, grid.x.count, columns_per_thread(grid),
               [&](std::int64_t begin, std::int64_t end) {
                 Extremes mine;
                 for (std::int64_t ix = begin; ix < end; ++ix) {
                   context.stop.throw_if_made();
                   const Indices rows = region.rows_at(grid.x.at(ix), grid.z);
                   std::visit(
                       [&](const auto& values) {
                         mine.take(measure_column(field, &values[grid.index(ix, 0)], rows, all.fluid));
                       },
                       grid.values);
                 }
                 const std::scoped_lock lock(mutex);
                 all.take(mine);
               });
}

/// Derivatives are taken away from the strip's ends, as they have no bound at the tip of a wedge.
void measure_strip(const Field& field, const Region::Strip& strip, Extremes& all) {
  for (const double across : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    const double x = std::lerp(strip.left, strip.right, across);
    for (const double down : {0.0, 0.5, 1.0}) {
      const Sample<double, 2> s =
          sample(field, x, std::lerp(value_at(strip.top, x), value_at(strip.bottom, x), down));
      all.take_speed(s.value);
      if (across == 0.5) all.take(s);
    }
  }
}

double refractor_depth_at(const Model& model, physics::Wave wave, double x) {
  const double surface = depths_of(model, 0, x).low;
  double least = huge<double>, above = 0;
  for (int formation = 0; formation < formation_count(model); ++formation) {
    const Range depths = depths_of(model, formation, x);
    if (depths.length() <= model.rounding()) continue;
    const auto speed_at = [&](double z) { return velocity_in(model, wave, formation, {x, z}).value; };
    if (const double below = speed_at(depths.low); above > model.fluid_speed() && below > above)
      least = std::min(least, (depths.low - surface) / (1 - above / below));
    above = speed_at(depths.high);
  }
  return least;
}

}  // namespace

double refractor_depth(const Model& model, physics::Wave wave) {
  constexpr int columns = 33;  // enough that a pinch-out or two does not decide
  std::array<double, columns> depths{};
  for (int i = 0; i < columns; ++i)
    depths[i] = refractor_depth_at(model, wave, model.width * (i + 0.5) / columns);
  std::sort(depths.begin(), depths.end());
  return depths[columns / 2];
}

Scales measure(const Model& model, physics::Wave wave, const Context& context, double fluid) {
  Extremes all = {.fluid = fluid};
  for (int layer = 0; layer < std::ssize(model.layers); ++layer) {
    const Region region(model, layer);
    for (const Region::Strip& strip : region.strips()) {
      measure_strip(model.block_at(layer, (strip.left + strip.right) / 2).velocity(wave), strip, all);
    }
    const Field& field = model.layers[layer].blocks.front().velocity(wave);
    if (field.grid != nullptr) measure_nodes(field, region, context, all);
  }
  if (all.speed.empty()) return {};
  return {.slowest = all.speed.low,
          .fastest = all.speed.high,
          .steepest = std::sqrt(all.gradient_squared),
          .finest = 1 / std::sqrt(all.bend),
          .doubling = 1 / std::sqrt(all.rise_squared),
          .focusing = pi / std::sqrt(all.convergence)};
}

}  // namespace raytrace::model
