#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/tables/point_table.hpp"

/// The SEG's Shell Processing Support format for 3-D geometry, revisions 0 and 2.1. The readers log what they
/// found, and throw KeyError.
namespace raytrace::formats {

struct SpsStation {
  std::string line;  ///< a number is in its shortest spelling
  double point = 0;
  int index = 1;  ///< counts the times that the point was moved or used again

  /// LINE:POINT, and /INDEX after it unless that is 1.
  std::string name() const;
  static std::optional<SpsStation> named(std::string_view name);
};

/// A shot, and the receivers along one line that recorded it.
struct SpsRelation {
  SpsStation shot, first_receiver;
  double last_point = 0;
  std::int64_t channels = 0;  ///< 0 if the record does not say
  std::int64_t line = 0;      ///< in the file, from 1
};

/// By the file's content.
bool is_sps(const std::filesystem::path& file);

/// The S or R records, named as SpsStation does. z is the point's depth less the surface's elevation.
PointTable read_sps_points(const PointRequest& request);

/// The X records; at least one.
std::vector<SpsRelation> read_sps_relations(const std::filesystem::path& file, const Log& log = {});

}  // namespace raytrace::formats
