#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "model/model.hpp"
#include "physics/phase.hpp"

namespace raytrace::products {

/// A lattice over the whole model whose cells are cut along the interfaces, so that no layer is too thin
/// for it and a head wave has nodes to run along. A band is the layers between two interfaces.
///
/// A node is plain when all the cells around it lie whole in one band. The cells around any other node are
/// kept as convex pieces, one a band.
class EikonalMesh {
 public:
  struct Point {
    double x, z;
  };
  struct Vertex {
    Point at;
    std::int32_t node;
    float slowness;  ///< on this side of any interface; infinite where the wave cannot go
  };
  struct Piece {
    std::int32_t band, first_vertex, count;
  };
  struct Cell {
    int column, row;
  };

  /// Unused nodes around the lattice, which let a stencil reach out without checks.
  static constexpr int margin = 2;

  EikonalMesh(const model::Model& model, physics::Wave wave);

  int columns() const { return columns_; }  ///< of cells
  int rows() const { return rows_; }
  double dx() const { return dx_; }
  double dz() const { return dz_; }
  int stride() const { return rows_ + 1 + 2 * margin; }
  int node(int column, int row) const { return (column + margin) * stride() + row + margin; }
  /// Where a lattice node lies. Nodes on interfaces come after those, and have their place in a Vertex.
  Point position(int lattice_node) const {
    const int column = lattice_node / stride() - margin, row = lattice_node % stride() - margin;
    return {column * dx_, row * dz_};
  }
  /// For every node: its slowness if it is plain and the wave can go there, else 0.
  std::span<const float> plain_slowness() const { return plain_slowness_; }

  std::span<const Piece> pieces_around(int node) const {
    return {around_.data() + first_around_[node], around_.data() + first_around_[node + 1]};
  }
  std::span<const Vertex> vertices(const Piece& piece) const {
    return {vertices_.data() + piece.first_vertex, static_cast<std::size_t>(piece.count)};
  }
  /// The outline of a band's part of a cell; empty if it has none, or if the cell's corners are plain.
  std::span<const Vertex> outline(Cell cell, int band) const;
  bool is_whole(Cell cell, int band) const { return whole_band_[index(cell)] == band; }
  /// The cell of a point or, where that misses a curved or thin band, the nearest one that holds the band.
  std::optional<Cell> cell_of(Point point, int band) const;

  int bands() const { return static_cast<int>(first_layer_.size()) - 1; }
  int band_of(int layer) const;
  double top(int band, double x) const;
  /// None outside the model or above its surface.
  std::optional<int> band_at(Point point) const;
  bool holds(int band, Point point) const;
  double slowness(int band, Point point) const;

 private:
  /// A band's top across one column of cells, in rows.
  struct Chord {
    double left, right;
  };

  int index(Cell cell) const { return cell.column * rows_ + cell.row; }
  std::span<const Piece> pieces_in(Cell cell) const {
    return {pieces_.data() + first_piece_[index(cell)], pieces_.data() + first_piece_[index(cell) + 1]};
  }
  double bottom(int band, double x) const;
  std::optional<int> band_around(int column, int row) const;
  std::vector<double> tops_in_rows(int column) const;
  template <class Visit>
  void for_each_overlap(Visit visit) const;
  static std::vector<Point> clip(Cell cell, Chord upper, Chord lower);
  void find_plain_nodes();
  void cut_cells();
  int node_at(Point in_cells, std::map<std::pair<double, double>, int>& added);
  void link_nodes_to_pieces();

  const model::Model& model_;
  physics::Wave wave_;
  std::vector<int> first_layer_;  ///< of each band, then the number of layers
  int columns_ = 0, rows_ = 0;
  double dx_ = 0, dz_ = 0;
  std::vector<float> plain_slowness_;
  std::vector<std::int32_t> whole_band_;  ///< by cell; -1 where no band covers it
  std::vector<Vertex> vertices_;
  std::vector<Piece> pieces_, around_;
  std::vector<std::int32_t> first_piece_, first_around_;
};

}  // namespace raytrace::products
