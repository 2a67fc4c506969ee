#include "model/picture.hpp"

#include "model/region.hpp"
#include "model/spline.hpp"
#include "model/top.hpp"

namespace raytrace::model {
namespace {

constexpr double in_air = not_a_number<double>;

/// The depth above which there is only air. Without topography there is none.
double air_depth_at(const Model& model, double x) {
  const double surface = depth_at(model.layers.front().top, std::clamp(x, 0.0, model.width));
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

class NodePicture final : public Picture {
 public:
  NodePicture(const Model& model, std::shared_ptr<const Grid> nodes)
      : model_(model),
        nodes_(std::move(nodes)),
        spline_(model.layers.front().blocks.front().vp.grid),
        columns_(nodes_covering(spline_->x, {0, model.width})),
        rows_(nodes_covering(spline_->z, {0, model.height})) {}

  Axis x() const override {
    return {columns_.count(), model_.frame.survey_x(spline_->x.at(columns_.first)), spline_->x.spacing};
  }
  Axis z() const override {
    return {rows_.count(), model_.frame.survey_z(spline_->z.at(rows_.first)), spline_->z.spacing};
  }

  void read_column(std::int64_t ix, std::span<double> values) const override {
    const std::int64_t column = columns_.first + ix;
    const double air_depth = air_depth_at(model_, spline_->x.at(column));
    for (std::int64_t row = rows_.first; row <= rows_.last; ++row) {
      values[row - rows_.first] = spline_->z.at(row) < air_depth ? in_air : value_at(column, row);
    }
  }

 private:
  double value_at(std::int64_t ix, std::int64_t iz) const {
    return nodes_ ? nodes_->at(ix, iz) : spline_at_node(*spline_, ix, iz);
  }

  Model model_;
  std::shared_ptr<const Grid> nodes_;
  const Grid* spline_;
  Indices columns_, rows_;
};

}  // namespace

std::shared_ptr<const Picture> sampled_picture(const Model& model) {
  return std::make_shared<SampledPicture>(model);
}

std::shared_ptr<const Picture> node_picture(const Model& model, std::shared_ptr<const Grid> nodes) {
  return std::make_shared<NodePicture>(model, std::move(nodes));
}

}  // namespace raytrace::model
