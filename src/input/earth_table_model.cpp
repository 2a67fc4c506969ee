#include <algorithm>
#include <functional>
#include <iterator>
#include <map>

#include "base/encoding.hpp"
#include "formats/earths/earth_table.hpp"
#include "formats/earths/profile_earth.hpp"
#include "input/digest.hpp"
#include "input/earth.hpp"
#include "input/extent.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/profile_field.hpp"
#include "model/fields.hpp"
#include "model/profile.hpp"
#include "model/spline.hpp"
#include "model/surfaces.hpp"
#include "model/top.hpp"
#include "model/volumes.hpp"

namespace raytrace::input {
namespace {

using formats::Discontinuity;
using formats::EarthRow;
using model::Range;

constexpr double deepest_share = 1 - physics::core_share;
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

/// The great discontinuity that the rock either side suggests, if any.
std::optional<Discontinuity> guess_discontinuity(const EarthRow& above, const EarthRow& below) {
  constexpr double least_mantle_vp = 7.6;
  if (above.vp < least_mantle_vp)
    return below.vp >= least_mantle_vp && above.vs > 0 ? std::optional(Discontinuity::moho) : std::nullopt;
  if ((above.vs > 0) == (below.vs > 0)) return std::nullopt;
  return above.vs > 0 ? Discontinuity::cmb : Discontinuity::icb;
}

/// The row just below each great discontinuity that the file names. As in TauP, the last name counts.
std::map<Discontinuity, std::size_t> named_discontinuities(const std::vector<EarthRow>& rows) {
  std::map<Discontinuity, std::size_t> named;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const std::string& name : rows[i].names) {
      if (const auto known = formats::discontinuity_named(name)) named[*known] = i;
    }
  }
  return named;
}

