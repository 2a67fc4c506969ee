#include "search/eikonal/cutting.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "search/eikonal/outline.hpp"

namespace raytrace::search {
namespace {

class Cutter {
 public:
  using Index = Vec<int, 2>;
  using Point = Vec<double, 2>;

  Cutter(const Context& context, const kernels::LatticeShape<2>& shape, const Strata& strata,
         const WaveSpeed& speed)
      : context_(context), strata_(strata), speed_(speed), out_({shape, shape.node_count}) {}

  LatticeArrays cut() && {
    find_whole_cells();
    sample_plain_nodes();
    cut_cells();
    link_cut_nodes();
    return std::move(out_);
  }

 private:
  static constexpr int none = -1;

  const Index& cells() const { return out_.shape.cells; }
  /// The formation that covers a cell, if one does. The outer cells continue outward.
  int whole(int column, int row) const {
    return whole_[out_.shape.node({std::clamp(column, 0, cells().x - 1), std::clamp(row, 0, cells().z - 1)})];
  }

  /// The formation that covers all the cells around a node, if one does.
  int around(int column, int row) const {
    const int formation = whole(column, row);
    const bool same = whole(column - 1, row) == formation && whole(column, row - 1) == formation &&
                      whole(column - 1, row - 1) == formation;
    return same ? formation : none;
  }

  Front::Rock rock_at(int formation, const Point& point) const {
    return static_cast<Front::Rock>(speed_.slowest() * speed_.slowness(formation, strata_.to_model(point)));
  }

  void find_whole_cells() {
    whole_.assign(out_.shape.node_count, none);
    for (int column = 0; column < cells().x; ++column) {
      context_.stop.throw_if_made();
      const auto [first, last] = strata_.strips_in(column);
      for (int formation = 0; formation < strata_.formations(); ++formation) {
        double top = 0, base = cells().z;
        for (int knot = first; knot <= last; ++knot) {
          top = std::max(top, std::ceil(strata_.tops_at(knot)[formation]));
          base = std::min(base, std::floor(strata_.tops_at(knot)[formation + 1]));
        }
        if (top >= base) continue;
        std::fill_n(&whole_[out_.shape.node({column, static_cast<int>(top)})], static_cast<int>(base - top),
                    formation);
      }
    }
  }

  void sample_plain_nodes() {
    constexpr int nodes_a_thread = 10'000;  // take longer to sample than it takes to start
    out_.rock.assign(out_.shape.node_count, 0);
    const auto sample = [&](std::int64_t begin, std::int64_t end) {
      for (auto column = static_cast<int>(begin); column < end; ++column) {
        context_.stop.throw_if_made();
        for (int row = 0; row <= cells().z; ++row) {
          if (const int formation = around(column, row); formation != none)
            out_.rock[out_.shape.node({column, row})] = rock_at(formation, Point(column, row));
        }
      }
    };
    parallel_for(context_.threads, cells().x + 1, 1 + nodes_a_thread / cells().z, sample);
  }

  void cut_cells() {
    for (int column = 0; column < cells().x; ++column) {
      context_.stop.throw_if_made();
      added_.erase(added_.begin(), added_.lower_bound({column, 0}));
      for (int row = 0; row < cells().z; ++row) {
        if (around(column, row) == none || around(column + 1, row) == none ||
            around(column, row + 1) == none || around(column + 1, row + 1) == none) {
          cut_cell({column, row});
        }
      }
    }
    if (out_.pieces.empty()) return;
    out_.first_piece.assign(out_.shape.node_count + 1, 0);
    for (const kernels::Piece<2>& piece : out_.pieces) ++out_.first_piece[out_.shape.node(piece.cell) + 1];
    std::partial_sum(out_.first_piece.begin(), out_.first_piece.end(), out_.first_piece.begin());
  }

  void cut_cell(const Index& cell) {
    if (const int formation = whole(cell.x, cell.z); formation != none) {
      const bool parts_above = whole(cell.x, cell.z - 1) == none,
                 parts_below = whole(cell.x, cell.z + 1) == none;
      add_piece(cell, formation, outline_of_cell(strata_, cell, parts_above, parts_below));
      return;
    }
    const auto [first, end] = strata_.strips_in(cell.x);
    for (int strip = first; strip < end; ++strip) {
      const std::span<const double> left = strata_.tops_at(strip), right = strata_.tops_at(strip + 1);
      const auto first_below = [&](std::span<const double> tops) {
        return static_cast<int>(std::upper_bound(tops.begin(), tops.end(), cell.z) - tops.begin());
      };
      int formation = std::max(std::min(first_below(left), first_below(right)) - 1, 0);
      for (; std::min(left[formation], right[formation]) < cell.z + 1; ++formation) {
        if (strata_.is_in(formation, strip))
          add_piece(cell, formation, outline_of_part(strata_, formation, strip, cell.z));
      }
    }
  }

  /// In 2-D a piece has as many faces as vertices, and face i starts at vertex i.
  void add_piece(const Index& cell, int formation, const Outline& corners) {
    std::vector<Front::Rock> rocks;
    for (const Point& corner : corners) rocks.push_back(rock_at(formation, corner));
    if (corners.empty() || !std::all_of(rocks.begin(), rocks.end(), Front::is_passable)) return;

    const int first = static_cast<int>(out_.vertices.size()), count = static_cast<int>(corners.size());
    out_.pieces.push_back({cell, formation, first, first + count});
    for (int i = 0; i < count; ++i) {
      const auto offset = vec_cast<float>(corners[i] - vec_cast<double>(cell));
      out_.vertices.push_back({{offset.x * out_.shape.spacing.x, offset.z * out_.shape.spacing.z},
                               node_at(corners[i]),
                               rocks[i]});
      out_.faces.push_back({{first + i, first + (i + 1) % count}});
    }
  }

  int node_at(const Point& corner) {
    const auto index = vec_cast<int>(corner);
    if (index.x == corner.x && index.z == corner.z) return out_.shape.node(index);
    const auto [entry, is_new] = added_.try_emplace({corner.x, corner.z}, out_.node_count);
    if (is_new) ++out_.node_count;
    return entry->second;
  }

  void link_cut_nodes() {
    for (int piece = 0; piece < std::ssize(out_.pieces); ++piece) {
      for (int vertex = out_.pieces[piece].first_face; vertex < out_.pieces[piece].end_face; ++vertex) {
        const int node = out_.vertices[vertex].node;
        if (node >= out_.shape.node_count || !Front::is_passable(out_.rock[node]))
          out_.links.push_back({piece, vertex});
      }
    }
    const auto node_of = [&](const kernels::Link& link) { return out_.vertices[link.vertex].node; };
    std::stable_sort(out_.links.begin(), out_.links.end(),
                     [&](const auto& a, const auto& b) { return node_of(a) < node_of(b); });
    for (int i = 0; i < std::ssize(out_.links); ++i) {
      if (i == 0 || node_of(out_.links[i]) != node_of(out_.links[i - 1])) out_.first_link.push_back(i);
    }
    out_.first_link.push_back(static_cast<int>(out_.links.size()));
  }

  const Context& context_;
  const Strata& strata_;
  const WaveSpeed& speed_;
  LatticeArrays out_;
  std::vector<int> whole_;                          ///< by cell
  std::map<std::pair<double, double>, int> added_;  ///< nodes between the lattice's own, from this column on
};

}  // namespace

LatticeArrays cut_lattice(const Context& context, const kernels::LatticeShape<2>& shape, const Strata& strata,
                          const WaveSpeed& speed) {
  return Cutter(context, shape, strata, speed).cut();
}

}  // namespace raytrace::search
