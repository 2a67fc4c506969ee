#pragma once

#include "model/model.hpp"
#include "model/range.hpp"

namespace raytrace::model {

/// What formations are like, in the survey's depths and with no flattening of the earth. The fields' ranges
/// are empty where there is no thickness. They are for people to read, and not bounds: they come from a
/// grid's nodes, and from points on and between the top and the base.
struct FormationRanges {
  Range top;
  Range vp, vs, density;
};

/// Of the formations from `first` up to `end`, taken together.
FormationRanges ranges_of(const Model& model, int first, int end);

}  // namespace raytrace::model
