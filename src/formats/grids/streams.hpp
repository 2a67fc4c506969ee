#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "formats/grids/stored_grid.hpp"

/// Passing a stored array's values on, a tile at a time.
namespace raytrace::formats {

/// Reads tiles of a handy size whose sides are multiples of `grain`.
void stream_tiles(const Sides& whole, const Sides& grain, const TileVisit& read, const TileSink& sink);

/// Calls `visit` for each run of a tile's values that follow each other in the whole array, with the number
/// of the first.
void for_each_run(const Sides& whole, const Tile& tile, std::span<double> values,
                  const std::function<void(std::int64_t, std::span<double>)>& visit);

/// Makes the grid stream the values that `for_each_value` passes, one by one, to its argument.
void stream_list(StoredGrid& grid,
                 const std::function<void(const std::function<void(double)>&)>& for_each_value);

/// Makes the grid stream binary values that the file holds in pieces, such as traces or records, of
/// `piece_bytes` each. `piece_offset` says where each starts.
void stream_binary_pieces(StoredGrid& grid, const std::shared_ptr<const BinaryFile>& file, Encoding encoding,
                          std::int64_t piece_bytes,
                          const std::function<std::int64_t(std::int64_t)>& piece_offset);

/// The same for values that follow each other from `offset` to the file's end.
void stream_binary_array(StoredGrid& grid, const std::shared_ptr<const BinaryFile>& file, Encoding encoding,
                         std::int64_t offset);

}  // namespace raytrace::formats
