#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "survey/survey.hpp"

namespace raytrace::products {

/// A mesh in the model's coordinates. Lines within rounding of the model's edges lie exactly on them.
struct ModelMesh {
  std::vector<double> x, z;
  std::vector<double> y;  ///< empty in 2-D

  ModelMesh(const model::Model& model, const survey::Mesh& mesh) {
    const auto snapped = [&](double value, double edge) {
      return std::abs(value) <= model.rounding()          ? 0
             : std::abs(value - edge) <= model.rounding() ? edge
                                                          : value;
    };
    const physics::Frame& frame = model.frame;
    constexpr double off_centre = 1e-9;  // of the radius: flattening puts the centre itself at infinity
    const double deepest = frame.radius == 0 ? huge<double> : frame.radius * (1 - off_centre);
    for (std::int64_t i = 0; i < mesh.x.count; ++i)
      x.push_back(snapped(frame.model_x(mesh.x[i]), model.width));
    for (std::int64_t i = 0; i < mesh.y.count; ++i)
      y.push_back(snapped(frame.model_y(mesh.y[i]), model.breadth));
    for (std::int64_t i = 0; i < mesh.z.count; ++i)
      z.push_back(snapped(frame.model_z(std::min(mesh.z[i], deepest)), model.height));
  }

  template <int D>
  Vec<std::span<const double>, D> lines() const {
    return from_space<D>(Vec<std::span<const double>, 3>(x, y, z));
  }

  /// The nodes at one x.
  std::int64_t nodes_a_column() const { return std::max<std::int64_t>(std::ssize(y), 1) * std::ssize(z); }

  /// The least distance between two lines.
  double finest() const {
    double least = huge<double>;
    for (const std::vector<double>* lines : {&x, &y, &z}) {
      for (std::size_t i = 1; i < lines->size(); ++i) least = std::min(least, (*lines)[i] - (*lines)[i - 1]);
    }
    return least;
  }
};

}  // namespace raytrace::products
