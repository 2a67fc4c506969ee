#include "formats/grids/stored_grid.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {

void StoredAxis::set_unit(std::string_view name) {
  unit = parse_length_unit(name);
  if (!unit && !text::trim(name).empty())
    doubt = fmt::format("the file's axis is in '{}', not m, km or ft", text::excerpt(name));
}

StoredGrid shape_list(const GridRequest& request, std::int64_t count) {
  if (!request.count_x || !request.count_z) {
    refuse("shape", request.file, "holds {} values and does not say how they are laid out; add {}", count,
           "`shape: {x: NX, z: NZ}`");
  }
  const std::int64_t nx = *request.count_x;
  const std::int64_t nz = *request.count_z;
  check_counts(request.file, nx, nz);
  if (nx * nz != count) {
    const std::string fitting = count % nz == 0   ? fmt::format(" ({} x {} would fit)", count / nz, nz)
                                : count % nx == 0 ? fmt::format(" ({} x {} would fit)", nx, count / nx)
                                                  : "";
    refuse("shape", request.file, "holds {} values, but a shape of {} x {} needs {}; correct `shape`{}",
           count, nx, nz, nx * nz, fitting);
  }
  return {
      .slow = {*requested_count(request, false)}, .fast = {*requested_count(request, true)}, .bare = true};
}

std::optional<std::int64_t> requested_count(const GridRequest& request, bool fast) {
  return fast == request.depth_fastest.value_or(true) ? request.count_z : request.count_x;
}

void check_counts(const std::filesystem::path& file, std::int64_t first, std::int64_t second) {
  if (std::min(first, second) < 2) {
    refuse("shape", file, "a shape of {} x {} is no grid; it needs at least 2 nodes along x and z", first,
           second);
  }
  if (std::max(first, second) > model::Grid::max_nodes_along || first * second > model::Grid::max_nodes) {
    refuse("shape", file, "a shape of {} x {} is past the limit of {} nodes along an axis and {} in all",
           first, second, model::Grid::max_nodes_along, model::Grid::max_nodes);
  }
}

void stream_tiles(const Tile& whole, const Tile& grain, const TileSink& read, const TileSink& sink) {
  // Enough rows to fill cache lines when a tile is transposed, and few enough values to stay in the cache.
  constexpr std::int64_t handy_rows = 32;
  constexpr std::int64_t handy_values = 1 << 15;
  constexpr std::int64_t most_values = 1 << 23;  // 64 MiB, however large the file's chunks are
  const auto round_up = [](std::int64_t count, std::int64_t unit) {
    return (count + unit - 1) / unit * unit;
  };
  std::int64_t rows = std::min(whole.rows, round_up(handy_rows, grain.rows));
  const std::int64_t columns = std::min(whole.columns, round_up(1 + handy_values / rows, grain.columns));
  rows = std::min(rows, most_values / columns);
  std::vector<double> values(rows * columns);
  for (std::int64_t row = 0; row < whole.rows; row += rows) {
    for (std::int64_t column = 0; column < whole.columns; column += columns) {
      const Tile tile{row, column, std::min(rows, whole.rows - row),
                      std::min(columns, whole.columns - column)};
      const std::span part(values.data(), tile.rows * tile.columns);
      read(tile, part);
      sink(tile, part);
    }
  }
}

void stream_list(StoredGrid& grid,
                 const std::function<void(const std::function<void(double)>&)>& for_each_value) {
  grid.stream = [=, rows = grid.slow.count, columns = grid.fast.count](const TileSink& sink) {
    std::vector<double> values;
    std::int64_t row = 0;
    for_each_value([&](double value) {
      values.push_back(value);
      if (std::ssize(values) < columns) return;
      if (row == rows) throw KeyError("file", "the file grew while it was read; run again");
      sink({row++, 0, 1, columns}, values);
      values.clear();
    });
  };
}

void stream_binary_rows(StoredGrid& grid, const std::shared_ptr<const BinaryFile>& file, Encoding encoding,
                        const std::function<std::int64_t(std::int64_t)>& row_offset) {
  grid.description += ", " + encoding.description();
  grid.float64 = encoding.type->name == "float64";
  const Tile whole{.rows = grid.slow.count, .columns = grid.fast.count};
  grid.stream = [=](const TileSink& sink) {
    constexpr std::int64_t least_read = 4096;  // values; enough to outweigh the system call
    std::vector<char> bytes;
    const auto read = [&](const Tile& tile, std::span<double> values) {
      const std::int64_t row_bytes = tile.columns * encoding.type->bytes;
      for (std::int64_t i = 0, run = 1; i < tile.rows; i += run) {
        const std::int64_t offset = row_offset(tile.row + i);
        run = 1;  // rows that follow each other in the file are read at once
        while (i + run < tile.rows && row_offset(tile.row + i + run) == offset + run * row_bytes) ++run;
        bytes.resize(run * row_bytes);
        file->read(offset + tile.column * encoding.type->bytes, bytes);
        encoding.decode(bytes.data(), values.subspan(i * tile.columns, run * tile.columns));
      }
    };
    stream_tiles(whole, {.rows = 1, .columns = least_read}, read, sink);
  };
}

void stream_binary_array(StoredGrid& grid, const std::shared_ptr<const BinaryFile>& file, Encoding encoding,
                         std::int64_t offset) {
  check_counts(file->path(), grid.slow.count, grid.fast.count);
  const std::int64_t row_bytes = grid.fast.count * encoding.type->bytes;
  if (file->size() - offset != grid.slow.count * row_bytes) {
    refuse(
        "file", file->path(),
        "has {} bytes of data, but {} x {} {} values take {}; copy it again if it was cut short, or correct "
        "`shape` or `dtype`",
        file->size() - offset, grid.slow.count, grid.fast.count, encoding.type->name,
        grid.slow.count * row_bytes);
  }
  stream_binary_rows(grid, file, encoding, [=](std::int64_t row) { return offset + row * row_bytes; });
}

}  // namespace raytrace::formats
