#pragma once

#include <optional>
#include <vector>

#include "model/model.hpp"
#include "physics/laws/sheet.hpp"
#include "physics/scatter/coefficients.hpp"
#include "physics/scatter/interface_basis.hpp"

/// What it means to be on an interface.
///
/// A station touches every layer that meets at its place: two on an interface, more at the tip of a wedge.
/// Each fills a sector of the directions around it. A ray leaves a shot through one sector, and comes to a
/// receiver through one, in that sector's rock. So each path is found once, and the same from both ends.
///
/// The station itself stands in the lowest layer, its own. A wave passes between that and the ray's with the
/// plane-wave transmission coefficient, which is complex past the critical angle. Where either is anisotropic
/// it is not computed, and the station takes the ray as that is in the ray's layer.
namespace raytrace::model {

/// Directions in one layer, in degrees from straight down.
struct Sector {
  int layer;
  double from, to;
};

class Junction {
 public:
  /// `layer` is the point's own.
  Junction(const Model& model, const Vec<double, 2>& point, int layer);

  /// On an interface or the surface. If not, there are no sectors.
  bool on_boundary() const { return !sectors_.empty(); }
  /// On a kink, or where more than two layers meet.
  bool on_corner() const { return on_corner_; }
  /// The point's own is the first, and holds straight down. The air has none.
  const std::vector<Sector>& sectors() const { return sectors_; }
  int own_layer() const { return own_layer_; }
  /// The formation straight above the point; -1 is the air.
  int formation_above() const { return formation_above_; }
  /// The first formation that it touches.
  int uppermost_formation() const;

  /// A formation's sector that holds a direction or is nearest to it, and how many degrees inside that is.
  struct NearestSector {
    int layer;
    double inside_by;
  };
  std::optional<NearestSector> nearest_sector(int formation, double angle) const;

  /// Of the top of its own layer, to one side of the point.
  physics::InterfaceBasis<double> basis(bool to_the_left) const;
  /// The true rock of a layer at the point, where the earth has been flattened.
  physics::Elastic rock(int layer) const;
  physics::Sheet<double, 2> sheet(int layer, physics::Wave wave) const;

 private:
  const Model& model_;
  Vec<double, 2> point_;
  int own_layer_, formation_above_;
  bool on_corner_ = false;
  std::vector<Sector> sectors_;
};

/// From a point of a layer to the nearest corner of a top that it is not on; `within` if there is none that
/// near.
double distance_to_corner(const Model& model, const Vec<double, 2>& point, int layer, double within);

/// The x of a knot of the tops that a point is on, if one is within rounding of it; else its own.
double snapped_to_knot(const Model& model, const Vec<double, 2>& point, int layer);

}  // namespace raytrace::model
