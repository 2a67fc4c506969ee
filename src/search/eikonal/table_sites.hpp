#pragma once

#include <vector>

#include "kernels/eikonal/read_table.hpp"
#include "search/eikonal/lattice.hpp"

namespace raytrace::search {

/// Where the nodes of a table are on a lattice.
class TableSites {
 public:
  /// The lines are in the model's coordinates.
  TableSites(const Context& context, const Lattice& lattice, const std::vector<double>& x,
             const std::vector<double>& z, kernels::Backend& backend);

  int count() const { return on_host_.counts.x * on_host_.counts.z; }
  const kernels::TableNodes<2>& on_host() const { return on_host_; }
  const kernels::TableNodes<2>& in_kernels() const { return in_kernels_; }

 private:
  void find_shifts(const Context& context, const Lattice& lattice, const std::vector<double>& x,
                   const std::vector<double>& z);

  std::vector<double> x_, z_;
  std::vector<float> shifts_;
  run::PlacedData placed_;
  kernels::TableNodes<2> on_host_ = {}, in_kernels_ = {};
};

}  // namespace raytrace::search
