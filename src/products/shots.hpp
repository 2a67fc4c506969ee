#pragma once

#include "trace/pipeline.hpp"

namespace raytrace::products {

/// All that comes from refining each shot's fans: tables, arrivals, and what is made from arrivals.
trace::Stage shot_stage(const trace::Run& run);

}  // namespace raytrace::products
