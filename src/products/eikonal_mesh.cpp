#include "products/eikonal_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/stop.hpp"

namespace raytrace::products {
namespace {

constexpr double fewest_cells = 1e5;
constexpr double most_cells = 2e6;
constexpr double fewest_cells_along = 16;
constexpr double most_cells_along = 2e4;
constexpr double cells_per_feature = 14;
/// A top this near a row, in rows, lies on it.
constexpr double on_row = 1e-6;
/// A spline rings about 0 in a gridded fluid, so an S velocity under this share of the fastest is none.
constexpr double least_solid = 1e-3;

const model::Scales& scales_of(const model::Model& model, physics::Wave wave) {
  return wave == physics::Wave::p ? model.p_scales : model.s_scales;
}

double cell_size(const model::Model& model, const model::Scales& scales) {
  const double area = model.width * model.height;
  const double doubling = scales.steepest > 0 ? scales.slowest / scales.steepest : huge<double>;
  return std::clamp(std::min(scales.finest, doubling) / cells_per_feature, std::sqrt(area / most_cells),
                    std::sqrt(area / fewest_cells));
}

int cells_along(double length, double size) {
  return static_cast<int>(std::clamp(std::ceil(length / size), fewest_cells_along, most_cells_along));
}

/// Narrows [from, to] to where the line from `left` at 0 to `right` at 1 is at most `level`.
void keep_at_most(double left, double right, double level, double& from, double& to) {
  if (left <= level && right <= level) return;
  if (left > level && right > level) {
    to = -1;
  } else if (left > level) {
    from = std::max(from, (level - left) / (right - left));
  } else {
    to = std::min(to, (level - left) / (right - left));
  }
}

}  // namespace

EikonalMesh::EikonalMesh(const model::Model& model, physics::Wave wave) : model_(model), wave_(wave) {
  const int layers = static_cast<int>(model.layers.size());
  for (int layer = 0; layer < layers; ++layer) {
    if (layer == 0 || model.layers[layer].unit != model.layers[layer - 1].unit) first_layer_.push_back(layer);
  }
  first_layer_.push_back(layers);

  const double size = cell_size(model, scales_of(model, wave));
  columns_ = cells_along(model.width, size);
  rows_ = cells_along(model.height, size);
  dx_ = model.width / columns_;
  dz_ = model.height / rows_;
  find_plain_nodes();
  cut_cells();
  link_nodes_to_pieces();
}

int EikonalMesh::band_of(int layer) const {
  const auto next = std::upper_bound(first_layer_.begin(), first_layer_.end(), layer);
  return static_cast<int>(next - first_layer_.begin()) - 1;
}

double EikonalMesh::top(int band, double x) const {
  return physics::depth_at(model_.layers[first_layer_[band]].top.view(), x).value;
}

double EikonalMesh::bottom(int band, double x) const {
  return band + 1 < bands() ? top(band + 1, x) : model_.height;
}

std::optional<int> EikonalMesh::band_at(Point point) const {
  const double slack = model_.rounding();
  const bool inside = point.x >= -slack && point.x <= model_.width + slack &&
                      point.z >= std::max(0.0, top(0, point.x)) - slack && point.z <= model_.height + slack;
  if (!inside) return std::nullopt;
  return band_of(model_.layer_at(point.x, point.z));
}

bool EikonalMesh::holds(int band, Point point) const {
  const double upper = top(band, point.x), lower = bottom(band, point.x), slack = model_.rounding();
  return lower - upper > slack && point.z >= upper - slack && point.z <= lower + slack;
}

double EikonalMesh::slowness(int band, Point point) const {
  const double z = std::max(top(band, point.x), std::min(point.z, bottom(band, point.x)));
  int layer = first_layer_[band];
  while (layer + 1 < first_layer_[band + 1] &&
         physics::depth_at(model_.layers[layer + 1].top.view(), point.x).value < z) {
    ++layer;
  }
  const double velocity = model_.velocity(wave_, layer, point.x, z);
  const double least = wave_ == physics::Wave::s ? least_solid * model_.s_scales.fastest : 0;
  return velocity > least ? 1 / velocity : std::numeric_limits<double>::infinity();
}

std::span<const EikonalMesh::Vertex> EikonalMesh::outline(Cell cell, int band) const {
  for (const Piece& piece : pieces_in(cell)) {
    if (piece.band == band) return vertices(piece);
  }
  return {};
}

std::optional<EikonalMesh::Cell> EikonalMesh::cell_of(Point point, int band) const {
  const int column = std::clamp(static_cast<int>(point.x / dx_), 0, columns_ - 1);
  const int row = std::clamp(static_cast<int>(point.z / dz_), 0, rows_ - 1);
  for (int away = 0; away < rows_; ++away) {
    for (const int other : {row + away, row - away}) {
      const Cell cell = {column, other};
      if (other >= 0 && other < rows_ && (is_whole(cell, band) || !outline(cell, band).empty())) return cell;
    }
  }
  return std::nullopt;
}

/// Each band's top at a lattice column, then a depth below everything. Tops that touch come out equal.
std::vector<double> EikonalMesh::tops_in_rows(int column) const {
  std::vector<double> tops(bands() + 1, huge<double>);
  for (int band = 0; band < bands(); ++band) {
    double depth = top(band, column * dx_) / dz_;
    if (std::abs(depth - std::round(depth)) < on_row) depth = std::round(depth);
    const bool touches = band > 0 && (depth - tops[band - 1]) * dz_ <= model_.rounding();
    tops[band] = touches ? tops[band - 1] : depth;
  }
  return tops;
}

/// Calls visit(cell, band, upper, lower) wherever a band has some area in a cell, in the order of index().
template <class Visit>
void EikonalMesh::for_each_overlap(Visit visit) const {
  std::vector<double> right = tops_in_rows(0);
  for (int column = 0; column < columns_; ++column) {
    throw_if_stopped();
    const std::vector<double> left = std::exchange(right, tops_in_rows(column + 1));
    int first = 0;
    for (int row = 0; row < rows_; ++row) {
      while (std::max(left[first + 1], right[first + 1]) <= row) ++first;
      for (int band = first; std::min(left[band], right[band]) < row + 1; ++band) {
        const Chord upper = {left[band], right[band]}, lower = {left[band + 1], right[band + 1]};
        if (upper.left < lower.left || upper.right < lower.right)
          visit(Cell{column, row}, band, upper, lower);
      }
    }
  }
}

/// The band that covers all the cells around a lattice node, if one does.
std::optional<int> EikonalMesh::band_around(int column, int row) const {
  const int left = std::max(column - 1, 0), right = std::min(column, columns_ - 1);
  const int above = std::max(row - 1, 0), below = std::min(row, rows_ - 1);
  const int band = whole_band_[index({left, above})];
  const bool same =
      is_whole({left, below}, band) && is_whole({right, above}, band) && is_whole({right, below}, band);
  return band >= 0 && same ? std::optional(band) : std::nullopt;
}

void EikonalMesh::find_plain_nodes() {
  whole_band_.assign(static_cast<std::size_t>(columns_) * rows_, -1);
  for_each_overlap([&](Cell cell, int band, Chord upper, Chord lower) {
    if (std::max(upper.left, upper.right) <= cell.row && std::min(lower.left, lower.right) >= cell.row + 1) {
      whole_band_[index(cell)] = band;
    }
  });
  plain_slowness_.assign(static_cast<std::size_t>(columns_ + 1 + 2 * margin) * stride(), 0);
  for (int column = 0; column <= columns_; ++column) {
    throw_if_stopped();
    for (int row = 0; row <= rows_; ++row) {
      const std::optional<int> band = band_around(column, row);
      const double value = band ? slowness(*band, {column * dx_, row * dz_}) : 0;
      if (std::isfinite(value)) plain_slowness_[node(column, row)] = static_cast<float>(value);
    }
  }
}

/// The corners, in cells, of what lies between two chords in a cell. Chords do not cross, so all are on the
/// cell's sides; pieces that share one compute it from the same numbers, and so to the same bits.
std::vector<EikonalMesh::Point> EikonalMesh::clip(Cell cell, Chord upper, Chord lower) {
  std::vector<Point> corners;
  const auto add = [&](double along, double row) {
    const Point point = {cell.column + along, row};
    const auto same = [&](Point other) { return other.x == point.x && other.z == point.z; };
    if (std::none_of(corners.begin(), corners.end(), same)) corners.push_back(point);
  };
  for (const int side : {0, 1}) {  // down the left and along the bottom, then up the right and along the top
    const double high = std::max<double>(cell.row, side == 0 ? upper.left : upper.right);
    const double low = std::min<double>(cell.row + 1, side == 0 ? lower.left : lower.right);
    if (high <= low) {
      add(side, side == 0 ? high : low);
      add(side, side == 0 ? low : high);
    }
    const double level = cell.row + 1 - side;
    double from = 0, to = 1;
    keep_at_most(upper.left, upper.right, level, from, to);
    keep_at_most(-lower.left, -lower.right, -level, from, to);
    if (from <= to) {
      add(side == 0 ? from : to, level);
      add(side == 0 ? to : from, level);
    }
  }
  return corners;
}

int EikonalMesh::node_at(Point in_cells, std::map<std::pair<double, double>, int>& added) {
  const int column = static_cast<int>(in_cells.x), row = static_cast<int>(in_cells.z);
  if (column == in_cells.x && row == in_cells.z) return node(column, row);
  const auto [entry, is_new] =
      added.try_emplace({in_cells.x, in_cells.z}, static_cast<int>(plain_slowness_.size()));
  if (is_new) plain_slowness_.push_back(0);
  return entry->second;
}

void EikonalMesh::cut_cells() {
  std::map<std::pair<double, double>, int> added;
  first_piece_.assign(whole_band_.size() + 1, 0);
  for_each_overlap([&](Cell cell, int band, Chord upper, Chord lower) {
    const auto [i, j] = cell;
    if (band_around(i, j) && band_around(i + 1, j) && band_around(i, j + 1) && band_around(i + 1, j + 1))
      return;
    const std::vector<Point> corners = clip(cell, upper, lower);
    pieces_.push_back(
        {band, static_cast<std::int32_t>(vertices_.size()), static_cast<std::int32_t>(corners.size())});
    ++first_piece_[index(cell) + 1];
    for (const Point corner : corners) {
      const Point at = {corner.x * dx_, corner.z * dz_};
      vertices_.push_back({at, node_at(corner, added), static_cast<float>(slowness(band, at))});
    }
  });
  std::partial_sum(first_piece_.begin(), first_piece_.end(), first_piece_.begin());
}

void EikonalMesh::link_nodes_to_pieces() {
  first_around_.assign(plain_slowness_.size() + 1, 0);
  for (const Vertex& vertex : vertices_) ++first_around_[vertex.node];
  std::partial_sum(first_around_.begin(), first_around_.end(), first_around_.begin());
  around_.resize(vertices_.size());
  for (const Piece& piece : pieces_) {
    for (const Vertex& vertex : vertices(piece)) around_[--first_around_[vertex.node]] = piece;
  }
}

}  // namespace raytrace::products
