#include "search/eikonal/solution.hpp"

#include <cmath>
#include <utility>

#include "kernels/eikonal/sweep.hpp"
#include "kernels/passes.hpp"
#include "search/eikonal/seeds.hpp"

namespace raytrace::search {
namespace {

/// A node can flip for ever between two stencils whose answers differ by the scheme's own error. So after the
/// sweeps that most models need, a pace needs ever more cause to rise; falling alone comes to an end.
float least_rise(int sweep) {
  constexpr int free_sweeps = 16;
  constexpr int sweeps_a_doubling = 2;
  constexpr int most_doublings = 20;  // to a half of the pace
  const int doublings = std::clamp((sweep - free_sweeps) / sweeps_a_doubling, 0, most_doublings);
  return std::ldexp(kernels::settled, doublings);
}

}  // namespace

template <int D>
Solution<D>::Solution(const Lattice<D>& lattice, std::vector<Site<D>> sources, int width,
                      kernels::Backend& backend, const StopRequest& stop)
    : lattice_(lattice), sources_(std::move(sources)), queue_(backend.open_queue(stop)) {
  assert(width >= std::ssize(sources_));
  std::vector<Vec<double, D>> positions;
  // A lane with no source has no seeds, and stays unreached.
  std::vector<float> coordinates(std::size_t{D} * width);
  for (const Site<D>& source : sources_) {
    for (int axis = 0; axis < D && source.exists(); ++axis)
      coordinates[static_cast<std::size_t>(axis) * width + positions.size()] =
          static_cast<float>(source.position[axis]);
    positions.push_back(source.position);
  }
  positions_ = run::Buffer(*queue_, positions);
  coordinates_ = run::Buffer(*queue_, coordinates);
  values_ = run::Buffer<float>(*queue_, std::int64_t{lattice.view().node_count} * width);
  paces_ = {values_.data(), width, {}};
  for (int axis = 0; axis < D; ++axis)
    paces_.sources[axis] = coordinates_.data() + std::int64_t{axis} * width;
  const run::Buffer<std::uint8_t> due(*queue_, std::int64_t{lattice_.view().shape.tile_count} * width);
  seed_sources(due);
  sweep_until_settled(due);
}

template <int D>
void Solution<D>::seed_sources(const run::Buffer<std::uint8_t>& due) {
  const kernels::LatticeShape<D>& shape = lattice_.view().shape;
  std::vector<kernels::Seed> seeds;
  std::vector<std::uint8_t> flags(due.size());
  for (int source = 0; source < std::ssize(sources_); ++source) {
    if (!sources_[source].exists()) continue;
    const auto tile_at = [&](double way) {
      const Vec<double, D> corner = sources_[source].position + on_every_axis<D>(way);
      return (shape.cell_at(corner) + on_every_axis<D>(way > 0 ? 1 : 0)) / int{shape.tile_side};
    };
    for_each_index(tile_at(-stirred_by_seeds), tile_at(stirred_by_seeds), [&](const Vec<int, D>& tile) {
      const std::size_t first = static_cast<std::size_t>(shape.tile(tile)) * paces_.width;
      flags[first] = flags[first + source] = 1;  // a packet goes by its first source's
    });
    for (const kernels::Seed& seed : seeds_around(lattice_, sources_[source]))
      seeds.push_back({seed.node, source, seed.pace});
  }
  due.write(0, flags);
  const run::Buffer placed(*queue_, seeds);
  values_.fill_bytes(kernels::unreached_byte);
  queue_->run({kernels::SowSeeds{placed.data(), paces_.values, paces_.width}},
              static_cast<int>(seeds.size()));
}

template <int D>
void Solution<D>::sweep_until_settled(const run::Buffer<std::uint8_t>& due) {
  const run::Buffer<int> changed(*queue_, 1);
  do {
    changed.fill_bytes(0);
    with_front(lattice_.view(), [&]<class Front>(Front /*front*/) {
      using Sweep = kernels::LatticeSweep<Front>;
      queue_->sweep({Sweep{lattice_.view(), paces_, due.data(), changed.data(), Sweep::direction_of(sweeps_),
                           least_rise(sweeps_)}});
    });
    ++sweeps_;
  } while (changed.read()[0] != 0);
}

template <int D>
void Solution<D>::read_table(kernels::Queue& queue, int source, const kernels::TableNodes<D>& nodes,
                             int first, int count, float* times) const {
  with_front(lattice_.view(), [&]<class Front>(Front /*front*/) {
    queue.run({kernels::ReadTable<Front>{lattice_.view(), paces_, source, sources_[source].position, nodes,
                                         first, lattice_.seconds(), times}},
              count);
  });
}

template <int D>
void Solution<D>::backtrack(kernels::Queue& queue, int count, const kernels::Target<D>* targets,
                            kernels::Trail<D>* trails, const std::int64_t* starts,
                            kernels::Waypoint<D>* waypoints) const {
  with_front(lattice_.view(), [&]<class Front>(Front /*front*/) {
    queue.run({kernels::Backtrack<Front>{lattice_.view(), paces_, positions_.data(), targets, trails, starts,
                                         waypoints}},
              count);
  });
}

template class Solution<2>;
template class Solution<3>;

}  // namespace raytrace::search
