#include "search/eikonal/seeds.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <utility>

#include "search/eikonal/bending.hpp"

namespace raytrace::search {
namespace {

/// In cells. In smooth rock the pace is smooth at the source, and the nodes of its own cell are enough. A
/// front that an interface has bent needs a few cells to flatten.
template <int D>
constexpr double smooth_reach = D == 2 ? 1.5 : 1.8;
/// So does one in anisotropic rock, whose pace depends on the direction.
constexpr double bent_reach = 3;
/// A detour through rock that is this much farther out cannot be the quicker way to a seed.
template <int D>
constexpr double detour = D == 2 ? 2 : 1;
/// Paths may cross an interface this often in a cell, which makes them late by under 1% of a cell's time.
/// A surface would have too many such places, so there the paths are bent afterward.
template <int D>
constexpr int crossings_a_cell = D == 2 ? 8 : 2;

/// Least times over paths that are straight between interfaces, by Dijkstra's search (Moser, 1991).
/// Positions are in cells.
template <int D>
class SeedGraph {
 public:
  using Point = Vec<double, D>;

  SeedGraph(const Lattice<D>& lattice, const Site<D>& source)
      : lattice_(lattice), strata_(lattice.strata()), source_(lattice.to_cells(source.position)) {
    add(source_, no_node);
    stops_[0].time = 0;
    const bool bent = has_pieces_within(bent_reach - 1);  // pieces reach a cell out from an interface
    reach_ = bent || lattice.speed().is_anisotropic() ? bent_reach : smooth_reach<D>;
    add_nodes(bent && D == 2 ? reach_ + detour<D> : reach_);
    if (bent) add_crossings(reach_ + detour<D>);
    source_slowness_ = slowness(source.formation, source_);
    search(bent);
    if (bent && D == 3) bend_paths();
  }

  std::vector<kernels::Seed> seeds() const {
    std::vector<kernels::Seed> seeds;
    for (const Stop& stop : stops_) {
      if (stop.node == no_node || stop.time == huge<double> || norm(stop.at - source_) > reach_) continue;
      const double distance = norm(strata_.to_model(stop.at - source_));
      const double pace = norm(stop.at - source_) > grain ? stop.time / distance : source_slowness_;
      seeds.push_back({stop.node, 0, static_cast<float>(pace * lattice_.speed().slowest())});
    }
    return seeds;
  }

 private:
  static constexpr int no_node = -1;
  /// A turn must save this share of the time, so that a straight path does not gather needless ones.
  static constexpr double least_gain = 1e-4;
  static constexpr double least_of_axial_slowness = 0.6;  ///< across the axis, for an epsilon of 0.9

