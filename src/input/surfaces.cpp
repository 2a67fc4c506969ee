#include "input/surfaces.hpp"

#include "input/extent.hpp"
#include "input/grid_source.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/point_axes.hpp"
#include "input/tops.hpp"
#include "model/map_frame.hpp"
#include "model/nodes.hpp"
#include "model/smoothing.hpp"
#include "model/spline.hpp"

namespace raytrace::input {
namespace {

/// The depths, in the model's coordinates, that are not surely nulls or in the wrong unit.
model::Range plausible_depths(const model::Model& model) {
  const double reach = limits::node_distance_per_size * model.size();
  return {-reach, model.height + reach};
}

model::Surface read_plane(const Value& value, const model::Model& model) {
  const physics::Frame& frame = model.frame;
  if (value.is_number())
    return model::plane_surface(frame.model_z(value.number()), {0, 0}, model::map_of(model));
  if (value.is("stations"))
    value.fail(
        "a top through the stations is for 2-D only; give the ground as {file: ...} or {formula: ..., "
        "spacing: ...}");
  if (value.has("x") || value.has("z")) {
    value.fail(
        "nodes in x and z draw a 2-D boundary, and this model is 3-D; give {value: ..., gradient: {x: ..., "
        "y: ...}}, {formula: ..., spacing: ...} or {file: ...}");
  }
  if (!value.is_map())
    value.refuse(
        "a depth, {value: ..., gradient: {x: ..., y: ...}}, {formula: ..., spacing: ...} or {file: ...}");
  // The last three are listed so that a misspelling of them is recognised.
  const Section section = value.section({"value", "gradient", "at", "formula", "file", "values"});
  const auto read_pair = [&](std::string_view key) {
    const Section parts = section.get_or(key, "{}").section({"x", "y"});
    return Vec<double, 2>{parts.get_or("x", 0).number(), parts.get_or("y", 0).number()};
  };
  const double depth = frame.model_z(section.get("value", "500").number());
  const Vec<double, 2> slope = read_pair("gradient"), at = read_pair("at");
  return model::plane_surface(depth - dot(slope, {frame.model_x(at.x), frame.model_y(at.z)}), slope,
                              model::map_of(model));
}

/// A surface's nodes, on their way to a spline.
class SurfaceNodes {
 public:
  SurfaceNodes(const Value& value, const Earth& earth, LengthUnit units)
      : section_(surface_section(value)), model_(earth.model), grid_(read_nodes(earth, units)) {
    const model::Model& model = earth.model;
    grid_.x.origin = model.frame.model_x(grid_.x.origin);
    grid_.z.origin = model.frame.model_y(grid_.z.origin);
    std::visit(
        [&](auto& all) {
          for (auto& depth : all) depth = model.frame.model_z(depth);
        },
        grid_.values);
  }

  model::Area area() const { return {{grid_.x.origin, grid_.x.last()}, {grid_.z.origin, grid_.z.last()}}; }

  void require_whole_map() const {
    const auto require = [&](char name, const model::Range& own, double length, double origin) {
      if (covers(own, {0, length})) return;
      section_.fail(fmt::format(
          "the nodes run from {0} = {1:.10g} to {2:.10g}, but the model from {3:.10g} to {4:.10g}; narrow "
          "model.{0}, or check the surface's spacing, origin and frame",
          name, origin + own.low, origin + own.high, origin, origin + length));
    };
    require('x', area().x, model_.width, model_.frame.x0);
    require('y', area().y, model_.breadth, model_.frame.y0);
  }

  /// `null_remedy` is the advice for a node in the area that has no depth.
  model::Surface fit(const model::Area& area, double least_sigma, std::string_view null_remedy) {
    const double sigma = std::max(least_sigma, read_boundary_smoothing(section_, model_));
    const model::Interpolation interpolation = read_interpolation(section_);
    const auto needed = [&](const model::Axis& axis, const model::Range& side) {
      const double margin = model::smoothing_reach * sigma + model::spline_reach * axis.spacing;
      return model::nodes_covering(axis, {side.low - margin, side.high + margin});
    };
    model::crop(grid_, needed(grid_.x, area.x), needed(grid_.z, area.y));
    refuse_nulls(area, null_remedy);
    model::replace_unusable(grid_, plausible_depths(model_));
    if (sigma > 0) model::smooth_depths(grid_, sigma, section_.context());
    model::fit_spline(grid_, interpolation, section_.context());
    return model::spline_surface(std::move(grid_), area, model_.rounding());
  }

