#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/eikonal/backtrack.hpp"
#include "kernels/eikonal/read_table.hpp"
#include "search/eikonal/lattice.hpp"

namespace raytrace::search {

/// The least times from several sources to every node of a lattice. Once it is made, any worker may read it
/// through its own queue.
template <int D>
class Solution {
 public:
  /// Sweeps until nothing changes. Side by side, the backend may take more sources at no more cost: `width`
  /// says how many, and is at least their number. The lattice and the backend must outlive it.
  Solution(const Lattice<D>& lattice, std::vector<Site<D>> sources, int width, kernels::Backend& backend,
           const StopRequest& stop);

  const Lattice<D>& lattice() const { return lattice_; }
  const Site<D>& source(int index) const { return sources_[index]; }
  const kernels::Paces<D>& paces() const { return paces_; }
  int sweeps() const { return sweeps_; }

  /// Sets `count` times in seconds, where kernels can reach them, for a table's nodes from `first` on.
  void read_table(kernels::Queue& queue, int source, const kernels::TableNodes<D>& nodes, int first,
                  int count, float* times) const;

  /// Runs a kernels::Backtrack, which says what the arguments are.
  void backtrack(kernels::Queue& queue, int count, const kernels::Target<D>* targets,
                 kernels::Trail<D>* trails, const std::int64_t* starts = nullptr,
                 kernels::Waypoint<D>* waypoints = nullptr) const;

 private:
  void seed_sources(const run::Buffer<std::uint8_t>& due);
  void sweep_until_settled(const run::Buffer<std::uint8_t>& due);

  const Lattice<D>& lattice_;
  std::vector<Site<D>> sources_;
  std::unique_ptr<kernels::Queue> queue_;
  run::Buffer<Vec<double, D>> positions_;
  run::Buffer<float> coordinates_, values_;
  kernels::Paces<D> paces_;
  int sweeps_ = 0;
};

}  // namespace raytrace::search
