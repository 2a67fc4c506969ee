#include "model/scales.hpp"

#include <mutex>

#include "base/parallel.hpp"
#include "model/fields.hpp"
#include "model/lines.hpp"
#include "model/region.hpp"

namespace raytrace::model {
namespace {

struct Extremes {
  double fluid = 0;
  Range speed;
  double gradient_squared = 0;
  double bend = 0;  ///< abs(v'') / v

  void take_speed(double value) {
    if (value > fluid) speed.take(value);
  }

  void take(const Sample<double>& s) {
    if (s.value <= fluid) return;
    speed.take(s.value);
    gradient_squared = std::max(gradient_squared, s.dx * s.dx + s.dz * s.dz);
    const double second = std::max(std::max(std::abs(s.dxx), std::abs(s.dzz)), std::abs(s.dxz));
    if (second > bend * s.value) bend = std::max(bend, second / s.value);
  }

  void take(const Extremes& other) {
    speed.take(other.speed);
    gradient_squared = std::max(gradient_squared, other.gradient_squared);
    bend = std::max(bend, other.bend);
  }
};

/// At a node, differences of the B-spline's coefficients are close to its derivatives.
template <class T>
Extremes measure_column(const Field& field, const T* column, const Indices& rows, double fluid) {
  const std::int64_t stride = field.grid->stride();
  const double per_dx = field.view.lattice.per_dx;
  const double per_dz = field.view.lattice.per_dz;
  Extremes found = {.fluid = fluid / field.view.scale};
  for (const T* c = column + rows.first; c <= column + rows.last; ++c) {
    const double centre = c[0];
    const double across = (c[stride] - centre) + (c[-stride] - centre);
    const double down = (c[1] - centre) + (c[-1] - centre);
    found.take(Sample<double>{.value = centre + (across + down) * (1.0 / 6),
                              .dx = (c[stride] - c[-stride]) * (per_dx / 2),
                              .dz = (c[1] - c[-1]) * (per_dz / 2),
                              .dxx = across * (per_dx * per_dx),
                              .dzz = down * (per_dz * per_dz)});
  }
  found.speed = {found.speed.low * field.view.scale, found.speed.high * field.view.scale};
  found.gradient_squared *= square(field.view.scale);
  return found;
}

void measure_nodes(const Field& field, const Region& region, Extremes& all) {
  const Grid& grid = *field.grid;
  std::mutex mutex;
  parallel_for(grid.x.count, columns_per_thread(grid), [&](std::int64_t begin, std::int64_t end) {
    Extremes mine;
    for (std::int64_t ix = begin; ix < end; ++ix) {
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
      const Sample<double> s =
          sample(field, x, std::lerp(value_at(strip.top, x), value_at(strip.bottom, x), down));
      all.take_speed(s.value);
      if (across == 0.5) all.take(s);
    }
  }
}

}  // namespace

Scales measure(const Model& model, physics::Wave wave, double fluid) {
  Extremes all = {.fluid = fluid};
  for (int layer = 0; layer < std::ssize(model.layers); ++layer) {
    const Region region(model, layer);
    for (const Region::Strip& strip : region.strips()) {
      measure_strip(model.block_at(layer, (strip.left + strip.right) / 2).velocity(wave), strip, all);
    }
    const Field& field = model.layers[layer].blocks.front().velocity(wave);
    if (field.grid != nullptr) measure_nodes(field, region, all);
  }
  if (all.speed.empty()) return {};
  return {all.speed.low, all.speed.high, std::sqrt(all.gradient_squared), 1 / std::sqrt(all.bend)};
}

}  // namespace raytrace::model
