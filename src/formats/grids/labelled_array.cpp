#include "formats/grids/labelled_array.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/headings.hpp"

namespace raytrace::formats {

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
  const bool geographic = heading.name.starts_with("lon") || heading.name.starts_with("lat");
  const bool marked_vertical = dimension.attributes.word("axis") == "z" || !positive.empty();
  return {.vertical = marked_vertical || names(heading, Role::z),
          .upward = positive.empty() ? points_up(heading) : positive.starts_with("up"),
          .units = !units.empty() ? units
                   : geographic   ? "degrees"
                                  : heading.unit};
}

bool is_section(const std::vector<std::int64_t>& counts) {
  return std::ssize(counts) - std::count(counts.begin(), counts.end(), 1) == 2;
}

std::string choose_dataset(const GridRequest& request, const std::vector<std::string>& sections) {
  if (request.dataset) return *request.dataset;
  if (sections.size() != 1) refuse_dataset(request, sections);
  return sections.front();
}

void refuse_dataset(const GridRequest& request, const std::vector<std::string>& sections) {
  const std::string fault =
      request.dataset ? fmt::format("has no 2-D array of numbers named '{}'", text::excerpt(*request.dataset))
                      : fmt::format("has {} 2-D array of numbers", sections.empty() ? "no" : "more than one");
  if (sections.empty()) refuse("dataset", request.file, "{}; save a 2-D section of the model", fault);
  refuse("dataset", request.file, "{}; set `dataset` to {}", fault,
         text::excerpt(text::one_of({sections.begin(), sections.end()}), list_excerpt));
}

StoredGrid to_stored_grid(const LabelledArray& array, std::string_view format, const BinaryFile& file) {
  const auto long_side = [](std::int64_t count) { return count != 1; };
  const std::size_t slow =
      std::find_if(array.counts.begin(), array.counts.end(), long_side) - array.counts.begin();
  const std::size_t fast =
      array.counts.rend() - std::find_if(array.counts.rbegin(), array.counts.rend(), long_side) - 1;
  check_counts(file.path(), array.counts[slow], array.counts[fast]);
  const NumberType& type = array.attributes.type;
  for (const std::vector<std::int64_t>* sides : {&array.counts, &array.chunk})
    check_file_could_hold(file, array.name, *sides, type.bytes, !array.chunk.empty());
  const Packing packing(array.attributes, array.default_fill);

  const Dimension rows = array.dimension(slow);
  const Dimension columns = array.dimension(fast);
  StoredGrid grid{.description = fmt::format("{}, dataset '{}'{}", format, text::excerpt(array.name),
                                             packing.description()),
                  .slow = labelled_axis(rows, array.counts[slow]),
                  .fast = labelled_axis(columns, array.counts[fast]),
                  .float64 = type.floating() && type.bytes == sizeof(double),
                  .units = array.attributes.text("units")};
  if (const bool depth_fastest = label_of(columns).vertical; depth_fastest != label_of(rows).vertical)
    grid.depth_fastest = depth_fastest;

  const Tile whole{.rows = grid.slow.count, .columns = grid.fast.count};
  const Tile grain = array.chunk.empty() ? Tile{.rows = 1, .columns = whole.columns}
                                         : Tile{.rows = array.chunk[slow], .columns = array.chunk[fast]};
  const auto read = [=](const Tile& tile, std::span<double> values) {
    std::vector<std::int64_t> start(array.counts.size(), 0);
    std::vector<std::int64_t> counts(array.counts.size(), 1);
    std::tie(start[slow], start[fast], counts[slow], counts[fast]) =
        std::tie(tile.row, tile.column, tile.rows, tile.columns);
    array.read(start, counts, values);
    packing.unpack(values);
  };
  grid.stream = [=](const TileSink& sink) { stream_tiles(whole, grain, read, sink); };
  return grid;
}

}  // namespace raytrace::formats
