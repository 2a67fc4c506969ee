#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "base/units.hpp"
#include "formats/key_error.hpp"

namespace raytrace::formats {

enum class PointKind { shots, receivers, top };

struct PointRequest {
  std::filesystem::path file;
  PointKind kind = PointKind::shots;  ///< only receivers may give offsets
  LengthUnit survey_units = LengthUnit::m;
  std::vector<std::string> columns;  ///< the survey's `columns`, which override a header; or empty
  bool needs_z = true;               ///< false when the survey gives z itself; the file's is then ignored
  Log log;
  double top_edge = 0;  ///< the model's least z, by which a top's nulls are known
  bool is_3d = false;   ///< points need a y, which may then vary
  bool on_map = false;  ///< x and y are a map's coordinates, and are kept as they are written
};

/// At least one point, in the file's order and the survey's units. Every number is finite, but
/// for the null depths of a top, which are NaN.
struct PointTable {
  std::vector<double> x;
  std::vector<double> z;            ///< downward, elevations having been negated; empty unless `needs_z`
  std::vector<std::string> names;   ///< UTF-8; empty, or one a point
  std::vector<std::int64_t> lines;  ///< of each point in the file, from 1
  bool offsets = false;             ///< x holds offsets from the shot, and so does y
  std::vector<double> y = {};       ///< empty in 2-D
};

/// Reads shots, receivers or an interface from a text table and logs what it found. Throws KeyError.
PointTable read_points(const PointRequest& request);

/// One row of a pairs table. The cells are as written: an index from 0 or a name, for the survey to look up.
struct PairRow {
  std::string shot;
  std::string receiver;
  std::int64_t line = 0;
};

/// Reads a text table with `shot` and `receiver` columns. Throws KeyError.
std::vector<PairRow> read_pairs(const std::filesystem::path& file,
                                const std::vector<std::string>& columns = {}, const Log& log = {});

}  // namespace raytrace::formats
