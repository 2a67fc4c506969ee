#include "formats/grids/streams.hpp"

#include <algorithm>
#include <vector>

#include "formats/refuse.hpp"

namespace raytrace::formats {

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
