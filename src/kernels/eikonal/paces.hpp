#pragma once

#include <cstdint>

#include "math/vec.hpp"

namespace raytrace::kernels {

/// The pace of a node that no wave has reached: the float whose bytes are all `unreached_byte`. It is past
/// any real pace, yet its products with a lattice's lengths stay finite.
inline constexpr unsigned char unreached_byte = 0x53;
inline constexpr float unreached = 0x1.a6a6a6p+39F;

template <class N>
RT_INLINE MaskOf<N> is_reached(const N& pace) {
  return pace < N(unreached / 2);
}

/// A squared distance from a source is never taken as less, so that a node on the source has a pace.
inline constexpr float least_squared_distance = 1e-12F;

template <class N, int D>
RT_INLINE N distance_of(const Vec<N, D>& from_source) {
  return sqrt(max(squared_norm(from_source), N(least_squared_distance)));
}

/// A view of the first breaks of several sources on one lattice, side by side: one to a SIMD lane or thread.
///
/// A node holds its *pace*, the time over the straight distance from the source, which unlike the time is
/// smooth at the source (the factored eikonal equation: Fomel, Luo and Zhao, 2009). The nodes around a source
/// are seeded, and hold their pace negated to say that it is final.
template <int D>
struct Paces {
  float* values;  ///< by node, then source
  int width;      ///< sources
  Vec<const float*, D> sources;

  RT_INLINE float* at(int node, int source) const { return values + (std::int64_t{node} * width + source); }

  template <class N>
  RT_INLINE N pace(int node, int source) const {
    return abs(load_number<N>(at(node, source)));
  }
};

struct Seed {
  int node, source;
  float pace;
};

/// Writes the seeds among paces that are all unreached.
struct SowSeeds {
  const Seed* seeds;
  float* values;
  int width;

  RT_INLINE void operator()(int index) const {
    const Seed& seed = seeds[index];
    values[std::int64_t{seed.node} * width + seed.source] = -seed.pace;
  }
};

}  // namespace raytrace::kernels
