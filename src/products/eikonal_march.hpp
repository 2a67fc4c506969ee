#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <vector>

#include "products/eikonal_mesh.hpp"

namespace raytrace::products {

/// Fast marching from one shot. Plain nodes take second-order differences of time / distance, which unlike
/// the time is smooth at the shot. The others take Fermat's path from the sides of their pieces.
class EikonalMarch {
 public:
  using Point = EikonalMesh::Point;
  using Vertex = EikonalMesh::Vertex;

  EikonalMarch(const EikonalMesh& mesh, Point shot);

  /// Notes that some path reaches a node at this time.
  void offer(int node, double time);
  /// Carries the times offered to every node that they can reach.
  void run();

  /// The time at a point of a cell whose corners are plain; infinite if none was reached.
  double time_in(EikonalMesh::Cell cell, Point point) const;
  /// The same for a point in or beside a piece.
  double time_in(std::span<const Vertex> outline, Point point, double slowness) const;

 private:
  struct Node {
    float offered;
    float time;      ///< infinite until the front has passed
    float pace;      ///< time / distance from the shot
    float slowness;  ///< 0 unless plain
  };
  /// The upwind derivative of the time along one axis is gain * pace - bias.
  struct Derivative {
    double gain, bias;
    bool upwind;
  };

  double distance_to(Point point) const;
  void settle(int node);
  void update_plain(int node, double x, double z);
  Derivative differentiate(const Node* node, int stride, double offset, double spacing, double distance,
                           bool near_shot) const;
  void update_piece(std::span<const Vertex> outline, int node);
  double time_through(const Vertex& a, const Vertex& b, Point point, double slowness) const;

  const EikonalMesh& mesh_;
  Point shot_;
  std::vector<Node> nodes_;
  /// A time's bits above its node's number: positive floats sort as integers, and ties break one way.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> front_;
};

}  // namespace raytrace::products
