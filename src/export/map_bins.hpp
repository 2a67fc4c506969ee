#pragma once

#include <cstdint>
#include <vector>

#include "math/vec.hpp"

namespace raytrace::exports {

/// A place on the map. Its second member is y.
using MapPoint = Vec<double, 2>;

/// Bins the midpoints of a whole 3-D survey, so that its shards agree. The grid runs along the stations'
/// lines, and its bins are as wide as the least usual step of the midpoint in each direction.
class MapBins {
 public:
  /// `receivers` are offsets from the shot if `moving`, else positions. Neither list is empty.
  MapBins(const std::vector<MapPoint>& shots, const std::vector<MapPoint>& receivers, bool moving);

  /// Each counts from 1. Crosslines rise along the direction of the grid that is nearest to +x.
  struct Numbers {
    std::int64_t cdp, in_line, crossline;
  };
  Numbers numbers(const MapPoint& midpoint) const;

  /// Along an inline, and across.
  MapPoint widths() const { return {along_.width, across_.width}; }
  /// The centre of CDP 1.
  MapPoint first() const { return along_.first * along_.direction + across_.first * across_.direction; }
  /// Of an inline, in degrees from +y toward +x.
  double azimuth() const;

 private:
  struct Axis {
    MapPoint direction = {};
    double first = 0, width = 1;
    std::int64_t count = 1;

    std::int64_t bin(const MapPoint& point) const;
  };
  Axis along_, across_;
};

}  // namespace raytrace::exports
