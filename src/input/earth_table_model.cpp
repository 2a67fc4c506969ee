#include <algorithm>
#include <array>

#include "base/encoding.hpp"
#include "formats/earths/earth_table.hpp"
#include "input/digest.hpp"
#include "input/earth.hpp"
#include "input/extent.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "model/fields.hpp"
#include "model/top.hpp"

namespace raytrace::input {
namespace {

using formats::EarthRow;
using model::Range;

/// Flattening sends the centre to infinite depth, so a sphere ends at this share of its radius.
constexpr double deepest_share = 0.999;
constexpr double flattening_error = 1e-9;

/// A property that is linear in true depth.
struct Ramp {
  double depth, value, gradient;

  double at(double z) const { return value + gradient * (z - depth); }
};

/// The rock between two rows, in the survey's units.
struct Interval {
  Range depths;
  Ramp vp, vs, density;
  std::optional<Ramp> q;
};

/// The rows from one interface to the next.
struct Formation {
  std::vector<std::string> names;  ///< the first is its own
  std::vector<Interval> intervals;
};

Interval interval_between(const EarthRow& upper, const EarthRow& lower, double per_km) {
  const Range depths = {upper.depth * per_km, lower.depth * per_km};
  const auto ramp = [&](double above, double below, double scale) {
    return Ramp{depths.low, above * scale, (below - above) * scale / depths.length()};
  };
  constexpr double unstated = default_density / 1000;
  Interval interval = {depths, ramp(upper.vp, lower.vp, per_km), ramp(upper.vs, lower.vs, per_km),
                       ramp(upper.density.value_or(unstated), lower.density.value_or(unstated), 1000)};
  if (upper.qp.value_or(0) > 0 && lower.qp.value_or(0) > 0) interval.q = ramp(*upper.qp, *lower.qp, 1);
  return interval;
}

/// Seismologists' names for the great discontinuities, known by the file's name or by the rock either side.
std::vector<std::string> usual_names(const EarthRow& above, const EarthRow& below) {
  constexpr double least_mantle_vp = 7.6;
  const bool in_mantle = above.vp >= least_mantle_vp;
  const std::array<std::pair<bool, std::vector<std::string>>, 3> known = {{
      {!in_mantle && below.vp >= least_mantle_vp && above.vs > 0, {"moho", "mantle"}},
      {in_mantle && above.vs > 0 && below.vs == 0, {"cmb", "outer-core"}},
      {in_mantle && above.vs == 0 && below.vs > 0, {"icb", "inner-core", "iocb", "icocb"}},
  }};
  for (const auto& [by_rock, names] : known) {
    if (below.name.empty() ? by_rock : std::count(names.begin(), names.end(), below.name) > 0) return names;
  }
  return {};
}

std::vector<Formation> formations_of(const std::vector<EarthRow>& rows, double per_km) {
  std::vector<Formation> formations;
  for (std::size_t i = 0; i + 1 < rows.size(); ++i) {
    const EarthRow& row = rows[i];
    if (rows[i + 1].depth == row.depth) continue;
    if (formations.empty() || rows[i - 1].depth == row.depth || !row.name.empty()) {
      std::vector<std::string> names = usual_names(rows[i > 0 ? i - 1 : 0], row);
      names.insert(names.begin(), fmt::format("layer{}", formations.size() + 1));
      if (!row.name.empty()) names.insert(names.begin(), row.name);
      formations.push_back({std::move(names)});
    }
    formations.back().intervals.push_back(interval_between(row, rows[i + 1], per_km));
  }
  return formations;
}

/// The cubic in the model's depth that matches a ramp and its gradient at both ends. Velocities are
/// divided by r / R, whose logarithm falls by 1 / R with depth.
model::Field flattened(const Ramp& ramp, bool velocity, const Range& depths, const physics::Frame& frame) {
  if (frame.radius == 0) {
    return model::depth_field(
        {depths.low, depths.high, ramp.at(frame.survey_z(depths.low)), ramp.gradient, 0, 0});
  }
  const auto end = [&](double z) -> model::HermiteEnd {
    const double value = ramp.at(frame.survey_z(z));
    const double shrink = frame.shrink(z);
    if (!velocity) return {z, value, ramp.gradient * shrink};
    return {z, value / shrink, ramp.gradient + value / (shrink * frame.radius)};
  };
  return model::depth_field(model::hermite(end(depths.low), end(depths.high)));
}

/// Hermite's error is h^4 f'''' / 384, and here f'''' / f is at most (1 + R |gradient| / value) / R^4.
double thickest_layer(const Interval& rock, double radius) {
  double relative_gradient = 0;
  for (const Ramp& ramp : {rock.vp, rock.vs, rock.density, rock.q.value_or(rock.vp)}) {
    const double value = ramp.at(rock.depths.middle());
    if (value > 0) relative_gradient = std::max(relative_gradient, std::abs(ramp.gradient) / value);
  }
  return radius * std::pow(384 * flattening_error / (2 * (1 + radius * relative_gradient)), 0.25);
}

/// Adds the part of the interval that lies between the true depths `extent`.
void add_layers(const Interval& rock, const Range& extent, model::Model& model) {
  const physics::Frame& frame = model.frame;
  const Range kept = rock.depths.within(extent);
  if (kept.length() <= model.rounding()) return;
  const Range whole = {model.layers.empty() ? 0 : frame.model_z(kept.low), frame.model_z(kept.high)};
  const int count =
      frame.radius == 0 ? 1 : static_cast<int>(whole.length() / thickest_layer(rock, frame.radius)) + 1;
  for (int i = 0; i < count; ++i) {
    const Range depths = {std::lerp(whole.low, whole.high, 1.0 * i / count),
                          std::lerp(whole.low, whole.high, (i + 1.0) / count)};
    model::Block block = {model.width, flattened(rock.vp, true, depths, frame),
                          flattened(rock.vs, true, depths, frame),
                          flattened(rock.density, false, depths, frame)};
    if (rock.q) block.quality = flattened(*rock.q, false, depths, frame);
    model.layers.push_back(
        {model::flat_top(depths.low, model.width), {block}, static_cast<int>(model.formations.size())});
  }
}

std::string digest_of(const std::vector<EarthRow>& rows) {
  Digest digest;
  for (const EarthRow& row : rows) {
    digest.add(std::vector{row.depth, row.vp, row.vs, row.density.value_or(0), row.qp.value_or(0)})
        .add(row.name);
  }
  return digest.text();
}

/// Returns the true depths that the model spans.
Range read_extent(const Section& section, const Range& whole, model::Model& model) {
  const bool spherical = section.get_or("earth", "flat").choice({"flat", "spherical"}) == 1;
  const Range x = read_span(section, "x");
  Range z = read_crop(section, "z", whole);
  if (spherical && z.high > deepest_share * whole.high) {
    z.high = deepest_share * whole.high;
    if (z.high <= std::max(z.low, 0.0))
      section.blame("z").fail("it lies at the centre of the earth; start it higher");
    section.log().info(
        "model: the sphere's radius is the file's last depth, {:.6g}; rays end at z = {:.6g}, just short of "
        "its centre",
        whole.high, z.high);
  }
  set_extent(model, x, z, spherical ? whole.high : 0);
  return z;
}

}  // namespace

Earth read_earth_table_model(const Section& section, bool is_tvel, LengthUnit units) {
  const Value file = section.get("file", "ak135.tvel");
  const std::filesystem::path path = file.file();
  const std::vector<EarthRow> rows = read_input(section, [&] {
    return formats::read_earth_table(path, is_tvel ? formats::EarthFormat::tvel : formats::EarthFormat::nd);
  });
  file.identify(digest_of(rows));
  for (const EarthRow& row : rows) {
    if (text::has_escape(row.name))
      file.log().warning("{}: {}", path.string(), text::escaped_name_warning(row.name));
  }

  const double per_km = 1000 / metres_in(units);
  Earth earth = {.default_density = !rows.front().density, .q_is_for_p = rows.front().qs.has_value()};
  model::Model& model = earth.model;
  const Range extent = read_extent(section, {rows.front().depth * per_km, rows.back().depth * per_km}, model);
  for (const Formation& formation : formations_of(rows, per_km)) {
    const std::size_t before = model.layers.size();
    for (const Interval& interval : formation.intervals) {
      add_layers(interval, extent, model);
      if (std::ssize(model.layers) > limits::layers) {
        file.fail(fmt::format("its rows make more layers than the limit of {}; thin them", limits::layers));
      }
    }
    const bool inside = model.layers.size() > before;
    const int index = inside ? static_cast<int>(model.formations.size()) : Earth::cropped;
    for (const std::string& name : formation.names) earth.aliases.push_back({name, index});
    if (inside) model.formations.push_back(formation.names.front());
  }
  if (model.layers.empty())
    section.blame("z").fail("it is too thin beside model.x to hold a layer; widen it");
  return earth;
}

}  // namespace raytrace::input
