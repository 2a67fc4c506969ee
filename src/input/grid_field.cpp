#include "input/anisotropy.hpp"
#include "input/extent.hpp"
#include "input/field.hpp"
#include "input/grid_source.hpp"
#include "model/bounds.hpp"
#include "model/fields.hpp"
#include "model/nodes.hpp"
#include "model/smoothing.hpp"
#include "model/spline.hpp"

namespace raytrace::input {
namespace {

using formats::Quantity;
using model::Axis;
using model::Grid;
using model::Range;

template <class Region>
class GridFieldMaker {
 public:
  static constexpr bool is_3d = std::is_same_v<Region, model::Region3d>;

  GridFieldMaker(const FieldInput& input, const model::Model& model, int layer)
      : section_(grid_section(input.value)),
        quantity_(input.quantity),
        tilt_(input.tilt),
        model_(model),
        region_(model, layer) {
    sigma_ = read_smoothing(section_, model);
    interpolation_ = read_interpolation(section_);
  }

  LayerField make(std::optional<Grid> given) const {
    const physics::Frame& frame = model_.frame;
    Grid grid = given ? std::move(*given) : sample_formula();
    if (is_3d && !grid.is_volume()) {
      section_.fail(fmt::format(
          "this grid has {} x {} nodes and no y, but the model is 3-D; give a volume, which for "
          "a section that is the same at every y needs only two copies of it, or trace the section in 2-D",
          grid.x.count, grid.z.count));
    }
    if (region_.empty()) return idle_field(quantity_, model_);
    grid.x.origin = frame.model_x(grid.x.origin);
    grid.z.origin = frame.model_z(grid.z.origin);
    const model::Indices columns = nodes_needed("x", grid.x, region_.x(), frame.x0);
    model::Indices along_y;
    if constexpr (is_3d) {
      grid.y.origin = frame.model_y(grid.y.origin);
      along_y = nodes_needed("y", grid.y, region_.y(), frame.y0);
    }
    model::crop(grid, columns, nodes_needed("z", grid.z, region_.z(), frame.z0), along_y);

    section_.context().stop.throw_if_made();
    const bool has_fluid = check_nodes(grid);
    std::optional<Grid> tilts;
    if (is_angle(quantity_)) tilts = ready_angles(section_, quantity_, tilt_, model_, grid);
    LayerField field = fit(std::move(grid), has_fluid);
    if (tilts) field.tilt_about_y = fit(std::move(*tilts), false).volume;
    return field;
  }

 private:
  Grid sample_formula() const {
    const physics::Frame& frame = model_.frame;
    const Range x = {frame.x0, frame.survey_x(model_.width)}, z = {frame.z0, frame.survey_z(model_.height)};
    return is_3d ? read_formula(section_, x, {frame.y0, frame.survey_y(model_.breadth)}, z)
                 : read_formula(section_, x, z);
  }

  /// Those that cover the layer, and a margin from which smoothing and the spline feel nothing more.
  model::Indices nodes_needed(std::string_view name, const Axis& axis, const Range& span,
                              double origin) const {
    if (!covers({axis.origin, axis.last()}, span)) {
      section_.fail(fmt::format(
          "the grid runs from {0} = {1:.10g} to {2:.10g}, but is needed from {3:.10g} to "
          "{4:.10g}; narrow model.{0}, or check the grid's spacing and origin",
          name, origin + axis.origin, origin + axis.last(), origin + span.low, origin + span.high));
    }
    const double margin = model::smoothing_reach * sigma_ + model::spline_reach * axis.spacing;
    return model::nodes_covering(axis, {span.low - margin, span.high + margin});
  }

  /// Refuses a bad value in the layer and replaces those outside it. True if the layer has zeros of vs.
  bool check_nodes(Grid& grid) const {
    Range usable = usable_values_of(quantity_);
    std::optional<model::Spot> bad = model::first_unusable(grid, region_, usable);
    const bool has_fluid = bad && quantity_ == Quantity::vs;
    if (has_fluid) {
      usable.low = 0;
      bad = model::first_unusable(grid, region_, usable);
    }
    if (!bad && !model::replace_unusable(grid, usable))
      bad = {grid.x.origin, grid.z.origin, grid.at(0, 0, 0), grid.y.origin};
    if (bad) refuse_field_value(section_, quantity_, bad->value, position_of(model_, *bad));
    return has_fluid;
  }

  LayerField fit(Grid grid, bool has_fluid) const {
    if (sigma_ > 0) smooth_field(grid, sigma_, quantity_, has_fluid, section_.context());
    const bool through_nodes = interpolation_ == model::Interpolation::spline;
    const bool pictured = quantity_ == Quantity::vp && model_.layer_count() == 1;
    std::shared_ptr<const Grid> nodes;
    if (pictured && through_nodes && sigma_ == 0 && grid.small()) nodes = std::make_shared<const Grid>(grid);
    model::fit_spline(grid, interpolation_, section_.context());
    if (has_fluid) model::clear_small_values(grid, fluid_share);
    LayerField field = spline_layer_field(std::move(grid));
    const std::shared_ptr<const Grid> coefficients =
        is_3d ? field.volume.grid : std::shared_ptr<const Grid>(field.over(0).owner, field.over(0).grid);
    field.nodes = through_nodes ? nodes : coefficients;
    if (through_nodes && !has_fluid && !is_anisotropy(quantity_)) refuse_any_dip(field, *coefficients);
    if (through_nodes && has_fluid && sigma_ == 0) {
      section_.warn(
          "the spline rings where vs steps to 0, which leaves some in the fluid beside the step; use "
          "interpolation: bspline, or make the fluid a layer");
    }
    return field;
  }

  void refuse_any_dip(const LayerField& field, const Grid& grid) const {
    std::optional<model::Spot> dip;
    if constexpr (is_3d) {
      dip = model::find_dip(field.volume, region_, section_.context().stop);
    } else {
      dip = model::find_dip(field.over(0), region_, section_.context().stop);
    }
    if (!dip) return;
    section_.fail(
        fmt::format("the nodes are positive, but beside a sharp step the spline between them dips to "
                    "{:.4g} at {}; use interpolation: bspline, which never overshoots, or smooth the "
                    "grid, as with smooth: {:.4g}",
                    dip->value, position_of(model_, *dip),
                    2 * std::max({sigma_, grid.x.spacing, is_3d ? grid.y.spacing : 0, grid.z.spacing})));
  }

  Section section_;
  Quantity quantity_;
  const model::Volume* tilt_;
  const model::Model& model_;
  Region region_;
  double sigma_ = 0;
  model::Interpolation interpolation_ = model::Interpolation::spline;
};

}  // namespace

LayerField make_grid_field(FieldInput input, const model::Model& model, int layer) {
  if (model.is_3d()) {
    const GridFieldMaker<model::Region3d> maker(input, model, layer);
    return maker.make(std::move(input.grid));
  }
  const GridFieldMaker<model::Region> maker(input, model, layer);
  return maker.make(std::move(input.grid));
}

}  // namespace raytrace::input
