#include "result/layout.hpp"

#include <algorithm>
#include <stdexcept>

namespace raytrace::result {
namespace {

std::int64_t bytes_in(const std::vector<Column>& columns, bool with_growing) {
  constexpr double most = 9e18;  // the largest surveys overflow an integer
  double bytes = 0;
  for (const Column& column : columns) {
    if (with_growing || !column.grows())
      bytes += static_cast<double>(column.rows()) * static_cast<double>(column.row_bytes());
  }
  return static_cast<std::int64_t>(std::min(bytes, most));
}

}  // namespace

std::int64_t Column::row_values() const {
  std::int64_t values = 1;
  for (std::size_t axis = 1; axis < dimensions.size(); ++axis) values *= dimensions[axis].size;
  return values;
}

const Column* Layout::find(std::string_view path) const {
  for (const Column& column : columns) {
    if (column.path == path) return &column;
  }
  return nullptr;
}

const Column& Layout::slices_of(const Column& offsets) const {
  for (const Column& column : columns) {
    if (column.role == Role::slices && column.dimensions.front().name == offsets.of) return column;
  }
  throw std::runtime_error("/" + offsets.path + " points into a dataset that is missing");
}

std::int64_t Layout::likely_bytes() const { return bytes_in(columns, true); }

std::int64_t Layout::certain_bytes() const { return bytes_in(columns, false); }

std::string group_of(std::string_view path) {
  const auto slash = path.rfind('/');
  return std::string(path.substr(0, slash == std::string_view::npos ? 0 : slash));
}

std::string leaf_of(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

}  // namespace raytrace::result
