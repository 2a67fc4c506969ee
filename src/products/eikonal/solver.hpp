#pragma once

#include <array>
#include <optional>
#include <span>
#include <tuple>

#include "run/pipeline.hpp"
#include "search/eikonal/solution.hpp"
#include "search/eikonal/table_sites.hpp"

namespace raytrace::products {

template <class T>
class ByWave {
 public:
  const T& operator[](physics::Wave wave) const { return values_[static_cast<int>(wave)].value(); }

  template <class... Args>
  void make(physics::Wave wave, Args&&... args) {
    values_[static_cast<int>(wave)].emplace(std::forward<Args>(args)...);
  }

 private:
  std::array<std::optional<T>, physics::wave_count> values_;
};

template <int D>
using Solutions = ByWave<search::Solution<D>>;

/// How sources are solved for: in groups of `size`, on so many workers at once.
struct Groups {
  int size = 1;
  int workers = 1;
  bool in_packets = false;  ///< a CPU's lanes take a group at once, though it may not fill them
};

/// The sources that a worker solves for together at full speed. In a volume with no interfaces a CPU fills
/// its lanes with the tiles of one, which is as quick and spares the memory.
int sources_a_sweep(const survey::Survey& survey, const kernels::Capacity& capacity);

/// The eikonal solver for a run: a lattice for each wave that its phases need, if any. Workers share it.
class Solver {
 public:
  Solver(const run::Run& run, kernels::Backend& backend);

  kernels::Backend& backend() const { return backend_; }
  /// D must be the model's dimension.
  template <int D>
  const search::Lattice<D>& lattice(physics::Wave wave) const {
    return std::get<Lattices<D>>(lattices_).lattices[wave];
  }
  template <int D>
  const search::TableSites<D>& table_sites(physics::Wave wave) const {
    return std::get<Lattices<D>>(lattices_).table_sites[wave];
  }

  /// The quickest way through so many sources that fits in memory. The results do not depend on it.
  Groups share_out(std::int64_t sources) const;
  /// How many sources' times fit in memory, and what a run would need for a number of them.
  std::int64_t room() const { return room_; }
  double memory_for(std::int64_t sources) const;
  /// What the times of so many sources leave of the solver's share of the memory that the run was given.
  double bytes_beside(std::int64_t sources) const;
  /// What each of so many workers may fill with paths and rows on the host.
  double scratch_bytes(int workers) const;

  template <int D>
  void solve(std::span<const survey::Station> sources, const Groups& groups, Solutions<D>& solutions) const;

 private:
  template <int D>
  struct Lattices {
    ByWave<search::Lattice<D>> lattices;
    ByWave<search::TableSites<D>> table_sites;
  };

  template <int D>
  void prepare();

  const run::Run& run_;
  kernels::Backend& backend_;
  std::vector<physics::Wave> waves_;
  std::tuple<Lattices<2>, Lattices<3>> lattices_;
  double lattice_bytes_ = 0, bytes_a_source_ = 0;
  std::int64_t room_ = INT_MAX;
};

}  // namespace raytrace::products
