#include "search/eikonal/seeds.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <utility>

namespace raytrace::search {
namespace {

/// In cells. In smooth rock the pace is smooth at the source, and the nodes of its own cell are enough. A
/// front that an interface has bent needs a few cells to flatten.
constexpr double smooth_reach = 1.5;
constexpr double bent_reach = 3;
/// A detour through rock that is this much farther out cannot be the quicker way to a seed.
constexpr double detour = 2;
/// Paths may cross an interface this often in a cell, which makes them late by under 1% of a cell's time.
constexpr int crossings_a_cell = 8;

/// Least times over paths that are straight between interfaces, by Dijkstra's search (Moser, 1991).
/// Positions are in cells.
class SeedGraph {
 public:
  using Point = Vec<double, 2>;

  SeedGraph(const Lattice& lattice, const Site& source)
      : lattice_(lattice), strata_(lattice.strata()), source_(lattice.to_cells(source.position)) {
    add(source_, no_node);
    stops_[0].time = 0;
    const bool bent = has_pieces_within(bent_reach - 1);  // pieces reach a cell out from an interface
    reach_ = bent ? bent_reach : smooth_reach;
    add_nodes(bent ? reach_ + detour : reach_);
    if (bent) add_crossings(reach_ + detour);
    source_slowness_ = slowness(source.formation, source_);
    search(bent);
  }

  std::vector<kernels::Seed> seeds() const {
    std::vector<kernels::Seed> seeds;
    for (const Stop& stop : stops_) {
      if (stop.node == no_node || stop.time == huge<double> || norm(stop.at - source_) > reach_) continue;
      const double distance = norm(strata_.to_model(stop.at - source_));
      const double pace = norm(stop.at - source_) > Strata::grain ? stop.time / distance : source_slowness_;
      seeds.push_back({stop.node, 0, static_cast<float>(pace * lattice_.speed().slowest())});
    }
    return seeds;
  }

 private:
  static constexpr int no_node = -1;

  struct Stop {
    Point at;
    int node;
    kernels::Span formations;
    double time = huge<double>;
    bool is_final = false;
  };

  /// A stop as a point of one formation.
  struct Member {
    int stop;
    double slowness;
  };

  double slowness(int formation, const Point& point) const {
    return lattice_.speed().slowness(formation, strata_.to_model(point));
  }

  template <class Visit>
  void for_each_cell(double reach, Visit visit) const {
    const kernels::LatticeShape<2>& shape = lattice_.arrays().shape;
    const auto cell_at = [&](double way) {
      return shape.cell_at(lattice_.from_cells(source_ + Point(way, way)));
    };
    const Vec<int, 2> first = cell_at(-reach), last = cell_at(reach);
    const std::vector<int>& first_piece = lattice_.arrays().first_piece;
    for (int column = first.x; column <= last.x; ++column) {
      for (int row = first.z; row <= last.z; ++row) {
        const int cell = shape.node({column, row});
        visit(Vec<int, 2>(column, row), first_piece.empty()
                                            ? kernels::Span{0, 0}
                                            : kernels::Span{first_piece[cell], first_piece[cell + 1]});
      }
    }
  }

  bool has_pieces_within(double reach) const {
    bool found = false;
    for_each_cell(reach,
                  [&](const auto& /*cell*/, kernels::Span pieces) { found |= pieces.begin < pieces.end; });
    return found;
  }

  void add(const Point& at, int node) {
    const kernels::Span formations = strata_.touching(at);
    for (int formation = formations.begin; formation < formations.end; ++formation) {
      if (const double value = slowness(formation, at); value > 0)
        members_[formation].push_back({static_cast<int>(stops_.size()), value});
    }
    stops_.push_back({at, node, formations});
  }