 private:
  model::Grid read_nodes(const Earth& earth, LengthUnit units) const {
    const physics::Frame& frame = model_.frame;
    const model::Area whole = {{frame.x0, frame.survey_x(model_.width)},
                               {frame.y0, frame.survey_y(model_.breadth)}};
    if (section_.has("formula")) return read_surface_formula(section_, whole.x, whole.y);
    const bool on_map = is_on_map(section_, earth);
    model::Grid depths = read_grid_file(section_, formats::Quantity::depth, units).grid;
    if (!on_map) return depths;
    const model::Range plausible = plausible_depths(model_);
    return read_input(section_, [&] {
      return model::depths_from_map(std::move(depths), *earth.to_map, whole,
                                    {frame.survey_z(plausible.low), frame.survey_z(plausible.high)},
                                    map_rounding, section_.context());
    });
  }

  void refuse_nulls(const model::Area& area, std::string_view remedy) const {
    const physics::Frame& frame = model_.frame;
    const model::Range plausible = plausible_depths(model_);
    const model::Indices columns = nodes_covering(grid_.x, area.x), rows = nodes_covering(grid_.z, area.y);
    for (std::int64_t i = columns.first; i <= columns.last; ++i) {
      for (std::int64_t j = rows.first; j <= rows.last; ++j) {
        const double depth = grid_.at(i, j);
        if (plausible.holds(depth)) continue;
        section_.fail(fmt::format(
            "the depth at x = {:.10g}, y = {:.10g} is {:.7g}, but must be finite and within {:g} "
            "times the model's size of it; check the units, or if it stands for no data, {}",
            frame.survey_x(grid_.x.at(i)), frame.survey_y(grid_.z.at(j)), frame.survey_z(depth),
            limits::node_distance_per_size,
            section_.has("frame") && section_.blame("frame").is("map")
                ? "fill it in or narrow model.x and model.y, as with frame: map it must cover the whole model"
                : remedy));
      }
    }
  }

  Section section_;
  const model::Model& model_;
  model::Grid grid_;  ///< its z axis holds y
};

bool is_plane(const Value& value) { return !has_nodes(value) && !value.has("formula"); }

}  // namespace

model::Surface read_top_surface(const Value& value, const Earth& earth, LengthUnit units) {
  const model::Model& model = earth.model;
  if (is_plane(value)) return read_plane(value, model);
  SurfaceNodes nodes(value, earth, units);
  nodes.require_whole_map();
  return nodes.fit(model::map_of(model), 0,
                   "fill it in, as a top has a depth everywhere, or narrow model.x and model.y");
}

std::optional<model::Reflector> read_reflector_surface(const Value& depth, double smooth, const Earth& earth,
                                                       LengthUnit units) {
  const auto reflector = [](model::Surface surface, const model::Area& area) {
    return model::Reflector{
        .surface = std::move(surface), .low = {area.x.low, area.y.low}, .high = {area.x.high, area.y.high}};
  };
  const model::Model& model = earth.model;
  const model::Area map = model::map_of(model);
  if (is_plane(depth)) return reflector(read_plane(depth, model), map);
  SurfaceNodes nodes(depth, earth, units);
  // Ends that miss the model's sides by rounding lie on them.
  const auto cropped = [](const model::Range& own, const model::Range& side) {
    return covers(own, side) ? side : own.within(side);
  };
  const model::Area area = {cropped(nodes.area().x, map.x), cropped(nodes.area().y, map.y)};
  if (std::min(area.x.length(), area.y.length()) <= model.rounding()) return std::nullopt;
  const double side = std::min(nodes.area().x.length(), nodes.area().y.length());
  if (const double least = limits::least_reflector_per_size * model.size(); side < least) {
    depth.fail(fmt::format(
        "it is {:.6g} wide, under the limit of {:.6g}, which is {:g} of the model's size; check its spacing",
        side, least, limits::least_reflector_per_size));
  }
  return reflector(nodes.fit(area, smooth, "fill it in, or cut the file to a rectangle that has no gaps"),
                   area);
}

}  // namespace raytrace::input
