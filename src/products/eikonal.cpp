#include "products/eikonal.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "base/stop.hpp"
#include "products/eikonal_march.hpp"
#include "products/eikonal_mesh.hpp"

namespace raytrace::products {
namespace {

using Point = EikonalMesh::Point;
using Cell = EikonalMesh::Cell;

constexpr double no_path = std::numeric_limits<double>::infinity();
/// Straight paths start the front this many cells around the shot, where it is too curved for the lattice.
constexpr int start_cells = 4;

/// A point from which straight paths lead into a band.
struct Entry {
  int band;
  Point at;
  double time;
};

/// Simpson's rule along the straight path, with no check that it stays in the band.
double straight_time(const EikonalMesh& mesh, const Entry& from, Point to) {
  const Point middle = {(from.at.x + to.x) / 2, (from.at.z + to.z) / 2};
  const double sum =
      mesh.slowness(from.band, from.at) + 4 * mesh.slowness(from.band, middle) + mesh.slowness(from.band, to);
  return std::isfinite(sum) ? from.time + sum / 6 * std::hypot(to.x - from.at.x, to.z - from.at.z) : no_path;
}

bool in_sight(const EikonalMesh& mesh, const Entry& from, Point to) {
  constexpr int checks = 2 * start_cells;
  for (int i = 1; i < checks; ++i) {
    const double share = static_cast<double>(i) / checks;
    const Point point = {std::lerp(from.at.x, to.x, share), std::lerp(from.at.z, to.z, share)};
    if (!mesh.holds(from.band, point)) return false;
  }
  return true;
}

/// The shot, and where the vertical through it enters nearby bands: a shot just off a fast layer must not
/// have to reach a node before it can use it.
std::vector<Entry> entries_near(const EikonalMesh& mesh, Point shot, int band) {
  std::vector<Entry> entries = {{band, shot, 0}};
  for (const int way : {-1, 1}) {
    Entry last = entries.front();
    for (int next = band + way; next >= 0 && next < mesh.bands(); next += way) {
      const Point at = {shot.x, mesh.top(way > 0 ? next : next + 1, shot.x)};
      if (std::abs(at.z - shot.z) > start_cells * mesh.dz() || !mesh.band_at(at)) break;
      if (!mesh.holds(next, at)) continue;  // pinched out
      last = {next, at, straight_time(mesh, last, at)};
      entries.push_back(last);
    }
  }
  return entries;
}

void start_in_cell(const EikonalMesh& mesh, const Entry& entry, Cell cell, bool own, EikonalMarch& march) {
  const auto reach = [&](int node, Point at) {
    if (own || in_sight(mesh, entry, at)) march.offer(node, straight_time(mesh, entry, at));
  };
  if (mesh.is_whole(cell, entry.band)) {
    for (const int corner : {0, 1, mesh.stride(), mesh.stride() + 1}) {
      const int node = mesh.node(cell.column, cell.row) + corner;
      reach(node, mesh.position(node));
    }
  } else {
    for (const EikonalMesh::Vertex& vertex : mesh.outline(cell, entry.band)) reach(vertex.node, vertex.at);
  }
}

/// The nearest band that the mesh holds below or above a point. A lens narrower than a cell is not there.
std::optional<std::pair<int, Cell>> locate(const EikonalMesh& mesh, Point point, int band) {
  for (int away = 0; away < mesh.bands(); ++away) {
    for (const int other : {band + away, band - away}) {
      if (other < 0 || other >= mesh.bands()) continue;
      if (const std::optional<Cell> cell = mesh.cell_of(point, other)) return std::pair(other, *cell);
    }
  }
  return std::nullopt;
}

void start_from(const EikonalMesh& mesh, const Entry& entry, EikonalMarch& march) {
  const auto place = locate(mesh, entry.at, entry.band);
  if (!place) return;
  const auto [band, own] = *place;
  const Cell last = {std::min(own.column + start_cells, mesh.columns() - 1),
                     std::min(own.row + start_cells, mesh.rows() - 1)};
  for (int column = std::max(own.column - start_cells, 0); column <= last.column; ++column) {
    for (int row = std::max(own.row - start_cells, 0); row <= last.row; ++row) {
      start_in_cell(mesh, {band, entry.at, entry.time}, {column, row}, column == own.column && row == own.row,
                    march);
    }
  }
}

double time_at(const EikonalMesh& mesh, const EikonalMarch& march, std::span<const Entry> entries,
               Point point, int band) {
  const auto place = locate(mesh, point, band);
  const double slowness = mesh.slowness(band, point);
  if (!place || slowness == no_path) return no_path;
  const auto outline = mesh.outline(place->second, place->first);
  double least =
      outline.empty() ? march.time_in(place->second, point) : march.time_in(outline, point, slowness);
  for (const Entry& entry : entries) {
    const bool near = std::abs(point.x - entry.at.x) < start_cells * mesh.dx() &&
                      std::abs(point.z - entry.at.z) < start_cells * mesh.dz();
    if (entry.band == band && near && in_sight(mesh, entry, point))
      least = std::min(least, straight_time(mesh, entry, point));
  }
  return least;
}

}  // namespace

Eikonal::Eikonal(const model::Model& model, physics::Wave wave)
    : mesh_(std::make_shared<EikonalMesh>(model, wave)) {}

void Eikonal::fill(const survey::Station& shot, std::span<const double> x, std::span<const double> z,
                   std::span<double> times) const {
  const Point source = {shot.x, shot.z};
  const std::vector<Entry> entries = entries_near(*mesh_, source, mesh_->band_of(shot.layer));
  std::optional<EikonalMarch> march;  // made at the first gap: many tables have none
  for (std::size_t ix = 0; ix < x.size(); ++ix) {
    throw_if_stopped();
    for (std::size_t iz = 0; iz < z.size(); ++iz) {
      double& time = times[ix * z.size() + iz];
      const std::optional<int> band = std::isnan(time) ? mesh_->band_at({x[ix], z[iz]}) : std::nullopt;
      if (!band) continue;
      if (!march) {
        march.emplace(*mesh_, source);
        for (const Entry& entry : entries) start_from(*mesh_, entry, *march);
        march->run();
      }
      const double least = time_at(*mesh_, *march, entries, {x[ix], z[iz]}, *band);
      if (least < no_path) time = least;
    }
  }
}

}  // namespace raytrace::products
