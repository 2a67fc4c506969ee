#pragma once

#include <cstddef>

#include "trace/pipeline.hpp"

namespace raytrace::products {

/// What one process is to make.
struct Order {
  const survey::Survey& survey;
  trace::Shard shard;
  const trace::Layout& layout;
  std::size_t memory;  ///< bytes for the streaming buffers
};

/// Makes every product that the sink does not yet hold, then warns of what a user should doubt.
void produce(const Order& order, kernels::Backend& backend, trace::Sink& sink,
             const trace::Progress& progress);

/// About how many steps of float32's cost the work takes.
double likely_steps(const survey::Survey& survey, const trace::Shard& shard);

}  // namespace raytrace::products
