#include "products/eikonal_march.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/stop.hpp"

namespace raytrace::products {
namespace {

constexpr float never = std::numeric_limits<float>::infinity();
/// Within this many cells of the shot an interface can make the pace jump, so times are differenced.
constexpr double near_cells = 2.5;
/// In a thin piece the front can pass a node before the neighbour that its path runs by. The node is
/// settled again if that brings its time under this share.
constexpr double worth_settling_again = 1 - 1e-5;
constexpr std::uint32_t nodes_between_stop_checks = 1 << 16;

double length_of(double x, double z) { return std::sqrt(x * x + z * z); }

}  // namespace

EikonalMarch::EikonalMarch(const EikonalMesh& mesh, Point shot) : mesh_(mesh), shot_(shot) {
  nodes_.reserve(mesh.plain_slowness().size());
  for (const float slowness : mesh.plain_slowness()) nodes_.push_back({never, never, never, slowness});
}

double EikonalMarch::distance_to(Point point) const {
  return length_of(point.x - shot_.x, point.z - shot_.z);
}

void EikonalMarch::offer(int node, double time) {
  Node& target = nodes_[node];
  const auto rounded = static_cast<float>(time);
  if (!(rounded < target.offered && time < worth_settling_again * target.time)) return;
  target.offered = rounded;
  front_.push(std::uint64_t{std::bit_cast<std::uint32_t>(rounded)} << 32 | static_cast<std::uint32_t>(node));
}

void EikonalMarch::run() {
  for (std::uint32_t count = 0; !front_.empty(); ++count) {
    if (count % nodes_between_stop_checks == 0) throw_if_stopped();
    const auto node = static_cast<int>(static_cast<std::uint32_t>(front_.top()));
    front_.pop();
    if (nodes_[node].offered < nodes_[node].time) settle(node);
  }
}

void EikonalMarch::settle(int node) {
  Node& settled = nodes_[node];
  settled.time = settled.offered;
  for (const EikonalMesh::Piece& piece : mesh_.pieces_around(node)) update_piece(mesh_.vertices(piece), node);
  if (node > mesh_.node(mesh_.columns(), mesh_.rows())) return;

  const Point at = mesh_.position(node);
  const double x = at.x - shot_.x, z = at.z - shot_.z, distance = length_of(x, z);
  settled.pace =
      distance > 1e-3 * mesh_.dx() ? static_cast<float>(settled.time / distance) : settled.slowness;
  const auto update = [&](int other, double other_x, double other_z) {
    if (nodes_[other].slowness > 0 && nodes_[other].time == never) update_plain(other, other_x, other_z);
  };
  update(node - 1, x, z - mesh_.dz());
  update(node + 1, x, z + mesh_.dz());
  update(node - mesh_.stride(), x - mesh_.dx(), z);
  update(node + mesh_.stride(), x + mesh_.dx(), z);
}

inline EikonalMarch::Derivative EikonalMarch::differentiate(const Node* node, int stride, double offset,
                                                            double spacing, double distance,
                                                            bool near_shot) const {
  if (node[-stride].time < node[stride].time) {
    stride = -stride;
  } else {
    offset = -offset;
  }
  const Node& first = node[stride];
  const Node& second = node[stride + stride];
  const double cosine = offset / distance, cells = distance / spacing;
  // The line of nodes nearest the shot has no earlier one beside it, yet the front crosses it at an angle.
  if (first.time == never) return {!near_shot && std::abs(offset) <= spacing / 2 ? cosine : 0, 0, false};
  if (near_shot) return {cells, first.time / spacing, true};
  if (first.slowness > 0 && second.time <= first.time) {
    return {cosine + 1.5 * cells, cells * (2.0 * first.pace - 0.5 * second.pace), true};
  }
  return {cosine + cells, cells * first.pace, true};
}

/// Solves (dt/dx)^2 + (dt/dz)^2 = slowness^2 for the pace at the node that lies (x, z) from the shot.
void EikonalMarch::update_plain(int node, double x, double z) {
  const Node* target = &nodes_[node];
  const double distance = length_of(x, z), slowness = target->slowness;
  const bool near_shot = std::abs(x) < near_cells * mesh_.dx() && std::abs(z) < near_cells * mesh_.dz();
  const Derivative a = differentiate(target, mesh_.stride(), x, mesh_.dx(), distance, near_shot);
  const Derivative b = differentiate(target, 1, z, mesh_.dz(), distance, near_shot);

  const double gain = square(a.gain) + square(b.gain);
  const double discriminant = gain * square(slowness) - square(a.gain * b.bias - b.gain * a.bias);
  double pace = (a.gain * a.bias + b.gain * b.bias + std::sqrt(std::max(discriminant, 0.0))) / gain;
  const auto against = [&](const Derivative& d) { return d.upwind && d.gain * pace < d.bias; };
  if (discriminant < 0 || against(a) || against(b)) {
    const auto alone = [&](const Derivative& d) { return d.upwind ? (d.bias + slowness) / d.gain : never; };
    pace = std::min(alone(a), alone(b));
  }
  if (pace > 0) offer(node, pace * distance);
}

/// Offers the piece's other corners the paths from the two sides that meet at `node`.
void EikonalMarch::update_piece(std::span<const Vertex> outline, int node) {
  const auto from =
      std::find_if(outline.begin(), outline.end(), [&](const Vertex& v) { return v.node == node; });
  if (from->slowness == never) return;
  const Vertex& before = from == outline.begin() ? outline.back() : from[-1];
  const Vertex& after = from + 1 == outline.end() ? outline.front() : from[1];
  for (const Vertex& to : outline) {
    if (to.node == node || nodes_[to.node].slowness > 0) continue;
    for (const Vertex* end : {&before, &after}) {
      const bool later = nodes_[to.node].offered > std::min(nodes_[node].time, nodes_[end->node].time);
      if (end != &to && later) offer(to.node, time_through(*from, *end, to.at, to.slowness));
    }
  }
}

/// The least time to a point by a straight path from the side a-b, whose end `a` the front has passed.
double EikonalMarch::time_through(const Vertex& a, const Vertex& b, Point point, double slowness) const {
  const double time_a = nodes_[a.node].time, time_b = nodes_[b.node].time;
  const double x = point.x - a.at.x, z = point.z - a.at.z;
  const double from_a = time_a + (a.slowness + slowness) / 2 * length_of(x, z);
  if (time_b == never || b.slowness == never) return from_a;

  const double side_x = b.at.x - a.at.x, side_z = b.at.z - a.at.z,
               side_squared = square(side_x) + square(side_z);
  const double rise = time_b - time_a;
  const double normal_squared =
      square(slowness / 2 + (a.slowness + b.slowness) / 4) * side_squared - square(rise);
  double share = rise < 0 ? 1 : 0;
  if (normal_squared > 0) {  // Snell's law, with the time linear along the side
    const double lean = std::abs(x * side_z - z * side_x) * rise / std::sqrt(normal_squared);
    share = std::clamp((x * side_x + z * side_z - lean) / side_squared, 0.0, 1.0);
  }
  const Point start = {a.at.x + share * side_x, a.at.z + share * side_z};
  const double start_slowness = a.slowness + share * (b.slowness - a.slowness);
  const double linear = time_a + share * rise;
  // A front that is curved about the shot passes the middle of a side earlier than the line says.
  const double linear_distance = (1 - share) * distance_to(a.at) + share * distance_to(b.at);
  const double sag = (linear_distance - distance_to(start)) * min(linear / linear_distance, start_slowness);
  const double onward = (start_slowness + slowness) / 2 * length_of(point.x - start.x, point.z - start.z);
  return std::min(from_a, linear - sag + onward);
}

double EikonalMarch::time_in(std::span<const Vertex> outline, Point point, double slowness) const {
  double least = never;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    if (nodes_[outline[i].node].time == never || outline[i].slowness == never) continue;
    least = std::min(least, time_through(outline[i], outline[(i + 1) % outline.size()], point, slowness));
  }
  return least;
}

