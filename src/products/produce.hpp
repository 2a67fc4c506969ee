#pragma once

#include "run/pipeline.hpp"

namespace raytrace::products {

/// What one process is to make.
struct Order {
  const survey::Survey& survey;
  result::Shard shard;
  const result::Layout& layout;
  run::Memory memory;
};

/// Makes every product that the sink does not yet hold, then warns of what a user should doubt. `host` is
/// a CPU's backend, for checks that are too small for a GPU.
void produce(const Context& context, const Order& order, kernels::Backend& backend, kernels::Backend& host,
             result::Sink& sink, const run::Progress& progress);

/// About how many steps of float32's cost the work takes.
double likely_steps(const survey::Survey& survey, const result::Shard& shard);

}  // namespace raytrace::products