  void add_nodes(double reach) {
    const LatticeArrays& arrays = lattice_.arrays();
    std::map<int, std::pair<Point, int>> nodes;  // with the formation of a piece that has it
    for_each_cell(reach, [&](const Vec<int, 2>& cell, kernels::Span pieces) {
      for (int i = pieces.begin; i < pieces.end; ++i) {
        const kernels::Piece<2>& piece = arrays.pieces[i];
        for (int vertex = piece.first_face; vertex < piece.end_face; ++vertex)
          nodes.insert({arrays.vertices[vertex].node, {arrays.position(piece, vertex), piece.formation}});
      }
      for (int corner = 0; corner < 4; ++corner) {
        const Vec<int, 2> index = cell + kernels::unpacked<2>(corner, 1);
        if (const int node = arrays.shape.node(index); Front::is_passable(arrays.rock[node]))
          nodes.insert({node, {vec_cast<double>(index), -1}});
      }
    });
    for (const auto& [node, place] : nodes) {
      const auto& [at, formation] = place;
      if (norm(at - source_) <= reach) add(formation < 0 ? at : onto_tops(formation, at), node);
    }
  }

  /// Undoes the rounding of a corner along a steep top, which would leave it on one side only.
  Point onto_tops(int formation, const Point& corner) const {
    for (const int top : {formation, formation + 1}) {
      const auto depth = [&](double shift) {
        return strata_.top(top, std::clamp<double>(corner.x + shift, 0, strata_.cells().x));
      };
      if ((depth(-Strata::grain) - corner.z) * (depth(Strata::grain) - corner.z) < 0)
        return {corner.x, depth(0)};
    }
    return corner;
  }

  void add_crossings(double reach) {
    const int steps = static_cast<int>(reach * crossings_a_cell);
    for (int step = -steps; step <= steps; ++step) {
      const double x = source_.x + static_cast<double>(step) / crossings_a_cell;
      if (x < 0 || x > strata_.cells().x) continue;
      const int end = strata_.touching({x, source_.z + reach}).end;
      for (int formation = strata_.touching({x, source_.z - reach}).begin; formation < end; ++formation) {
        const Point at = {x, strata_.top(formation, x)};
        if (at.z > 0 && at.z < strata_.cells().z && norm(at - source_) <= reach) add(at, no_node);
      }
    }
  }

  /// Simpson's rule.
  double straight_time(int formation, const Member& from, const Member& to) const {
    const Point &start = stops_[from.stop].at, &end = stops_[to.stop].at;
    if (!strata_.joins(formation, start, end)) return huge<double>;
    const double middle = slowness(formation, (start + end) / 2);
    if (middle == 0) return huge<double>;
    return (from.slowness + 4 * middle + to.slowness) / 6 * norm(strata_.to_model(end - start));
  }

  void search(bool may_turn) {
    using Entry = std::pair<double, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
    for (front.emplace(0, 0); !front.empty();) {
      const auto [time, index] = front.top();
      front.pop();
      if (std::exchange(stops_[index].is_final, true)) continue;
      const kernels::Span formations = stops_[index].formations;
      for (int formation = formations.begin; formation < formations.end; ++formation) {
        const Member from = {index, slowness(formation, stops_[index].at)};
        if (from.slowness == 0) continue;
        for (const Member& to : members_[formation]) {
          Stop& next = stops_[to.stop];
          if (next.is_final) continue;
          if (const double arrival = time + straight_time(formation, from, to); arrival < next.time) {
            next.time = arrival;
            if (may_turn) front.emplace(arrival, to.stop);
          }
        }
      }
    }
  }

  const Lattice& lattice_;
  const Strata& strata_;
  Point source_;
  double source_slowness_ = 0;
  double reach_ = 0;
  std::vector<Stop> stops_;                     ///< the source first
  std::map<int, std::vector<Member>> members_;  ///< by formation
};

}  // namespace

std::vector<kernels::Seed> seeds_around(const Lattice& lattice, const Site& source) {
  return source.exists() ? SeedGraph(lattice, source).seeds() : std::vector<kernels::Seed>{};
}

}  // namespace raytrace::search
