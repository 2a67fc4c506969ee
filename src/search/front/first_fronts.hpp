#pragma once

#include <array>
#include <vector>

#include "kernels/front/front_fan.hpp"
#include "kernels/front/seek_front.hpp"
#include "survey/survey.hpp"

/// What a search in space starts from.
namespace raytrace::search {

/// One, or two for a shot on an interface; none where the phase's wave does not exist.
std::vector<kernels::FrontFan> front_fans_of(const survey::Survey& survey, const physics::Launch<3>& launch,
                                             int shot);

using TakeOffTriangle = std::array<Vec<double, 3>, 3>;

/// The triangles of a subdivided octahedron, which has no pole, and has edges along the planes of the model's
/// faces. Neighbours mostly follow each other.
const std::vector<TakeOffTriangle>& first_triangles();

/// Whether a triangle may hold directions that a fan wants.
bool is_wanted(const kernels::FrontFan& fan, const TakeOffTriangle& triangle);

/// A station with the interface or surface that it is on, if any.
kernels::Receiver3d with_boundary(const model::Model& model, const survey::Station& station);

}  // namespace raytrace::search
