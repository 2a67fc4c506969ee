#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "formats/binary_file.hpp"

namespace raytrace::formats {

/// Fortran's unformatted sequential output: each record lies between two markers that hold its length.
struct FortranRecords {
  std::int64_t marker_bytes = 0;
  std::endian order = std::endian::little;
  std::int64_t count = 0;
  std::int64_t length = 0;  ///< of the first, in bytes
  bool equal = true;        ///< whether all have that length

  /// Where a byte of the data lies in a file of equal records.
  std::int64_t offset_of(std::int64_t byte) const { return byte + (2 * (byte / length) + 1) * marker_bytes; }
};

/// None unless records, with markers of 4 or 8 bytes in either order, fill the file exactly.
std::optional<FortranRecords> find_fortran_records(const BinaryFile& file);

}  // namespace raytrace::formats
