#pragma once

#include <span>
#include <vector>

#include "kernels/eikonal/read_table.hpp"
#include "search/eikonal/lattice.hpp"

namespace raytrace::search {

/// Where the nodes of a table are on a lattice.
template <int D>
class TableSites {
 public:
  using Lines = Vec<std::span<const double>, D>;

  /// The lines are in the model's coordinates.
  TableSites(const Context& context, const Lattice<D>& lattice, const Lines& lines,
             kernels::Backend& backend);

  const kernels::TableNodes<D>& on_host() const { return on_host_; }
  const kernels::TableNodes<D>& in_kernels() const { return in_kernels_; }

 private:
  void find_shifts(const Context& context, const Lattice<D>& lattice, const Lines& lines);

  Vec<std::vector<double>, D> lines_;  ///< in the solver's coordinates
  std::vector<float> shifts_;
  run::PlacedData placed_;
  kernels::TableNodes<D> on_host_ = {}, in_kernels_ = {};
};

}  // namespace raytrace::search
