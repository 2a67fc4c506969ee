#include "search/eikonal/solution.hpp"

#include <cmath>
#include <utility>

#include "kernels/eikonal/sweep.hpp"
#include "kernels/passes.hpp"
#include "search/eikonal/seeds.hpp"

namespace raytrace::search {
namespace {

using LatticeSweep = kernels::LatticeSweep<Front>;

/// A node can flip for ever between two stencils whose answers differ by the scheme's own error. So after the
/// sweeps that most models need, a pace needs ever more cause to rise; falling alone comes to an end.
float least_rise(int sweep) {
  constexpr int free_sweeps = 16;
  constexpr int sweeps_a_doubling = 2;
  constexpr int most_doublings = 20;  // to a half of the pace
  const int doublings = std::clamp((sweep - free_sweeps) / sweeps_a_doubling, 0, most_doublings);
  return std::ldexp(LatticeSweep::settled, doublings);
}

}  // namespace

Solution::Solution(const Lattice& lattice, std::vector<Site> sources, int width, kernels::Backend& backend,
                   const StopRequest& stop)
    : lattice_(lattice), sources_(std::move(sources)), queue_(backend.open_queue(stop)) {
  assert(width >= std::ssize(sources_));
  std::vector<Vec<double, 2>> positions;
  // A lane with no source has no seeds, and stays unreached.
  std::vector<float> coordinates(std::size_t{2} * width);
  for (const Site& source : sources_) {
    for (int axis = 0; axis < 2 && source.exists(); ++axis)
      coordinates[static_cast<std::size_t>(axis) * width + positions.size()] =
          static_cast<float>(source.position[axis]);
    positions.push_back(source.position);
  }
  positions_ = run::Buffer(*queue_, positions);
  coordinates_ = run::Buffer(*queue_, coordinates);
  values_ = run::Buffer<float>(*queue_, std::int64_t{lattice.view().node_count} * width);
  paces_ = {values_.data(), width, {coordinates_.data(), coordinates_.data() + width}};
  sow();
  sweep_until_settled();
}

void Solution::sow() {
  std::vector<kernels::Seed> seeds;
  for (int source = 0; source < std::ssize(sources_); ++source) {
    for (const kernels::Seed& seed : seeds_around(lattice_, sources_[source]))
      seeds.push_back({seed.node, source, seed.pace});
  }
  const run::Buffer placed(*queue_, seeds);
  values_.fill_bytes(kernels::unreached_byte);
  queue_->run({kernels::SowSeeds{placed.data(), paces_.values, paces_.width}},
              static_cast<int>(seeds.size()));
}

void Solution::sweep_until_settled() {
  const run::Buffer<std::uint8_t> due(*queue_, std::int64_t{lattice_.view().shape.tile_count} * paces_.width);
  const run::Buffer<int> changed(*queue_, 1);
  due.fill_bytes(1);
  do {
    changed.fill_bytes(0);
    queue_->sweep({LatticeSweep{lattice_.view(), paces_, due.data(), changed.data(),
                                LatticeSweep::direction_of(sweeps_), least_rise(sweeps_)}});
    ++sweeps_;
  } while (changed.read()[0] != 0);
}

void Solution::read_table(kernels::Queue& queue, int source, const kernels::TableNodes<2>& nodes, int first,
                          int count, float* times) const {
  queue.run({kernels::ReadTable<Front>{lattice_.view(), paces_, source, sources_[source].position, nodes,
                                       first, lattice_.seconds(), times}},
            count);
}

}  // namespace raytrace::search
