#include "export/segy_geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "export/export.hpp"

namespace raytrace::exports {

SegyGeometry::SegyGeometry(const store::ResultFile& result)
    : unit_(result::value_of<std::string>(result.layout().attributes, "length_unit")),
      is_3d_(is_3d(result)),
      moving_(result.layout().find("receivers/x") == nullptr),
      extent_(in_unit(result::value_of<std::vector<double>>(result.layout().attributes, "extent"))),
      to_map_(result::value_of<result::Matrix>(result.layout().attributes, "to_map").values),
      shots_(read_places(result, "shots/")),
      receivers_(read_places(result, moving_ ? "receivers/offset_" : "receivers/")),
      shot_z_(in_unit(result.read_all<double>("shots/z"))),
      receiver_z_(in_unit(result.read_all<double>("receivers/z"))) {
  if (extent_.size() != (is_3d_ ? 6 : 4)) result.fail_as_damaged("it has no extent");
  if (is_3d_) {
    map_bins_.emplace(shots_, receivers_, moving_);
  } else {
    extent_.insert(extent_.begin() + 2, {0, 0});
    line_bins_.emplace(in_unit(result.read_all<double>("shots/x")),
                       in_unit(result.read_all<double>(moving_ ? "receivers/offset" : "receivers/x")),
                       moving_);
  }
  choose_divisor(result);
}

std::vector<std::string> SegyGeometry::description() const {
  if (line_bins_) {
    return {"73-76: source x; 81-84: receiver x; 181-184: midpoint; scalar in 71-72",
            fmt::format("21-24: CDP number; bins {:.8g} wide, the first at x = {:.10g}", line_bins_->width(),
                        line_bins_->first())};
  }
  const MapBins& bins = map_bins_.value();
  const MapPoint first = on_the_map(bins.first());
  return {"x and y: source 73-80; receiver 81-88; midpoint 181-188; scalar in 71-72",
          to_map_.empty() ? "Coordinates are the model's own"
                          : "Coordinates are those of the velocity volume's headers",
          "21-24: CDP number; 189-192: its inline; 193-196: its crossline",
          fmt::format("Bins {:.8g} along an inline by {:.8g} across", bins.widths().x, bins.widths().z),
          fmt::format("Inlines run at azimuth {:.8g} in the model's frame", bins.azimuth()),
          fmt::format("CDP 1 is at x = {:.10g}, y = {:.10g}", first.x, first.z)};
}

void SegyGeometry::describe(SegyHeader& header, std::int64_t shot, std::int64_t receiver) const {
  const MapPoint source = shots_.at(shot), group = group_at(shot, receiver),
                 middle = midpoint(shot, receiver);
  const double depth = receiver_z_.at(receiver);
  const std::int64_t scalar = divisor_ == 1 ? 1 : -divisor_;
  header
      .set(29, 30, is_inside(group) && !std::isnan(depth) ? 1 : 2)  // seismic data, or dead
      .set(37, 40, std::llround(is_3d_ ? norm(group - source) : group.x - source.x))
      .set(41, 44, std::isnan(depth) ? 0 : scaled(-depth))
      .set(49, 52, scaled(shot_z_.at(shot)))
      .set(69, 70, scalar)
      .set(71, 72, scalar)
      .set(89, 90, 1);  // coordinates are lengths
  for (const auto& [byte, place] : {std::pair(73, source), std::pair(81, group), std::pair(181, middle)}) {
    const MapPoint at = on_the_map(place);
    header.set(byte, byte + 3, scaled(at.x)).set(byte + 4, byte + 7, scaled(at.z));
  }
  if (line_bins_) header.set(21, 24, line_bins_->number(middle.x));
  if (map_bins_) {
    const MapBins::Numbers bin = map_bins_->numbers(middle);
    header.set(21, 24, bin.cdp).set(189, 192, bin.in_line).set(193, 196, bin.crossline);
  }
}

std::vector<double> SegyGeometry::in_unit(std::vector<double> lengths) const {
  for (double& length : lengths) length *= per_unit();
  return lengths;
}

std::vector<MapPoint> SegyGeometry::read_places(const store::ResultFile& result,
                                                const std::string& prefix) const {
  const bool is_offset_in_2d = !is_3d_ && prefix.ends_with('_');
  const auto x = in_unit(result.read_all<double>(is_offset_in_2d ? "receivers/offset" : prefix + "x"));
  const auto y = is_3d_ ? in_unit(result.read_all<double>(prefix + "y")) : std::vector<double>(x.size());
  std::vector<MapPoint> places;
  places.reserve(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) places.emplace_back(x[i], y.at(i));
  return places;
}

MapPoint SegyGeometry::group_at(std::int64_t shot, std::int64_t receiver) const {
  return moving_ ? receivers_.at(receiver) + shots_.at(shot) : receivers_.at(receiver);
}

MapPoint SegyGeometry::midpoint(std::int64_t shot, std::int64_t receiver) const {
  return 0.5 * (shots_.at(shot) + group_at(shot, receiver));
}

MapPoint SegyGeometry::on_the_map(const MapPoint& place) const {
  if (to_map_.empty()) return place;
  const auto row = [&](std::size_t first) {
    return (to_map_.at(first) * place.x + to_map_.at(first + 1) * place.z) / per_unit() +
           to_map_.at(first + 2);
  };
  return {row(0), row(3)};
}

bool SegyGeometry::is_inside(const MapPoint& place) const {
  constexpr double rounding_per_width = 1e-9;  // as Model::rounding(), within which a receiver is on the edge
  const double rounding = rounding_per_width * std::max(extent_[1] - extent_[0], extent_[3] - extent_[2]);
  return place.x >= extent_[0] - rounding && place.x <= extent_[1] + rounding &&
         place.z >= extent_[2] - rounding && place.z <= extent_[3] + rounding;
}

std::int64_t SegyGeometry::scaled(double length) const {
  return std::llround(length * static_cast<double>(divisor_));
}

/// Whole units if every position and midpoint is whole, else the finest power of ten, down to 1e-4, that 32
/// bits hold.
void SegyGeometry::choose_divisor(const store::ResultFile& result) {
  constexpr double most = INT32_MAX;
  constexpr std::int64_t finest_divisor = 10000;  // that the standard allows
  double largest = 0;
  bool whole = to_map_.empty();
  const auto note = [&](double length) {
    largest = std::max(largest, std::abs(length));
    whole = whole && is_whole(length);
  };
  for (const std::vector<MapPoint>* places : {&shots_, &receivers_}) {
    for (const MapPoint& place : *places) std::ranges::for_each(std::array{place.x, place.z}, note);
  }
  std::ranges::for_each(shot_z_, note);
  std::ranges::for_each(receiver_z_, note);
  // Any other midpoint is the sum of two of these, less a third.
  const auto is_whole_place = [](const MapPoint& place) { return is_whole(place.x) && is_whole(place.z); };
  for (std::int64_t i = 0; i < std::ssize(shots_); ++i) whole = whole && is_whole_place(midpoint(i, 0));
  for (std::int64_t i = 0; i < std::ssize(receivers_); ++i) whole = whole && is_whole_place(midpoint(0, i));
  for (const double edge : extent_) largest = std::max(largest, std::abs(edge));
  largest *= 2;  // a position and an offset may add up
  for (const MapPoint& corner : {MapPoint(largest, largest), MapPoint(largest, -largest)}) {
    for (const MapPoint& at : {on_the_map(corner), on_the_map(-1.0 * corner)})
      largest = std::max({largest, std::abs(at.x), std::abs(at.z)});
  }
  if (largest > most)
    throw InputError(result.path().string() + ": its positions are too large for SEG-Y; export to .rsf");
  while (!whole && divisor_ < finest_divisor && largest * 10 * static_cast<double>(divisor_) <= most)
    divisor_ *= 10;
}

}  // namespace raytrace::exports
