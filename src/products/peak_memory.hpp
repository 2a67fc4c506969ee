#pragma once

#include "run/pipeline.hpp"

namespace raytrace::products {

/// What a run on the CPU is likely to take at its peak, in bytes.
struct PeakMemory {
  double model;  ///< with the program itself, and any picks
  double work;   ///< of its largest stage
};

PeakMemory likely_peak(const survey::Survey& survey, const result::Layout& layout,
                       const kernels::Capacity& capacity, const run::Memory& memory);

/// Throws InputError if a GPU has no room for what cannot be divided in 3-D. Tables are made in strips.
void require_room_for_volumes(const survey::Survey& survey, const kernels::Capacity& capacity);

/// If what cannot be divided, such as the illumination's maps, needs much more than was asked for.
void warn_if_memory_is_short(const run::Run& run);

}  // namespace raytrace::products
