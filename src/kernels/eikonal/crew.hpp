#pragma once

#include "math/number.hpp"

/// A crew is the threads that sweep one tile for one source. All of them do the same work and store the same
/// values, except that they share out the faces around a cut node.
namespace raytrace::kernels {

/// Every `piece_step`th of the pieces around a node, and every `face_step`th face of those.
struct Share {
  int first_piece = 0, piece_step = 1;
  int first_face = 0, face_step = 1;
};

struct Alone {
  static constexpr int size = 1;

  /// The least that any thread finds in its share.
  template <class Search>
  RT_INLINE static auto least_of(Search search) {
    return search(Share{});
  }
  /// No thread goes on to write until all have read.
  RT_INLINE static void meet() {}
};

/// For cut cells in 3-D on a GPU. A node has some fifty faces, and few cut tiles can be swept at once, so a
/// thread for each tile would leave the GPU waiting on a few long chains of loads.
struct Warp {
  static constexpr int size = 32;

  RT_INLINE static Share share_of(int thread) {
    constexpr int threads_a_piece = 2;  // a node has up to about sixteen pieces
    return {thread / threads_a_piece, size / threads_a_piece, thread % threads_a_piece, threads_a_piece};
  }

  /// On the host, one thread takes each share in turn.
  template <class Search>
  RT_INLINE static float least_of(Search search) {
#ifdef __CUDA_ARCH__
    float least = search(share_of(static_cast<int>(threadIdx.x) % size));
    for (int apart = size / 2; apart > 0; apart /= 2) least = min(__shfl_xor_sync(~0U, least, apart), least);
#else
    float least = huge<float>;
    for (int thread = 0; thread < size; ++thread) least = min(search(share_of(thread)), least);
#endif
    return least;
  }

  RT_INLINE static void meet() {
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
  }
};

}  // namespace raytrace::kernels
