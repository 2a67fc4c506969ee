#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "survey/survey.hpp"

namespace raytrace::products {

/// A mesh in the model's coordinates. Lines within rounding of the model's edges lie exactly on them.
struct ModelMesh {
  std::vector<double> x, z;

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
    for (std::int64_t i = 0; i < mesh.z.count; ++i)
      z.push_back(snapped(frame.model_z(std::min(mesh.z[i], deepest)), model.height));
  }

  /// The least distance between two lines.
  double finest() const {
    double least = huge<double>;
    for (const std::vector<double>* lines : {&x, &z}) {
      for (std::size_t i = 1; i < lines->size(); ++i) least = std::min(least, (*lines)[i] - (*lines)[i - 1]);
    }
    return least;
  }
};

}  // namespace raytrace::products
