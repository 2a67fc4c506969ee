#pragma once

#include <cstdint>
#include <vector>

namespace raytrace::exports {

/// Numbers the midpoints of a whole survey from 1, so that its shards agree.
class CdpBins {
 public:
  /// `receivers` are offsets from the shot if `moving`, else positions. Neither list is empty.
  CdpBins(const std::vector<double>& shots, const std::vector<double>& receivers, bool moving);

  /// Half the receivers' usual interval; with one receiver, how far the midpoint moves from shot to shot.
  double width() const { return width_; }
  /// The centre of CDP 1, which is the least midpoint.
  double first() const { return first_; }
  std::int64_t number(double midpoint) const;

 private:
  double first_ = 0, width_ = 1;
};

}  // namespace raytrace::exports
