#pragma once

#include "result/layout.hpp"
#include "survey/survey.hpp"

namespace raytrace::result {

/// Every dataset of the survey's result. Columns known before tracing (the model, the geometry, axes,
/// tables/shot, seismograms/shot) read themselves from the survey, which must outlive the layout.
Layout layout_of(const survey::Survey& survey, const Shard& shard);

}  // namespace raytrace::result
