#pragma once

#include "physics/media/layered3d/layers.hpp"
#include "run/placed_data.hpp"
#include "survey/survey.hpp"

namespace raytrace::run {

/// A 3-D survey's layers and phases as kernels see them, and what the host needs to know to choose a medium.
template <class T>
struct PlacedVolumes {
  physics::Layers3d<T> earth;
  physics::Volume<T> first_vp;
  physics::ParameterSet grids = {};  ///< the law's parameters that are not linear throughout
};

/// For float and double.
template <class T>
PlacedVolumes<T> place_volumes(const survey::Survey& survey, PlacedData& data, bool expands);

/// What a 3-D model takes where rays are traced through it.
double bytes_of_volumes(const survey::Survey& survey);

}  // namespace raytrace::run
