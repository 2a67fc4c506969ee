#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/result_file.hpp"

namespace raytrace::exports {

/// An axis as the headers of grid formats give it.
struct EvenAxis {
  std::int64_t count = 0;
  double origin = 0;
  double spacing = 1;

  /// Whether that node is at the position, but for rounding.
  bool has_node_at(std::int64_t node, double position) const;
};

/// Nothing unless there are values, distinct and evenly spaced.
std::optional<EvenAxis> even_axis(const std::vector<double>& values);

/// The axis /group/name. Throws InputError, saying that `format` needs it, unless it is even.
EvenAxis require_even_axis(const store::ResultFile& result, const std::string& group, const std::string& name,
                           std::string_view format);

}  // namespace raytrace::exports
