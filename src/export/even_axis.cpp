#include "export/even_axis.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/error.hpp"

namespace raytrace::exports {

bool has_node_at(const model::Axis& axis, std::int64_t node, double position) {
  constexpr double step_rounding = 1e-6;  // as a survey's sequences allow
  return std::abs(position - axis.at(node)) < step_rounding * std::abs(axis.spacing);
}

std::optional<model::Axis> even_axis(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  model::Axis axis = {.count = std::ssize(values), .origin = values.front()};
  if (axis.count > 1) axis.spacing = (values.back() - values.front()) / static_cast<double>(axis.count - 1);
  for (std::int64_t i = 0; i < axis.count; ++i) {
    if (!has_node_at(axis, i, values[i])) return std::nullopt;
  }
  return axis;
}

model::Axis require_even_axis(const store::ResultFile& result, const std::string& group,
                              const std::string& name, std::string_view format) {
  if (const auto axis = even_axis(result.read_all<double>(group + "/" + name))) return *axis;
  throw InputError(fmt::format(
      "{0}: /{1}/{2} is not evenly spaced, which {3} needs; {4}give output.{1}.{2} a step",
      result.path().string(), group, name, format, group == "illumination" ? "" : "export to .csv, or "));
}

}  // namespace raytrace::exports
