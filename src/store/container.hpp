#pragma once

#include <span>
#include <vector>

#include "base/hdf5.hpp"
#include "result/assembler.hpp"
#include "store/checksum.hpp"
#include "store/seal.hpp"
#include "store/staged_file.hpp"

namespace raytrace::store {

/// Every byte of an HDF5 file but its columns' values, which is little. HDF5 rewrites these bytes in place,
/// so a crash can leave them torn; putting a copy back undoes that.
struct Structure {
  struct Piece {
    std::int64_t offset = 0;
    std::string bytes;
  };
  std::int64_t file_size = 0;
  std::vector<Piece> pieces;
};

/// The HDF5 file of a result while it is written. The library keeps the structure and hands out room;
/// values go straight to the file, so they are written once and a failed write cannot upset the library.
class Container {
 public:
  /// Starts a file with room for each column of known size.
  Container(StagedFile& staged, const result::Layout& layout);
  /// Takes up a file as it was when `saved` was captured.
  Container(StagedFile& staged, const result::Layout& layout, const Structure& saved);
  ~Container();

  /// Writes values at a byte offset within a column. Small writes that follow each other are gathered.
  void write(const result::Column& column, std::int64_t offset, std::span<const std::byte> values);

  /// write(), for an assembler.
  result::WriteColumn writer() { return std::bind_front(&Container::write, this); }

  /// Of each column's bytes, as far as they were written in order from its start, or read back.
  std::vector<std::int64_t> checksums() const;
  /// Extends a column's checksum to its first `bytes`, from the file.
  void read_back(const result::Column& column, std::int64_t bytes, const StopRequest& stop);

  /// Passes all values and the structure to the file, without syncing it, and returns the structure.
  Structure capture();

  /// Fixes each column's rows, adds the derived columns and the last attributes, closes the HDF5 file and
  /// seals it. Returns those attributes.
  result::Attributes close(const std::vector<std::int64_t>& rows, const result::Record& record,
                           const StopRequest& stop);

 private:
  /// A column's room: blocks of equal size, of which one of known size has only one.
  struct Room {
    hdf5::Handle dataset;
    std::int64_t block_bytes = 0;
    std::vector<std::int64_t> blocks;  ///< their addresses in the file
    std::int64_t gathered_at = 0;
    std::vector<std::byte> gathered;
    Checksum checksum;

    /// As much of the `most` bytes at an offset in the column as lies in one piece in the file.
    ByteRange piece_at(std::int64_t offset, std::int64_t most) const;
  };

  template <class Action>
  void naming_file(const Action& action);
  void find_rooms();
  void find_blocks(const result::Column& column);
  void set_rows(const result::Column& column, std::int64_t rows);
  void put(const result::Column& column, std::int64_t offset, std::span<const std::byte> values);
  void read(const result::Column& column, std::int64_t offset, std::span<std::byte> values);
  void drain(const result::Column& column);
  std::vector<ByteRange> ranges_around(const std::vector<std::int64_t>& bytes) const;
  Room& room_of(const result::Column& column) { return rooms_.at(layout_.index_of(column)); }

  StagedFile& staged_;
  const result::Layout& layout_;
  hdf5::Handle file_;
  std::vector<Room> rooms_;
  bool failed_ = false;  ///< the library may then have lost part of the structure
};

}  // namespace raytrace::store
