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
    refuse("shape", request.file, "holds {} values and does not say how they are laid out; add {}", count,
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
    refuse("shape", request.file, "holds {} values, but a shape of {} needs {}; correct `shape`{}", count,
           shape_text(shape), nodes, fitting);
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

void stream_tiles(const Sides& whole, const Sides& grain, const TileVisit& read, const TileSink& sink) {
  // Enough rows to fill cache lines when a tile is transposed, and few enough values to stay in the cache.
  constexpr std::int64_t handy_rows = 32;
  constexpr std::int64_t handy_values = 1 << 15;
  constexpr std::int64_t most_values = 1 << 23;  // 64 MiB, however large the file's chunks are
  const auto side = [&](int axis, std::int64_t wanted) {
    return std::min(whole[axis], (wanted + grain[axis] - 1) / grain[axis] * grain[axis]);
  };
  const std::int64_t columns = side(2, 1 + handy_values / side(1, handy_rows));
  const std::int64_t rows = std::min(
      side(1, std::max(handy_rows, handy_values / (columns * side(0, sink.planes)))), most_values / columns);
  const std::int64_t planes = std::min(side(0, sink.planes), most_values / (rows * columns));
  std::vector<double> values(planes * rows * columns);
  for (std::int64_t plane = 0; plane < whole[0]; plane += planes) {
    for (std::int64_t row = 0; row < whole[1]; row += rows) {
      for (std::int64_t column = 0; column < whole[2]; column += columns) {
        const Tile tile{{plane, row, column},
                        {std::min(planes, whole[0] - plane), std::min(rows, whole[1] - row),
                         std::min(columns, whole[2] - column)}};
        const std::span part(values.data(), tile.size());
        read(tile, part);
        sink.take(tile, part);
      }
    }
  }
}

void for_each_run(const Sides& whole, const Tile& tile, std::span<double> values,
                  const std::function<void(std::int64_t, std::span<double>)>& visit) {
  const std::int64_t rows = tile.count[2] == whole[2] ? tile.count[1] : 1;
  for (std::int64_t i = 0; i < tile.count[0] * tile.count[1]; i += rows) {
    const std::int64_t row =
        (tile.start[0] + i / tile.count[1]) * whole[1] + tile.start[1] + i % tile.count[1];
    visit(row * whole[2] + tile.start[2], values.subspan(i * tile.count[2], rows * tile.count[2]));
  }
}

void stream_list(StoredGrid& grid,
                 const std::function<void(const std::function<void(double)>&)>& for_each_value) {
  grid.stream = [=, whole = as_sides(grid.counts())](const TileSink& sink) {
    std::vector<double> values;
    std::int64_t row = 0;
    for_each_value([&](double value) {
      values.push_back(value);
      if (std::ssize(values) < whole[2]) return;
      if (row == whole[0] * whole[1]) throw KeyError("file", "the file grew while it was read; run again");
      sink.take({{row / whole[1], row % whole[1], 0}, {1, 1, whole[2]}}, values);
      ++row;
      values.clear();
    });
  };
}

void stream_binary_pieces(StoredGrid& grid, const std::shared_ptr<const BinaryFile>& file, Encoding encoding,
                          std::int64_t piece_bytes,
                          const std::function<std::int64_t(std::int64_t)>& piece_offset) {
  grid.description += ", " + encoding.description();
  grid.float64 = encoding.type->name == "float64";
  grid.stream = [=, whole = as_sides(grid.counts())](const TileSink& sink) {
    constexpr std::int64_t least_read = 4096;  // values; enough to outweigh the system call
    std::vector<char> bytes;
    const auto read_run = [&](std::int64_t first, std::span<double> values) {
      bytes.resize(values.size() * encoding.type->bytes);
      std::int64_t at = first * encoding.type->bytes;
      for (std::span<char> rest = bytes; !rest.empty();) {
        const std::int64_t size = std::min<std::int64_t>(std::ssize(rest), piece_bytes - at % piece_bytes);
        file->read(piece_offset(at / piece_bytes) + at % piece_bytes, rest.first(size));
        rest = rest.subspan(size);
        at += size;
      }
      encoding.decode(bytes.data(), values);
    };
    stream_tiles(
        whole, {1, 1, least_read},
        [&](const Tile& tile, std::span<double> values) { for_each_run(whole, tile, values, read_run); },
        sink);
  };
}

void stream_binary_array(StoredGrid& grid, const std::shared_ptr<const BinaryFile>& file, Encoding encoding,
                         std::int64_t offset) {
  check_counts(file->path(), grid.counts());
  const std::int64_t bytes = grid.size() * encoding.type->bytes;
  if (file->size() - offset != bytes) {
    refuse("file", file->path(),
           "has {} bytes of data, but {} {} values take {}; copy it again if it was cut short, or correct "
           "`shape` or `dtype`",
           file->size() - offset, shape_text(grid.counts()), encoding.type->name, bytes);
  }
  stream_binary_pieces(grid, file, encoding, bytes, [=](std::int64_t) { return offset; });
}

}  // namespace raytrace::formats
