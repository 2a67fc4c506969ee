#include "model/scales.hpp"

#include <algorithm>
#include <mutex>

#include "base/parallel.hpp"
#include "model/directionality.hpp"
#include "model/fields.hpp"
#include "model/lines.hpp"
#include "model/region3d.hpp"
#include "physics/laws/transversely_isotropic.hpp"

namespace raytrace::model {
namespace {

struct Extremes {
  double fluid = 0;
  /// For a field that is no speed: the change in it that changes the speed by about as much as itself.
  double reference = 0;
  Range speed;
  double gradient_squared = 0;
  double bend = 0;          ///< abs(v'') / v
  double rise_squared = 0;  ///< of ln v
  double convergence = 0;   ///< the Laplacian of ln v

  void take_speed(double value) {
    if (value > fluid) speed.take(value);
  }

  void take(const Sample<double, 2>& s) {
    const Hessian<double, 2>& h = s.hessian;
    take(s, std::max(std::max(std::abs(h.xx), std::abs(h.zz)), std::abs(h.xz)), h.xx + h.zz);
  }

  void take(const Sample<double, 3>& s) {
    const Hessian<double, 3>& h = s.hessian;
    take(s,
         std::max({std::abs(h.xx), std::abs(h.yy), std::abs(h.zz), std::abs(h.xy), std::abs(h.xz),
                   std::abs(h.yz)}),
         h.xx + h.yy + h.zz);
  }

