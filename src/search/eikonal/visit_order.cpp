#include "search/eikonal/visit_order.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace raytrace::search {
namespace {

using Shape = kernels::LatticeShape<2>;
constexpr int sweep_directions = 4;

/// A node, and its place in its tile.
struct Visit {
  Vec<double, 2> place;
  int entry;  ///< see CutLattice::visits
};

std::vector<Visit> all_places() {
  std::vector<Visit> visits;
  for (int packed = 0; packed < square(Shape::tile_side); ++packed)
    visits.push_back({vec_cast<double>(kernels::unpacked<2>(packed, Shape::tile_bits)), packed});
  return visits;
}

/// The cut nodes of each tile that has some.
std::map<int, std::vector<Visit>> cut_nodes_by_tile(const LatticeArrays& lattice) {
  std::map<int, std::vector<Visit>> tiles;
  for (int node = 0; node + 1 < std::ssize(lattice.first_link); ++node) {
    const kernels::Link link = lattice.links[lattice.first_link[node]];
    const Vec<double, 2> position = lattice.position(lattice.pieces[link.piece], link.vertex);
    const auto tile = vec_cast<int>(position) / Shape::tile_side;
    tiles[lattice.shape.tile(tile)].push_back({position - vec_cast<double>(Shape::tile_side * tile), ~node});
  }
  return tiles;
}

}  // namespace

void order_visits(LatticeArrays& lattice, const StopRequest& stop) {
  std::array<std::vector<int>, sweep_directions> lists;
  const auto add_list = [&](std::vector<Visit> visits) {
    const int begin = static_cast<int>(lists[0].size());
    for (int direction = 0; direction < sweep_directions; ++direction) {
      const auto way = Vec<double, 2>(1, 1) - 2 * vec_cast<double>(kernels::unpacked<2>(direction, 1));
      const auto rank = [&](const Visit& visit) { return std::pair(dot(way, visit.place), visit.entry); };
      std::sort(visits.begin(), visits.end(),
                [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
      for (const Visit& visit : visits) lists[direction].push_back(visit.entry);
    }
    return kernels::Span{begin, static_cast<int>(lists[0].size())};
  };

  const std::vector<Visit> places = all_places();
  lattice.tile_visits.assign(lattice.shape.tile_count, add_list(places));
  for (auto& [tile, visits] : cut_nodes_by_tile(lattice)) {
    stop.throw_if_made();
    visits.insert(visits.end(), places.begin(), places.end());
    lattice.tile_visits[tile] = add_list(std::move(visits));
  }
  lattice.visit_count = static_cast<int>(lists[0].size());
  for (const std::vector<int>& list : lists)
    lattice.visits.insert(lattice.visits.end(), list.begin(), list.end());
}

}  // namespace raytrace::search