/// Where two fronts meet the time has a ridge, which interpolation would cut off. The planes that continue
/// the pace inward from each corner rebuild it, and elsewhere lie below the interpolation or close to it.
double EikonalMarch::time_in(EikonalMesh::Cell cell, Point point) const {
  const double across = point.x / mesh_.dx() - cell.column, down = point.z / mesh_.dz() - cell.row;
  double sum = 0, weights = 0, lowest_plane = never;
  for (const int i : {0, 1}) {
    for (const int j : {0, 1}) {
      const Node* corner = &nodes_[mesh_.node(cell.column + i, cell.row + j)];
      if (corner->time == never) continue;
      const auto slope = [&](int inward) -> double {
        if (corner[-inward].time < never) return corner->pace - corner[-inward].pace;
        return corner[inward].time < never ? corner[inward].pace - corner->pace : 0;
      };
      const double u = i == 0 ? across : 1 - across, w = j == 0 ? down : 1 - down;
      const double plane = corner->pace + u * slope((1 - 2 * i) * mesh_.stride()) + w * slope(1 - 2 * j);
      lowest_plane = std::min(lowest_plane, plane);
      sum += (1 - u) * (1 - w) * corner->pace;
      weights += (1 - u) * (1 - w);
    }
  }
  return weights > 0 ? std::max(sum / weights, lowest_plane) * distance_to(point) : never;
}

}  // namespace raytrace::products
