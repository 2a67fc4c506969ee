#pragma once

#include "survey/survey.hpp"
#include "trace/layout.hpp"

namespace raytrace::products {

/// Every dataset of the survey's result. Columns known before tracing (the model, the geometry, axes,
/// tables/shot, seismograms/shot) read themselves from the survey, which must outlive the layout.
trace::Layout layout_of(const survey::Survey& survey, const trace::Shard& shard);

}  // namespace raytrace::products
