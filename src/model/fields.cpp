#include "model/fields.hpp"

namespace raytrace::model {
namespace {

Field patch_field(const Patch<double>& patch, double x0, double z0) {
  const auto owner = std::make_shared<const Patch<double>>(patch);
  Field field = {.view = {.data = owner.get()}, .owner = owner};
  field.view.lattice.origin = {x0, z0};
  return field;
}

}  // namespace

Field constant_field(double value) { return patch_field({{value}}, 0, 0); }

Field sloping_field(const CurvePiece& along, double gradient, double depth) {
  Patch<double> patch = {{along.c0, gradient}};
  patch.c[4] = along.c1;
  patch.c[8] = along.c2;
  patch.c[12] = along.c3;
  return patch_field(patch, along.left, depth);
}

Field depth_field(const CurvePiece& down) {
  return patch_field({{down.c0, down.c1, down.c2, down.c3}}, 0, down.left);
}

Field wedge_field(const CurvePiece& top, const CurvePiece& bottom, const CurvePiece& upper,
                  const CurvePiece& lower, double rounding) {
  // About the middle, where a wedge that pinches out at one end still has thickness.
  const double middle = (top.left + top.right) / 2;
  const CurvePiece start = over(top, middle, top.right);
  const CurvePiece thickness = difference(over(bottom, middle, top.right), top);
  const CurvePiece contrast = difference(over(lower, middle, top.right), upper);
  Field field = sloping_field(over(upper, middle, top.right), 0, 0);
  if (thickness.c0 > rounding && (contrast.c0 != 0 || contrast.c1 != 0)) {
    field.view.wedge = {contrast.c0, contrast.c1, start.c0, start.c1, thickness.c0, thickness.c1};
  }
  return field;
}

Field curved_wedge_field(const CurvePiece& top, const CurvePiece& bottom, const CurvePiece& upper,
                         const CurvePiece& lower, double thinnest, double rounding) {
  const auto chord = [&](double left_value, double right_value) {
    return CurvePiece{top.left, top.right, left_value, (right_value - left_value) / (top.right - top.left),
                      0,        0};
  };
  const auto base = [&](double x) { return std::max(value_at(bottom, x), value_at(top, x) + thinnest); };
  const CurvePiece straight_top = chord(top.c0, value_at(top, top.right));
  const CurvePiece straight_base = chord(base(top.left), base(top.right));

  // The wedge hangs from the chord, so both velocities are carried up to it from the top, which leaves the
  // walls as they are.
  const double middle = (top.left + top.right) / 2;
  const double thickness = value_at(straight_base, middle) - value_at(straight_top, middle);
  const double gradient =
      thickness > rounding ? (value_at(lower, middle) - value_at(upper, middle)) / thickness : 0;
  const CurvePiece sag = difference(top, straight_top);
  const CurvePiece change = {top.left, top.right, 0, gradient * sag.c1, gradient * sag.c2, gradient * sag.c3};
  return wedge_field(straight_top, straight_base, difference(upper, change), difference(lower, change),
                     rounding);
}

Field spline_field(Grid coefficients) {
  const auto grid = std::make_shared<const Grid>(std::move(coefficients));
  const Axis& x = grid->x;
  const Axis& z = grid->z;
  const physics::Field<double> view = {
      .data = std::visit([](const auto& all) -> const void* { return all.data(); }, grid->values),
      .storage = std::holds_alternative<std::vector<float>>(grid->values) ? physics::Storage::bspline32
                                                                          : physics::Storage::bspline64,
      .lattice =
          physics::lattice_of<2>({x.origin + x.spacing / 2, z.origin + z.spacing / 2}, {x.spacing, z.spacing},
                                 {static_cast<double>(x.count - 2), static_cast<double>(z.count - 2)})};
  return {view, grid, grid.get()};
}

bool has_degree(const Field& field, int degree) {
  if (field.grid != nullptr || field.view.wedge.contrast != 0 || field.view.wedge.contrast_slope != 0)
    return false;
  const Patch<double>& patch = *static_cast<const Patch<double>*>(field.view.data);
  for (int i = 0; i < 16; ++i) {
    if (i / 4 + i % 4 > degree && patch.c[i] != 0) return false;
  }
  return true;
}

Sample<double, 2> sample(const Field& field, double x, double z) {
  return physics::sample(field.view, {x, z});
}

double value_at(const Field& field, double x, double z) { return physics::sample(field.view, {x, z}).value; }

Field scaled_field(Field field, double factor) {
  field.view.scale *= factor;
  return field;
}

}  // namespace raytrace::model