  template <int D>
  void take(const Sample<double, D>& s, double second, double laplacian) {
    const double value = reference > 0 ? reference : s.value;
    if (value <= fluid) return;
    speed.take(value);
    gradient_squared = std::max(gradient_squared, squared_norm(s.gradient));
    if (second > bend * value) bend = std::max(bend, second / value);
    const double per_value = 1 / value, rise = squared_norm(s.gradient) * square(per_value);
    rise_squared = std::max(rise_squared, rise);
    convergence = std::max(convergence, laplacian * per_value - rise);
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
template <int D, class T>
Extremes measure_column(const Grid& grid, double scale, const T* column, const Indices& rows, double fluid,
                        double reference) {
  const Vec<std::int64_t, D> strides = from_space<D>(Vec<std::int64_t, 3>(grid.x_stride(), grid.stride(), 1));
  const Vec<double, D> per_length =
      from_space<D>(Vec<double, 3>(1 / grid.x.spacing, 1 / grid.y.spacing, 1 / grid.z.spacing));
  Extremes found = {.fluid = fluid / scale, .reference = reference};
  for (const T* c = column + rows.first; c <= column + rows.last; ++c) {
    const double centre = c[0];
    const auto bends =
        per_axis([&](std::int64_t next) { return (c[next] - centre) + (c[-next] - centre); }, strides);
    const auto slopes = per_axis(
        [&](std::int64_t next, double per) { return (c[next] - c[-next]) * (per / 2); }, strides, per_length);
    const auto seconds =
        per_axis([](double bend, double per) { return bend * (per * per); }, bends, per_length);
    const Vec<double, 3> all = in_space(seconds);
    found.take(Sample<double, D>{centre + sum_of(bends) * (1.0 / 6), slopes},
               std::max(std::max(std::abs(all.x), std::abs(all.z)), std::abs(all.y)), sum_of(seconds));
  }
  found.speed = {found.speed.low * scale, found.speed.high * scale};
  found.gradient_squared *= square(scale);
  return found;
}

/// `rows_of(ix, iy)` gives the rows of a column that count.
template <int D, class Rows>
void measure_nodes(const Grid& grid, double scale, Rows rows_of, const Context& context, Extremes& all) {
  std::mutex mutex;
  const double fluid = all.fluid, reference = all.reference;
  parallel_for(context.threads, grid.x.count, columns_per_thread(grid),
               [&](std::int64_t begin, std::int64_t end) {
                 Extremes mine;
                 for (std::int64_t ix = begin; ix < end; ++ix) {
                   context.stop.throw_if_made();
                   for (std::int64_t iy = 0; iy < columns_across(grid); ++iy) {
                     std::visit(
                         [&](const auto& values) {
                           mine.take(measure_column<D>(grid, scale, &values[grid.index(ix, iy, 0)],
                                                       rows_of(ix, iy), fluid, reference));
                         },
                         grid.values);
                   }
                 }
                 const std::scoped_lock lock(mutex);
                 all.take(mine);
               });
}

void measure_volume(const Volume& volume, const Region3d& region, const Context& context, Extremes& all) {
  region.for_each_probe(volume, [&](const Vec<double, 3>& point) {
    Sample<double, 3> sample = volume.sample(point);
    if (volume.is_linear) sample.hessian = {};  // which is only rounding
    all.take(sample);
  });
  if (volume.is_linear) return;
  const auto rows_of = [&](std::int64_t ix, std::int64_t iy) {
    return region.probed_rows(*volume.grid, ix, iy);
  };
  measure_nodes<3>(*volume.grid, volume.view.scale, rows_of, context, all);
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

/// `pick(rock)` is a field of a block or of a layer in space.
template <class Pick>
void measure_field(const Model& model, int layer, Pick pick, const Context& context, Extremes& all) {
  if (model.is_3d()) return measure_volume(pick(model.layers3d[layer]), Region3d(model, layer), context, all);
  const Region region(model, layer);
  for (const Region::Strip& strip : region.strips())
    measure_strip(pick(model.block_at(layer, (strip.left + strip.right) / 2)), strip, all);
  const Field& field = pick(model.layers[layer].blocks.front());
  if (field.grid == nullptr) return;
  const auto rows_of = [&](std::int64_t ix, std::int64_t /*iy*/) {
    return region.rows_at(field.grid->x.at(ix), field.grid->z);
  };
  measure_nodes<2>(*field.grid, std::abs(field.view.scale), rows_of, context, all);
}

/// Adds to those of a layer's axial speed what the wave's direction, and the fields of its anisotropy, make
/// of it.
void add_anisotropy(const Model& model, int layer, physics::Wave wave, const Directionality& directions,
                    const Context& context, Extremes& all) {
  all.speed = {all.speed.low * directions.share.low, all.speed.high * directions.share.high};
  all.gradient_squared *= square(directions.share.high);
  // A speed goes through its range once or twice in a right angle.
  const double per_degree = 2 * directions.share.length() * radians_per_degree;
  using Law = physics::TransverselyIsotropic<3>;
  const int last = model.is_3d() ? Law::of_azimuth : Law::of_tilt;
  for (int parameter = Law::of_epsilon; parameter <= last; ++parameter) {
    Extremes shape = {.reference = 1 / (parameter < Law::of_tilt ? directions.sensitivity : per_degree)};
    const auto pick = [&](const auto& rock) -> const auto& { return Law::field(rock, wave, parameter); };
    measure_field(model, layer, pick, context, shape);
    shape.speed = all.speed;
    shape.gradient_squared = shape.rise_squared * square(all.speed.high);
    all.take(shape);
  }
}

}  // namespace

Scales measure(const Model& model, physics::Wave wave, const Context& context, double fluid) {
  Extremes all;
  std::optional<Vec<double, 3>> cusp_at;
  double cusp_from_vertical = -huge<double>;
  for (int layer = 0; layer < model.layer_count(); ++layer) {
    Extremes own = {.fluid = fluid};
    measure_field(
        model, layer, [&](const auto& rock) -> const auto& { return rock.velocity(wave); }, context, own);
    const Directionality directions = directionality_of(model, layer, wave, context.stop);
    if (directions.share.length() > 0 && !own.speed.empty())
      add_anisotropy(model, layer, wave, directions, context, own);
    if (!cusp_at) cusp_at = directions.cusp_at;
    if (wave == physics::Wave::s && directions.cusp_at)
      cusp_from_vertical =
          std::max(cusp_from_vertical, directions.cusp_rays.high + steepest_tilt(model, layer));
    all.take(own);
  }
  if (all.speed.empty()) return {};
  return {.slowest = all.speed.low,
          .fastest = all.speed.high,
          .steepest = std::sqrt(all.gradient_squared),
          .finest = 1 / std::sqrt(all.bend),
          .doubling = 1 / std::sqrt(all.rise_squared),
          .focusing = pi / std::sqrt(all.convergence),
          .cusp_at = cusp_at,
          .cusp_from_vertical = cusp_from_vertical};
}

}  // namespace raytrace::model
