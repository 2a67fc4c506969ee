#pragma once

#include <optional>
#include <string>
#include <vector>

#include "export/cdp_bins.hpp"
#include "export/map_bins.hpp"
#include "export/segy_header.hpp"
#include "store/result_file.hpp"

namespace raytrace::exports {

/// Shots and receivers in metres or feet, the only units that SEG-Y has. In 2-D every y is 0.
class SegyGeometry {
 public:
  /// Throws InputError if a header cannot hold the positions.
  explicit SegyGeometry(const store::ResultFile& result);

  bool in_feet() const { return unit_ == "ft"; }
  void set_receiver_depths(std::vector<double> depths) { receiver_z_ = in_unit(std::move(depths)); }

  /// Lines for the textual header, on the coordinates and the bins.
  std::vector<std::string> description() const;
  void describe(SegyHeader& header, std::int64_t shot, std::int64_t receiver) const;

 private:
  double per_unit() const { return unit_ == "km" ? 1000 : 1; }
  std::vector<double> in_unit(std::vector<double> lengths) const;
  std::vector<MapPoint> read_places(const store::ResultFile& result, const std::string& prefix) const;
  MapPoint group_at(std::int64_t shot, std::int64_t receiver) const;
  MapPoint midpoint(std::int64_t shot, std::int64_t receiver) const;
  /// The coordinates that a header gives for a place in the model.
  MapPoint on_the_map(const MapPoint& place) const;
  bool is_inside(const MapPoint& place) const;
  std::int64_t scaled(double length) const;
  void choose_divisor(const store::ResultFile& result);

  std::string unit_;
  bool is_3d_, moving_;
  std::vector<double> extent_;  ///< of x, y and z, in either dimension
  std::vector<double> to_map_;  ///< empty if the model's frame is the map's
  std::vector<MapPoint> shots_, receivers_;
  std::vector<double> shot_z_, receiver_z_;
  std::optional<CdpBins> line_bins_;  ///< in 2-D
  std::optional<MapBins> map_bins_;   ///< in 3-D
  std::int64_t divisor_ = 1;
};

}  // namespace raytrace::exports
