#include "search/eikonal/cutting.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include "search/eikonal/parts.hpp"
#include "search/eikonal/slowness_profile.hpp"

namespace raytrace::search {
namespace {

template <int D>
class Cutter {
 public:
  using Index = Vec<int, D>;
  using Point = Vec<double, D>;
  using Sheet = physics::Sheet<float, D>;

  Cutter(const Context& context, const kernels::LatticeShape<D>& shape, const Strata<D>& strata,
         const WaveSpeed<D>& speed)
      : context_(context), strata_(strata), speed_(speed), out_({shape, shape.node_count}) {}

  LatticeArrays<D> cut() && {
    find_whole_cells();
    sample_plain_nodes();
    cut_cells();
    whole_ = std::vector<int>();
    if (!out_.pieces.empty()) index_pieces();
    index_links();
    return std::move(out_);
  }

 private:
  static constexpr int none = -1;
  static constexpr int corner_count = 1 << D;
  using Key = std::array<double, 3>;

  static Key key_of(const Point& point) { return {point.x, in_space(point).y, point.z}; }
  const Index& cells() const { return out_.shape.cells; }
  Index last_cell() const { return cells() - on_every_axis<D>(1); }
  /// The outer cells continue outward.
  int nearest_cell(const Index& cell) const {
    return out_.shape.node(
        per_axis([](int i, int last) { return std::clamp(i, 0, last); }, cell, last_cell()));
  }
  /// The formation that covers a cell, if one does.
  int whole(const Index& cell) const { return whole_[nearest_cell(cell)]; }

  /// Visits the top of each vertical line of nodes or cells at one x.
  template <class Visit>
  void for_each_line(int column, Index last, Visit visit) const {
    context_.stop.throw_if_made();
    Index first = {};
    first.x = last.x = column;
    for_each_index(first, at_depth(last, 0), visit);
  }

  void find_whole_cells() {
    whole_.assign(out_.shape.node_count, none);
    for (int column = 0; column < cells().x; ++column) {
      for_each_line(column, last_cell(), [&](const Index& line) {
        for (int formation = 0; formation < strata_.formations(); ++formation) {
          double top = 0, base = cells().z;
          strata_.tops().for_each_knot(line, [&](std::span<const double> tops) {
            top = std::max(top, std::ceil(tops[formation]));
            base = std::min(base, std::floor(tops[formation + 1]));
          });
          if (top >= base) continue;
          std::fill_n(&whole_[out_.shape.node(line) + static_cast<int>(top)], static_cast<int>(base - top),
                      formation);
        }
      });
    }
  }

  /// As a kernels::Rock has it.
  Sheet sheet_at(int formation, const Point& point) const {
    physics::Sheet<double, D> sheet = speed_.sheet(formation, strata_.to_model(point));
    sheet.vp /= sheet.axial_speed();
    return physics::sheet_cast<float>(sheet);
  }

  void sample_line(const Index& line) {
    std::array<const int*, corner_count / 2> beside;
    for (int i = 0; i < corner_count / 2; ++i)
      beside[i] = &whole_[nearest_cell(line - kernels::unpacked<D>(2 * i, 1))];
    const auto around = [&](int row) {
      const int formation = beside[0][row];
      return std::ranges::all_of(beside, [&](const int* rows) { return rows[row] == formation; }) ? formation
                                                                                                  : none;
    };
    SlownessProfile<D> profile(speed_, strata_.to_model(vec_cast<double>(line)));
    const int first = out_.shape.node(line);
    for (int row = 0, below = around(0); row <= cells().z; ++row) {
      const int above = std::exchange(below, around(std::min(row, cells().z - 1)));
      if (above != below || below == none) continue;
      is_plain_[first + row] = 1;
      out_.slowness[first + row] =
          static_cast<float>(speed_.slowest() * profile.slowness(below, row * strata_.cell_size().z));
      if (speed_.is_anisotropic() && kernels::is_passable(out_.slowness[first + row]))
        out_.node_sheets[first + row] = sheet_at(below, vec_cast<double>(at_depth(line, row)));
    }
  }

  void sample_plain_nodes() {
    constexpr int nodes_a_thread = 10'000;  // take longer to sample than it takes to start
    out_.slowness.assign(out_.shape.node_count, 0);
    if (speed_.is_anisotropic()) out_.node_sheets.assign(out_.shape.node_count, {1, {0, 0, 0, 1}, {}});
    is_plain_.assign(out_.shape.node_count, 0);
    parallel_for(context_.threads, cells().x + 1, 1 + nodes_a_thread / out_.shape.stride.x,
                 [&](std::int64_t begin, std::int64_t end) {
                   for (auto column = static_cast<int>(begin); column < end; ++column)
                     for_each_line(column, cells(), [&](const Index& line) { sample_line(line); });
                 });
  }

  void cut_cells() {
    for (int column = 0; column < cells().x; ++column) {
      const Key passed = {static_cast<double>(column), 0, 0};
      met_.erase(met_.begin(), met_.lower_bound(passed));
      for_each_line(column, last_cell(), [&](const Index& line) { cut_line(line); });
    }
  }

