#pragma once

#include <optional>

#include "survey/survey.hpp"

/// Placing points of the survey in the model.
namespace raytrace::survey {

/// The survey's z of a point that follows an interface, at the survey's x and, in 3-D, y.
double depth_following(const model::Model& model, const Following& following, double x, double y);

/// None if the point is outside the model. Its y counts only in 3-D.
std::optional<Station> station_at(const model::Model& model, const Vec<double, 3>& point, std::int64_t index);
/// For a 2-D model.
std::optional<Station> station_at(const model::Model& model, double x, double z, std::int64_t index);

/// One of the points that are not a moving spread, in either dimension.
std::optional<Station> station_of(const model::Model& model, const Points& points, std::int64_t index);

}  // namespace raytrace::survey