std::vector<Formation> formations_of(const std::vector<EarthRow>& rows, double per_km) {
  std::map<Discontinuity, std::size_t> great = named_discontinuities(rows);
  std::vector<Formation> formations;
  for (std::size_t i = 0; i + 1 < rows.size(); ++i) {
    const EarthRow& row = rows[i];
    if (rows[i + 1].depth == row.depth) continue;
    if (formations.empty() || rows[i - 1].depth == row.depth || !row.names.empty()) {
      const auto guess = guess_discontinuity(rows[i > 0 ? i - 1 : 0], row);
      if (guess && row.names.empty()) great.emplace(*guess, i);  // unless it is named, or was met above
      std::vector<std::string> names = row.names;
      names.push_back(fmt::format("layer{}", formations.size() + 1));
      for (const auto& [discontinuity, below] : great) {
        if (below == i) std::ranges::copy(formats::usual_names(discontinuity), std::back_inserter(names));
      }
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

/// One property down some intervals; `ramp_of` picks it. A single line is exact, and more are a profile.
template <class RampOf>
model::Volume stacked_volume(const std::vector<Interval>& rocks, RampOf ramp_of, const model::Model& model,
                             const Context& context) {
  const physics::Frame& frame = model.frame;
  const Ramp first = ramp_of(rocks.front());
  model::Polyline line;
  bool is_straight = true;
  for (const Interval& rock : rocks) {
    for (const double depth : {rock.depths.low, rock.depths.high}) {
      constexpr double rounding = 1e-12;  // of the value
      line.z.push_back(frame.model_z(depth));
      line.values.push_back(ramp_of(rock).at(depth));
      is_straight &=
          std::abs(first.at(depth) - line.values.back()) <= rounding * std::abs(line.values.back());
    }
  }
  if (is_straight) return model::linear_volume(model, first.at(frame.z0), {0, 0, first.gradient});
  model::Grid grid =
      model::profile_nodes(line, {2, 0, model.width}, {2, 0, model.breadth}, {line.z.front(), line.z.back()});
  model::fit_spline(grid, model::Interpolation::bspline, context);
  return model::spline_volume(std::move(grid));
}

/// Adds the part of the formation that lies between the depths `extent` to a 3-D model.
void add_layer3d(const Formation& formation, const Range& extent, const Context& context,
                 model::Model& model) {
  std::vector<Interval> rocks;
  for (Interval rock : formation.intervals) {
    rock.depths = rock.depths.within(extent);
    if (rock.depths.length() > model.rounding()) rocks.push_back(rock);
  }
  if (rocks.empty()) return;
  const auto volume = [&](auto ramp_of) { return stacked_volume(rocks, ramp_of, model, context); };
  const double top = model.layers3d.empty() ? 0 : model.frame.model_z(rocks.front().depths.low);
  model::Layer3d layer = {model::plane_surface(top, {0, 0}, model::map_of(model)), model.layer_count(),
                          volume(std::mem_fn(&Interval::vp)), volume(std::mem_fn(&Interval::vs)),
                          volume(std::mem_fn(&Interval::density))};
  constexpr Ramp lossless = {0, 1e7, 0};  // for rows with no Q among rows with one
  if (std::ranges::any_of(rocks, [](const Interval& rock) { return rock.q.has_value(); }))
    layer.quality = volume([&](const Interval& rock) { return rock.q.value_or(lossless); });
  model.layers3d.push_back(std::move(layer));
}

std::string digest_of(const std::vector<EarthRow>& rows) {
  Digest digest;
  for (const EarthRow& row : rows) {
    digest.add(std::vector{row.depth, row.vp, row.vs, row.density.value_or(0), row.qp.value_or(0)});
    if (row.names.empty()) digest.add("");
    for (const std::string& name : row.names) digest.add(name);
  }
  return digest.text();
}

/// 0 for a flat earth. `bottom` is the file's last depth.
double read_radius(const Section& section, double bottom, double per_km) {
  const bool spherical = section.get_or("earth", "flat").choice({"flat", "spherical"}) == 1;
  if (spherical && section.has("y")) require_flat_earth(section);
  if (const std::optional<Value> radius = section.find("radius")) {
    if (!spherical) radius->fail("a flat earth has none; add earth: spherical, or remove it");
    if (!covers({0, radius->positive()}, {0, bottom}))
      radius->refuse(fmt::format("at least the file's last depth, {:.10g} in the survey's units", bottom));
    return radius->positive();
  }
  constexpr double least_planet = 100;  // km; a file that ends above this is a crust
  constexpr double earth_radius = 6371;
  if (spherical && bottom < least_planet * per_km) {
    section.blame("earth").warn(
        fmt::format("the sphere's radius is the file's last depth, {:.6g}; if the file is only a crust, give "
                    "model.radius, which for the earth is {:.8g}",
                    bottom, earth_radius * per_km));
  }
  if (spherical && bottom <= 0) section.blame("earth").fail("the file ends above z = 0; give model.radius");
  return spherical ? bottom : 0;
}

/// Returns the true depths that the model spans.
Range read_extent(const Section& section, const Range& whole, double per_km, model::Model& model) {
  const double radius = read_radius(section, whole.high, per_km);
  const Range x = read_span(section, "x");
  Range z = read_crop(section, "z", whole);
  if (radius > 0 && z.high > deepest_share * radius) {
    z.high = deepest_share * radius;
    if (z.high <= std::max(z.low, 0.0))
      section.blame("z").fail("it lies at the centre of the earth; start it higher");
    section.log().info(
        "model: the sphere's radius is {:.6g}; the rock under z = {:.6g}, at its centre, is taken as uniform",
        radius, z.high);
  }
  set_extent(model, x, z, radius);
  if (section.has("y")) set_breadth(model, read_span(section, "y"));
  return z;
}

formats::ProfileEarth read_rows(const Section& section, ModelFormat format, LengthUnit units) {
  const formats::ProfileRequest request = read_profile_request(section, format == ModelFormat::las, units);
  return read_input(section, [&]() -> formats::ProfileEarth {
    if (format != ModelFormat::tvel && format != ModelFormat::nd)
      return formats::read_profile_earth(request, default_vs_per_vp);
    const auto taup = format == ModelFormat::tvel ? formats::EarthFormat::tvel : formats::EarthFormat::nd;
    return {formats::read_earth_table(request.file, taup, request.log), true};
  });
}

}  // namespace

Earth read_earth_table_model(const Section& section, ModelFormat format, LengthUnit units) {
  const Value file = section.get("file", "ak135.tvel");
  const std::filesystem::path path = file.file();
  const auto [rows, has_vs] = read_rows(section, format, units);
  file.identify(digest_of(rows));
  for (const EarthRow& row : rows) {
    for (const std::string& name : row.names) {
      if (text::has_escape(name))
        file.log().warning("{}: {}", path.string(), text::escaped_name_warning(name));
    }
  }

  const double per_km = 1000 / metres_in(units);
  Earth earth = {.q_is_for_p = rows.front().qs.has_value()};
  model::Model& model = earth.model;
  const Range extent =
      read_extent(section, {rows.front().depth * per_km, rows.back().depth * per_km}, per_km, model);
  for (const Formation& formation : formations_of(rows, per_km)) {
    const int before = model.layer_count();
    if (model.is_3d()) add_layer3d(formation, extent, section.context(), model);
    for (const Interval& interval : formation.intervals) {
      if (!model.is_3d()) add_layers(interval, extent, model);
      if (model.layer_count() > limits::layers) {
        file.fail(fmt::format("its rows make more layers than the limit of {}; thin them", limits::layers));
      }
    }
    const bool inside = model.layer_count() > before;
    const int index = inside ? static_cast<int>(model.formations.size()) : Earth::cropped;
    for (const std::string& name : formation.names) earth.formation_of_name.emplace(name, index);
    if (inside) model.formations.push_back(formation.names.front());
  }
  if (model.layer_count() == 0)
    section.blame("z").fail("it is too thin beside model.x to hold a layer; widen it");
  earth.defaults.assign(model.formations.size(), {.vs = !has_vs, .density = !rows.front().density});
  return earth;
}

}  // namespace raytrace::input
