#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/grid.hpp"
#include "store/result_file.hpp"

namespace raytrace::exports {

/// Whether that node is at the position, but for rounding.
bool has_node_at(const model::Axis& axis, std::int64_t node, double position);

/// Nothing unless there are values, distinct and evenly spaced.
std::optional<model::Axis> even_axis(const std::vector<double>& values);

/// The axis /group/name. Throws InputError, saying that `format` needs it, unless it is even.
model::Axis require_even_axis(const store::ResultFile& result, const std::string& group,
                              const std::string& name, std::string_view format);

}  // namespace raytrace::exports
