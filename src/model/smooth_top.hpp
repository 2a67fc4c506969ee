#pragma once

#include "model/top.hpp"

namespace raytrace::model {

/// Convolves a top's depth with a Gaussian in x, whose standard deviation is `sigma`; 0 leaves it as it is.
///
/// Past each end the top is continued by its image through that end. So the ends stay, and so does a straight
/// line. Every weight is positive, so tops that are smoothed alike never cross, and still touch wherever they
/// did for 7 sigma to either side.
Top smoothed(const Top& top, double sigma);

}  // namespace raytrace::model
