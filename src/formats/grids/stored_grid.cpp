#include "formats/grids/stored_grid.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/headings.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {

void StoredAxis::set_unit(std::string_view name) {
  unit = parse_length_unit(name);
  if (!unit && !text::trim(name).empty())
    doubt = fmt::format("the file's axis is in '{}', not m, km or ft", text::excerpt(name));
}

Sides as_sides(const std::vector<std::int64_t>& sides, std::int64_t missing) {
  return {sides.size() == 3 ? sides[0] : missing, sides[sides.size() - 2], sides.back()};
}

std::vector<std::int64_t> StoredGrid::counts() const {
  std::vector<std::int64_t> all(axes.size());
  std::ranges::transform(axes, all.begin(), &StoredAxis::count);
  return all;
}

std::vector<StoredAxis> counted_axes(const std::vector<std::int64_t>& counts) {
  std::vector<StoredAxis> axes(counts.size());
  for (std::size_t i = 0; i < counts.size(); ++i) axes[i].count = counts[i];
  return axes;
}

std::string shape_text(const std::vector<std::int64_t>& counts) { return text::joined(counts, " x "); }

std::string order_by_labels(std::string labels, std::string_view directions) {
  const std::string given = labels;
  for (char& label : labels) {
    if (std::ranges::count(given, label) > 1 || directions.find(label) == std::string_view::npos) label = '?';
  }
  if (std::ranges::count(labels, '?') != 1) return labels;
  const char left = directions[directions.find_first_not_of(labels)];
  std::ranges::replace(labels, '?', left);
  return labels;
}

std::optional<bool> speaks_of_elevation(std::string_view name) {
  const auto has = [&](std::string_view word) { return name.find(word) != std::string_view::npos; };
  const bool up = has("elevation") || has("altitude") || has("height");
  return up == has("depth") ? std::nullopt : std::optional(up);
}

std::optional<bool> holds_elevations(std::string_view name, std::optional<bool> stated) {
  if (stated) return stated;
  const Heading heading = parse_heading(name);
  if (names(heading, Role::z)) return points_up(heading);
  if (const std::optional<bool> upward = speaks_of_elevation(heading.name)) return upward;
  const bool doubtful = is_known(heading) || heading.name == "dem" || heading.name == "twt" ||
                        heading.name.starts_with("bathy");
  return doubtful ? std::nullopt : std::optional(false);
}

std::vector<std::int64_t> requested_shape(const GridRequest& request) {
  std::vector<std::int64_t> counts;
  for (const char direction : request.directions()) {
    const std::optional<std::int64_t> count = request.along(direction).count;
    if (!count) return {};
    counts.push_back(*count);
  }
  return counts;
}

double count_nodes(const std::vector<std::int64_t>& counts) {
  double nodes = 1;
  for (const std::int64_t count : counts) nodes *= static_cast<double>(count);
  return nodes;
}

StoredGrid shape_list(const GridRequest& request, std::int64_t count) {
  const std::vector<std::int64_t> shape = requested_shape(request);
  const std::string directions = request.directions();
  if (shape.empty()) {
    refuse("shape", request.file, "holds {} and does not say how they are laid out; add {}",
           text::counted(count, "value"),
           directions == "xy"    ? "`shape: {x: NX, y: NY}`"
           : directions == "xyz" ? "`shape: {x: NX, y: NY, z: NZ}`"
                                 : "`shape: {x: NX, z: NZ}`, with y if it is a volume");
  }
  check_counts(request.file, shape);
  if (const auto nodes = static_cast<std::int64_t>(count_nodes(shape)); nodes != count) {
    std::string fitting;
    for (std::size_t i = 0; i < shape.size() && fitting.empty(); ++i) {
      std::vector<std::int64_t> other = shape;
      other[i] = count / (nodes / shape[i]);
      if (count % (nodes / shape[i]) == 0) fitting = fmt::format(" ({} would fit)", shape_text(other));
    }
    if (directions == "xz" && count % nodes == 0)
      fitting += fmt::format(", or add `y: {}` to it for a volume", count / nodes);
    refuse("shape", request.file, "holds {}, but a shape of {} needs {}; correct `shape`{}",
           text::counted(count, "value"), shape_text(shape), nodes, fitting);
  }
  StoredGrid grid{.order = directions, .bare = true};
  for (const char direction : request.axes.size() == shape.size() ? request.axes : directions)
    grid.axes.push_back({shape[directions.find(direction)]});
  return grid;
}

std::optional<std::int64_t> requested_samples(const GridRequest& request) {
  return request.along(request.axes.empty() ? request.directions().back() : request.axes.back()).count;
}

void check_counts(const std::filesystem::path& file, const std::vector<std::int64_t>& counts) {
  if (std::ranges::min(counts) < 2) {
    refuse("shape", file, "a shape of {} is no grid; it needs at least 2 nodes along each axis",
           shape_text(counts));
  }
  if (std::ranges::max(counts) > model::Grid::max_nodes_along ||
      count_nodes(counts) > model::Grid::max_nodes) {
    refuse("shape", file, "a shape of {} is past the limit of {} nodes along an axis and {} in all",
           shape_text(counts), model::Grid::max_nodes_along, model::Grid::max_nodes);
  }
}

}  // namespace raytrace::formats
