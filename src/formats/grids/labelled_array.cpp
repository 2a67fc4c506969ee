#include "formats/grids/labelled_array.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "formats/grids/streams.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/headings.hpp"

namespace raytrace::formats {

std::vector<std::size_t> long_indices(const std::vector<std::int64_t>& counts) {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] != 1) indices.push_back(i);
  }
  return indices;
}

void check_file_could_hold(const BinaryFile& file, const std::string& name,
                           const std::vector<std::int64_t>& sides, std::int64_t sample_bytes,
                           bool compressed) {
  constexpr double best_compression = 1100;  // deflate reaches 1032
  auto bytes = static_cast<double>(sample_bytes);
  for (const std::int64_t side : sides) bytes *= static_cast<double>(side);
  if (bytes <= static_cast<double>(file.size()) * (compressed ? best_compression : 1)) return;
  refuse("file", file.path(),
         "'{}' claims {:.0f} bytes, more than the file's {} could hold; it was cut short or never filled, "
         "so write it again, with gzip compression or none",
         text::excerpt(name), bytes, file.size());
}

StoredAxis labelled_axis(const Dimension& dimension, std::int64_t count) {
  StoredAxis axis{.count = count, .coordinates = dimension.coordinates};
  if (dimension.attributes.type.float32()) {
    for (double& coordinate : axis.coordinates) {
      coordinate = as_written(static_cast<float>(coordinate));
      axis.resolution =
          std::max(axis.resolution, 2 * std::numeric_limits<float>::epsilon() * std::abs(coordinate));
    }
  }
  Packing(dimension.attributes).without_valid_range().unpack(axis.coordinates);
  const AxisLabel label = label_of(dimension);
  axis.set_unit(label.units);
  axis.upward = label.upward;
  return axis;
}

AxisLabel label_of(const Dimension& dimension) {
  const Heading heading = parse_heading(dimension.name);
  const std::string units(text::trim(dimension.attributes.text("units")));
  const std::string positive = dimension.attributes.word("positive");
  const std::string axis = dimension.attributes.word("axis");
  // As in SEG-Y, x runs toward greater crossline numbers.
  const bool crossline = heading.name == "crossline" || heading.name == "xline";
  const bool in_line = heading.name == "inline" || heading.name == "iline";
  char direction = '?';
  if (names(heading, Role::x) || heading.name.starts_with("lon") || crossline) direction = 'x';
  if (names(heading, Role::y) || heading.name.starts_with("lat") || in_line) direction = 'y';
  if (axis == "x" || axis == "y") direction = axis[0];
  if (axis == "z" || !positive.empty() || names(heading, Role::z)) direction = 'z';
  return {.direction = direction,
          .upward = positive.empty() ? points_up(heading) : positive.starts_with("up"),
          .units = !units.empty()           ? units
                   : is_geographic(heading) ? "degrees"
                                            : heading.unit,
          .numbers_lines = (crossline || in_line) && units.empty() && heading.unit.empty()};
}

std::string labelled_order(const std::vector<AxisLabel>& labels, std::string_view directions) {
  std::string given;
  for (const AxisLabel& label : labels)
    given += directions == "xz" && label.direction != 'z' ? '?' : label.direction;
  // A section is no surface, however few its other labels.
  if (directions == "xy" && given.find('z') != std::string::npos) return {};
  const std::string order = order_by_labels(given, directions);
  return order.find('?') == std::string::npos ? order : "";
}

std::optional<bool> stated_upward(const Attributes& attributes) {
  if (const std::string positive = attributes.word("positive"); !positive.empty())
    return positive.starts_with("up");
  for (const char* key : {"standard_name", "long_name"}) {
    if (const std::optional<bool> upward = speaks_of_elevation(attributes.word(key))) return upward;
  }
  return std::nullopt;
}

std::size_t rank_of(const std::vector<std::int64_t>& counts) {
  return counts.size() - std::ranges::count(counts, 1);
}

StoredGrid to_stored_grid(const LabelledArray& array, std::string_view format, const BinaryFile& file,
                          const GridRequest& request) {
  const std::vector<std::size_t> indices = long_indices(array.counts);
  const auto kept = [&](const std::vector<std::int64_t>& sides) {
    std::vector<std::int64_t> some(indices.size());
    std::ranges::transform(indices, some.begin(), [&](std::size_t index) { return sides[index]; });
    return some;
  };
  check_counts(file.path(), kept(array.counts));
  const NumberType& type = array.attributes.type;
  for (const std::vector<std::int64_t>* sides : {&array.counts, &array.chunk})
    check_file_could_hold(file, array.name, *sides, type.bytes, !array.chunk.empty());
  const Packing packing(array.attributes, array.default_fill);

  StoredGrid grid{.description = fmt::format("{}, dataset '{}'{}", format, text::excerpt(array.name),
                                             packing.description()),
                  .float64 = type.floating() && type.bytes == sizeof(double),
                  .units = array.attributes.text("units"),
                  .name = std::filesystem::path(array.name).filename(),
                  .upward = stated_upward(array.attributes)};
  const std::string directions = request.directions(indices.size());
  std::vector<AxisLabel> labels;
  for (const std::size_t index : indices) {
    const Dimension dimension = array.dimension(index);
    StoredAxis& axis = grid.axes.emplace_back(labelled_axis(dimension, array.counts[index]));
    if (labels.emplace_back(label_of(dimension)).numbers_lines && directions != "xz")
      axis.doubt = "the file's coordinates are line numbers";
  }
  grid.order = labelled_order(labels, directions);

  const Sides whole = as_sides(grid.counts());
  const Sides grain = array.chunk.empty() ? Sides{1, 1, whole[2]} : as_sides(kept(array.chunk));
  const auto read = [=](const Tile& tile, std::span<double> values) {
    std::vector<std::int64_t> start(array.counts.size(), 0);
    std::vector<std::int64_t> counts(array.counts.size(), 1);
    for (std::size_t side = 3 - indices.size(); const std::size_t index : indices) {
      start[index] = tile.start[side];
      counts[index] = tile.count[side++];
    }
    array.read(start, counts, values);
    packing.unpack(values);
  };
  grid.stream = [=](const TileSink& sink) { stream_tiles(whole, grain, read, sink); };
  return grid;
}

}  // namespace raytrace::formats