  void cut_line(const Index& line) {
    std::array<const std::uint8_t*, corner_count / 2> edges;
    for (int i = 0; i < corner_count / 2; ++i)
      edges[i] = &is_plain_[out_.shape.node(line + kernels::unpacked<D>(2 * i, 1))];
    for (int row = 0; row < cells().z; ++row) {
      unsigned plain = 1;
      for (const std::uint8_t* edge : edges) plain &= edge[row] & edge[row + 1];
      if (plain == 0) cut_cell(at_depth(line, row));
    }
  }

  void cut_cell(const Index& cell) {
    const int formation = whole(cell);
    if (formation == none) {
      for_each_part(strata_.tops(), cell, [&](int of, const Part<D>& part) { add_piece(cell, of, part); });
    } else if constexpr (D == 2) {
      const bool parts_above = whole({cell.x, cell.z - 1}) == none,
                 parts_below = whole({cell.x, cell.z + 1}) == none;
      add_piece(cell, formation, whole_square(strata_.tops(), cell, parts_above, parts_below));
    } else {
      add_piece(cell, formation, whole_cube(cell));
    }
  }

  /// A corner of pieces, with the slowness of the last two formations that asked for it.
  struct Met {
    int node = none;
    std::array<int, 2> formations = {none, none};
    std::array<float, 2> slownesses = {};
  };

  float slowness_at(Met& met, int formation, const Point& corner) const {
    const int slot = formation % 2;
    if (std::exchange(met.formations[slot], formation) != formation)
      met.slownesses[slot] =
          static_cast<float>(speed_.slowest() * speed_.slowness(formation, strata_.to_model(corner)));
    return met.slownesses[slot];
  }

  int node_at(Met& met, const Point& corner) {
    if (met.node != none) return met.node;
    const auto index = vec_cast<int>(corner);
    met.node = key_of(vec_cast<double>(index)) == key_of(corner) ? out_.shape.node(index) : out_.node_count++;
    return met.node;
  }

  void add_piece(const Index& cell, int formation, const Part<D>& part) {
    corners_.clear();
    for (const Point& corner : part.corners) {
      corners_.push_back(&met_[key_of(corner)]);
      if (!kernels::is_passable(slowness_at(*corners_.back(), formation, corner))) return;
    }
    const auto piece = static_cast<int>(out_.pieces.size()), first = static_cast<int>(out_.vertices.size());
    const auto first_face = static_cast<int>(out_.faces.size());
    out_.pieces.push_back({cell, formation, first_face, first_face + static_cast<int>(part.faces.size())});
    for (int i = 0; i < std::ssize(part.corners); ++i) {
      const Point& corner = part.corners[i];
      const int node = node_at(*corners_[i], corner);
      const auto offset = vec_cast<float>(corner - vec_cast<double>(cell));
      out_.vertices.push_back({per_axis(std::multiplies<float>(), offset, out_.shape.spacing), node,
                               slowness_at(*corners_[i], formation, corner)});
      if (speed_.is_anisotropic()) out_.vertex_sheets.push_back(sheet_at(formation, corner));
      if (node >= out_.shape.node_count || !kernels::is_passable(out_.slowness[node]))
        out_.links.push_back({piece, first + i});
    }
    for (kernels::Face<D> face : part.faces) {
      for (int& vertex : face.vertices) vertex += first;
      out_.faces.push_back(face);
    }
  }

  void index_pieces() {
    out_.first_piece.assign(out_.shape.node_count + 1, 0);
    for (const kernels::Piece<D>& piece : out_.pieces) ++out_.first_piece[out_.shape.node(piece.cell) + 1];
    std::partial_sum(out_.first_piece.begin(), out_.first_piece.end(), out_.first_piece.begin());
  }

  void index_links() {
    const auto node_of = [&](const kernels::Link& link) { return out_.vertices[link.vertex].node; };
    std::ranges::stable_sort(out_.links, {}, node_of);
    for (int i = 0; i < std::ssize(out_.links); ++i) {
      if (i == 0 || node_of(out_.links[i]) != node_of(out_.links[i - 1])) out_.first_link.push_back(i);
    }
    out_.first_link.push_back(static_cast<int>(out_.links.size()));
  }

  const Context& context_;
  const Strata<D>& strata_;
  const WaveSpeed<D>& speed_;
  LatticeArrays<D> out_;
  std::vector<int> whole_;              ///< by cell
  std::vector<std::uint8_t> is_plain_;  ///< by node, though the wave may not go there
  std::map<Key, Met> met_;              ///< from this column on
  std::vector<Met*> corners_;           ///< of the piece in hand
};

}  // namespace

template <int D>
LatticeArrays<D> cut_lattice(const Context& context, const kernels::LatticeShape<D>& shape,
                             const Strata<D>& strata, const WaveSpeed<D>& speed) {
  return Cutter<D>(context, shape, strata, speed).cut();
}

template LatticeArrays<2> cut_lattice(const Context&, const kernels::LatticeShape<2>&, const Strata<2>&,
                                      const WaveSpeed<2>&);
template LatticeArrays<3> cut_lattice(const Context&, const kernels::LatticeShape<3>&, const Strata<3>&,
                                      const WaveSpeed<3>&);

}  // namespace raytrace::search
