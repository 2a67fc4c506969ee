#include "search/eikonal/visit_order.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "search/eikonal/cells.hpp"

namespace raytrace::search {
namespace {

/// A node, and its place in its tile.
template <int D>
struct Visit {
  Vec<double, D> place;
  int entry;  ///< see CutLattice::visits
};

template <int D>
std::vector<Visit<D>> all_places() {
  using Shape = kernels::LatticeShape<D>;
  std::vector<Visit<D>> visits;
  for (int packed = 0; packed < 1 << (D * Shape::tile_bits); ++packed)
    visits.push_back({vec_cast<double>(kernels::unpacked<D>(packed, Shape::tile_bits)), packed});
  return visits;
}

/// The cut nodes of each tile that has some.
template <int D>
std::map<int, std::vector<Visit<D>>> cut_nodes_by_tile(const LatticeArrays<D>& lattice) {
  using Shape = kernels::LatticeShape<D>;
  std::map<int, std::vector<Visit<D>>> tiles;
  for (int node = 0; node + 1 < std::ssize(lattice.first_link); ++node) {
    const kernels::Link link = lattice.links[lattice.first_link[node]];
    const Vec<double, D> position = lattice.position(lattice.pieces[link.piece], link.vertex);
    const auto tile = vec_cast<int>(position) / Shape::tile_side;
    tiles[lattice.shape.tile(tile)].push_back({position - vec_cast<double>(Shape::tile_side * tile), ~node});
  }
  return tiles;
}

}  // namespace

template <int D>
void order_visits(LatticeArrays<D>& lattice, const StopRequest& stop) {
  constexpr int sweep_directions = 1 << D;
  std::array<std::vector<int>, sweep_directions> lists;
  const auto add_list = [&](std::vector<Visit<D>> visits) {
    const int begin = static_cast<int>(lists[0].size());
    for (int direction = 0; direction < sweep_directions; ++direction) {
      const auto way = on_every_axis<D>(1.0) - 2 * vec_cast<double>(kernels::unpacked<D>(direction, 1));
      const auto rank = [&](const Visit<D>& visit) { return std::pair(dot(way, visit.place), visit.entry); };
      std::sort(visits.begin(), visits.end(),
                [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
      for (const Visit<D>& visit : visits) lists[direction].push_back(visit.entry);
    }
    return kernels::Span{begin, static_cast<int>(lists[0].size())};
  };

  const std::vector<Visit<D>> places = all_places<D>();
  lattice.tile_visits.assign(lattice.shape.tile_count, add_list(places));
  for (auto& [tile, visits] : cut_nodes_by_tile(lattice)) {
    stop.throw_if_made();
    visits.insert(visits.end(), places.begin(), places.end());
    lattice.tile_visits[tile] = add_list(std::move(visits));
  }
  lattice.visit_count = static_cast<int>(lists[0].size());
  lattice.visits.reserve(lists.size() * lists[0].size());
  for (const std::vector<int>& list : lists)
    lattice.visits.insert(lattice.visits.end(), list.begin(), list.end());
}

template void order_visits(LatticeArrays<2>&, const StopRequest&);
template void order_visits(LatticeArrays<3>&, const StopRequest&);

}  // namespace raytrace::search
