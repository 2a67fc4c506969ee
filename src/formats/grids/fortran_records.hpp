#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "formats/binary_file.hpp"

namespace raytrace::formats {

/// Fortran's unformatted sequential output: each record lies between two markers that hold its length.
/// Past 2 GiB it is split into parts. The marker before a part is negative if another follows, and the one
/// after it if another went before.
struct FortranRecords {
  std::int64_t marker_bytes = 0;
  std::endian order = std::endian::little;
  std::int64_t count = 0;
  std::int64_t length = 0;  ///< of the first, or of each part but the last if it is split
  std::int64_t bytes = 0;   ///< of data in all
  bool equal = true;        ///< whether offset_of holds

  /// Where the data of a record, or of a part of the only one, start.
  std::int64_t offset_of(std::int64_t record) const {
    return record * length + (2 * record + 1) * marker_bytes;
  }
};

/// None unless records, with markers of 4 or 8 bytes in either order, fill the file exactly.
std::optional<FortranRecords> find_fortran_records(const BinaryFile& file);

}  // namespace raytrace::formats
