#pragma once

#include "physics/laws/vertical_axis.hpp"
#include "physics/media/box_medium.hpp"
#include "physics/media/layered/layers.hpp"
#include "run/placed_data.hpp"
#include "survey/survey.hpp"

namespace raytrace::run {

/// A survey's layers and phases as kernels see them, and what the host needs to know to choose a medium.
template <class T>
struct PlacedLayers {
  physics::Layers<T> earth;
  physics::Block<T> first_block;
  std::int64_t block_count = 0;
  std::int64_t patch_count = 0;  ///< grid cells that were expanded
  /// Of the fields that rays are traced through, by the law's parameters.
  physics::ParameterSet grids, constants;
  bool has_wedges = false;
  bool attenuates = false;
};

/// For float and double. Grids that are not expanded into patches stay B-splines.
template <class T>
PlacedLayers<T> place_layers(const survey::Survey& survey, PlacedData& data, bool expands);

/// For a model that has a model::shear_about_vertical_axis.
physics::BoxMedium<physics::VerticalAxis, float> place_vertical_axis(const survey::Survey& survey,
                                                                     PlacedData& data, float longest_step);

/// What a 2-D model takes on a CPU, as it is and as it is placed: in the survey's precision and perhaps in
/// double.
double bytes_of_layers(const survey::Survey& survey, bool also_in_double);

}  // namespace raytrace::run