  struct Stop {
    Point at;
    int node;
    kernels::Span formations;
    double time = huge<double>;
    bool is_final = false;
    int top = -1;                         ///< that a crossing lies on
    int before = -1, leg_formation = -1;  ///< the last leg of its path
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
    const kernels::LatticeShape<D>& shape = lattice_.arrays().shape;
    const auto cell_at = [&](double way) {
      return shape.cell_at(lattice_.from_cells(source_ + on_every_axis<D>(way)));
    };
    const std::vector<int>& first_piece = lattice_.arrays().first_piece;
    for_each_index(cell_at(-reach), cell_at(reach), [&](const Vec<int, D>& index) {
      const int cell = shape.node(index);
      visit(index, first_piece.empty() ? kernels::Span{0, 0}
                                       : kernels::Span{first_piece[cell], first_piece[cell + 1]});
    });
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
    const LatticeArrays<D>& arrays = lattice_.arrays();
    std::map<int, std::pair<Point, int>> nodes;  // with the formation of a piece that has it
    for_each_cell(reach, [&](const Vec<int, D>& cell, kernels::Span pieces) {
      for (int i = pieces.begin; i < pieces.end; ++i) {
        const kernels::Piece<D>& piece = arrays.pieces[i];
        for (int face = piece.first_face; face < piece.end_face; ++face) {
          for (const int vertex : arrays.faces[face].vertices)
            nodes.insert({arrays.vertices[vertex].node, {arrays.position(piece, vertex), piece.formation}});
        }
      }
      for (int corner = 0; corner < 1 << D; ++corner) {
        const Vec<int, D> index = cell + kernels::unpacked<D>(corner, 1);
        if (const int node = arrays.shape.node(index); kernels::is_passable(arrays.slowness[node]))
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
      for (int axis = 0; axis < D - 1; ++axis) {
        const auto depth = [&](double shift) {
          Point beside = corner;
          beside[axis] += shift;
          return strata_.top(top, strata_.within_edges(beside));
        };
        if ((depth(-grain) - corner.z) * (depth(grain) - corner.z) < 0) return at_depth(corner, depth(0));
      }
    }
    return corner;
  }

  void add_crossings(double reach) {
    const Vec<int, D> steps = at_depth(on_every_axis<D>(static_cast<int>(reach * crossings_a_cell<D>)), 0);
    for_each_index(Vec<int, D>{} - steps, steps, [&](const Vec<int, D>& step) {
      const Point line = source_ + vec_cast<double>(step) / crossings_a_cell<D>;
      if (squared_norm(at_depth(strata_.within_edges(line) - line, 0)) > 0) return;
      const int end = strata_.touching(at_depth(line, line.z + reach)).end;
      for (int top = strata_.touching(at_depth(line, line.z - reach)).begin; top < end; ++top) {
        const Point at = at_depth(line, strata_.top(top, line));
        if (at.z <= 0 || at.z >= strata_.cells().z || norm(at - source_) > reach) continue;
        if (D == 3 && at.z == strata_.top(top + 1, line)) continue;  // the next top has this place too
        add(at, no_node);
        stops_.back().top = top;
      }
    });
  }

  /// Simpson's rule.
  double straight_time(int formation, const Point& start, double start_slowness, const Point& end,
                       double end_slowness) const {
    if (!strata_.tops().joins(formation, start, end)) return huge<double>;
    const double middle = slowness(formation, (start + end) / 2);
    if (middle == 0) return huge<double>;
    if (const WaveSpeed<D>& speed = lattice_.speed(); speed.is_anisotropic())
      return time_along_leg(speed, formation, strata_.to_model(start), strata_.to_model(end));
    return (start_slowness + 4 * middle + end_slowness) / 6 * norm(strata_.to_model(end - start));
  }

  void search(bool may_turn) {
    using Entry = std::pair<double, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
    for (front.emplace(0, 0); !front.empty();) {
      const int index = front.top().second;
      front.pop();
      if (std::exchange(stops_[index].is_final, true)) continue;
      const kernels::Span formations = stops_[index].formations;
      for (int formation = formations.begin; formation < formations.end; ++formation) {
        const Member from = {index, slowness(formation, stops_[index].at)};
        if (from.slowness == 0) continue;
        for (const Member& to : members_[formation]) {
          if (shorten(formation, from, to) && may_turn && (D == 2 || stops_[to.stop].top >= 0))
            front.emplace(stops_[to.stop].time, to.stop);
        }
      }
    }
  }

  /// Whether the straight leg between two stops is the quickest way so far to the second.
  bool shorten(int formation, const Member& from, const Member& to) {
    const Stop& last = stops_[from.stop];
    Stop& next = stops_[to.stop];
    if (next.is_final) return false;
    // A surface has too many pairs of stops to sample the rock between all.
    const double least_share = lattice_.speed().is_anisotropic() ? least_of_axial_slowness : 1;
    if (D == 3 && last.time + least_share * (from.slowness + to.slowness) / 2 *
                                  norm(strata_.to_model(next.at - last.at)) >
                      next.time * (1 - least_gain))
      return false;
    const double arrival = last.time + straight_time(formation, last.at, from.slowness, next.at, to.slowness);
    if (!(arrival < next.time)) return false;
    next.time = arrival;
    next.before = from.stop;
    next.leg_formation = formation;
    return true;
  }

  void bend_paths() {
    for (Stop& end : stops_) {
      if (end.node == no_node || end.before <= 0) continue;
      std::vector<PathVertex<D>> path;  // from its end
      for (const Stop* stop = &end; stop->before >= 0; stop = &stops_[stop->before]) {
        const Stop& before = stops_[stop->before];
        path.push_back({stop->at, stop->top, stop->leg_formation,
                        (stop->time - before.time) / std::max(norm(strata_.to_model(stop->at - before.at)),
                                                              grain * lattice_.length())});
      }
      path.push_back({source_});
      bend_path(strata_, std::span(path), 0.5 / crossings_a_cell<D>);
      double time = 0;
      for (std::size_t i = 0; i + 1 < path.size() && time < end.time; ++i) {
        const auto [at, next] = std::pair(path[i].at, path[i + 1].at);
        const int formation = path[i].formation;
        time += straight_time(formation, at, slowness(formation, at), next, slowness(formation, next));
      }
      end.time = std::min(time, end.time);
    }
  }

  const Lattice<D>& lattice_;
  const Strata<D>& strata_;
  Point source_;
  double source_slowness_ = 0;
  double reach_ = 0;
  std::vector<Stop> stops_;                     ///< the source first
  std::map<int, std::vector<Member>> members_;  ///< by formation
};

}  // namespace

template <int D>
std::vector<kernels::Seed> seeds_around(const Lattice<D>& lattice, const Site<D>& source) {
  return source.exists() ? SeedGraph<D>(lattice, source).seeds() : std::vector<kernels::Seed>{};
}

template std::vector<kernels::Seed> seeds_around(const Lattice<2>&, const Site<2>&);
template std::vector<kernels::Seed> seeds_around(const Lattice<3>&, const Site<3>&);

}  // namespace raytrace::search
