#include "model/picture.hpp"

#include "model/formations.hpp"
#include "model/interfaces.hpp"
#include "model/region.hpp"
#include "model/spline.hpp"
#include "model/top.hpp"

namespace raytrace::model {
namespace {

constexpr double in_air = not_a_number<double>;

/// The depth above which there is only air. Without topography there is none.
double air_depth_at(const Model& model, double x, double y = 0) {
  x = std::clamp(x, 0.0, model.width);
  const double surface = model.is_3d() ? model.top_at(0, x, std::clamp(y, 0.0, model.breadth))
                                       : depth_at(model.layers.front().top, x);
  return surface > model.rounding() ? surface - model.rounding() : -huge<double>;
}

class SampledPicture final : public Picture {
 public:
  explicit SampledPicture(const Model& model) : model_(model) {
    // Interfaces need about a figure's own pixels; a smooth field needs few. Both get twice as many columns.
    constexpr std::int64_t layered_rows = 400;
    constexpr std::int64_t smooth_rows = 100;
    const std::int64_t rows = model.layers.size() > 1 ? layered_rows : smooth_rows;
    const double depth = model.frame.survey_z(model.height) - model.frame.z0;
    x_ = {2 * rows + 1, model.frame.x0, model.width / static_cast<double>(2 * rows)};
    z_ = {rows + 1, model.frame.z0, depth / static_cast<double>(rows)};
  }

  Axis x() const override { return x_; }
  Axis z() const override { return z_; }

  void read_column(std::int64_t ix, std::span<double> values) const override {
    const double x = static_cast<double>(ix) * x_.spacing;
    const double air_depth = air_depth_at(model_, x);
    for (std::int64_t iz = 0; iz < z_.count; ++iz) {
      const double z = model_.frame.model_z(z_.at(iz));
      values[iz] = z < air_depth ? in_air
                                 : model_.velocity(physics::Wave::p, model_.layer_at({x, z}), {x, z}) *
                                       model_.frame.shrink(z);
    }
  }

 private:
  Model model_;
  Axis x_, z_;
};

class SampledVolumePicture final : public Picture {
 public:
  explicit SampledVolumePicture(const Model& model) : model_(model) {
    // A million values show interfaces to about half a percent of the depth; a smooth field needs few.
    constexpr std::int64_t layered_rows = 160, smooth_rows = 40;
    const std::int64_t rows = has_interfaces(model) ? layered_rows : smooth_rows, columns = rows / 2;
    x_ = {columns + 1, model.frame.x0, model.width / static_cast<double>(columns)};
    y_ = {columns + 1, model.frame.y0, model.breadth / static_cast<double>(columns)};
    z_ = {rows + 1, model.frame.z0, model.height / static_cast<double>(rows)};
  }

  Axis x() const override { return x_; }
  Axis y() const override { return y_; }
  Axis z() const override { return z_; }

  void read_column(std::int64_t ix, std::span<double> values) const override {
    for (std::int64_t iy = 0; iy < y_.count; ++iy) {
      read_down(static_cast<double>(ix) * x_.spacing, static_cast<double>(iy) * y_.spacing,
                values.subspan(iy * z_.count, z_.count));
    }
  }

 private:
  void read_down(double x, double y, std::span<double> values) const {
    const auto depth = [&](std::int64_t iz) { return static_cast<double>(iz) * z_.spacing; };
    std::int64_t iz = 0;
    for (const double air = air_depth_at(model_, x, y); iz < z_.count && depth(iz) < air; ++iz)
      values[iz] = in_air;
    for (int layer = 0; iz < z_.count; ++layer) {
      const Volume& vp = model_.layers3d[layer].vp;
      const double base = depths_of(model_, layer, x, y).high;
      const double end = base < model_.height - model_.rounding() ? base - model_.rounding() : huge<double>;
      if (depth(iz) >= end) continue;
      const Sample<double, 3> line = vp.sample({x, y, 0});
      for (; iz < z_.count && depth(iz) < end; ++iz)
        values[iz] = vp.is_linear ? line.value + line.gradient.z * depth(iz) : vp.at({x, y, depth(iz)});
    }
  }

  Model model_;
  Axis x_, y_, z_;
};

class NodePicture final : public Picture {
 public:
  NodePicture(const Model& model, std::shared_ptr<const Grid> nodes)
      : model_(model),
        nodes_(std::move(nodes)),
        spline_(model.is_3d() ? model.layers3d.front().vp.grid.get()
                              : model.layers.front().blocks.front().vp.grid),
        columns_(nodes_covering(spline_->x, {0, model.width})),
        along_y_(model.is_3d() ? nodes_covering(spline_->y, {0, model.breadth}) : Indices{0, 0}),
        rows_(nodes_covering(spline_->z, {0, model.height})) {}

  Axis x() const override {
    return {columns_.count(), model_.frame.survey_x(spline_->x.at(columns_.first)), spline_->x.spacing};
  }
  Axis y() const override {
    if (!model_.is_3d()) return {};
    return {along_y_.count(), model_.frame.survey_y(spline_->y.at(along_y_.first)), spline_->y.spacing};
  }
  Axis z() const override {
    return {rows_.count(), model_.frame.survey_z(spline_->z.at(rows_.first)), spline_->z.spacing};
  }

  void read_column(std::int64_t ix, std::span<double> values) const override {
    const std::int64_t column = columns_.first + ix;
    auto value = values.begin();
    for (std::int64_t iy = along_y_.first; iy <= along_y_.last; ++iy) {
      const double air_depth = air_depth_at(model_, spline_->x.at(column), spline_->y.at(iy));
      for (std::int64_t row = rows_.first; row <= rows_.last; ++row)
        *value++ = spline_->z.at(row) < air_depth ? in_air : value_at(column, iy, row);
    }
  }

 private:
  double value_at(std::int64_t ix, std::int64_t iy, std::int64_t iz) const {
    return nodes_ ? nodes_->at(ix, iy, iz) : spline_at_node(*spline_, ix, iy, iz);
  }

  Model model_;
  std::shared_ptr<const Grid> nodes_;
  const Grid* spline_;
  Indices columns_, along_y_, rows_;
};

}  // namespace

std::shared_ptr<const Picture> sampled_picture(const Model& model) {
  if (model.is_3d()) return std::make_shared<SampledVolumePicture>(model);
  return std::make_shared<SampledPicture>(model);
}

std::shared_ptr<const Picture> node_picture(const Model& model, std::shared_ptr<const Grid> nodes) {
  return std::make_shared<NodePicture>(model, std::move(nodes));
}

}  // namespace raytrace::model
