#pragma once

#include <array>
#include <cstdint>

#include "formats/binary_file.hpp"
#include "formats/grids/samples.hpp"
#include "formats/segy/header_fields.hpp"

/// The traces of SEG-Y and Seismic Unix files.
namespace raytrace::formats {

class TraceHeader {
 public:
  static constexpr std::int64_t size = 240;

  TraceHeader(const BinaryFile& file, std::int64_t offset, std::endian order) : order_(order) {
    file.read(offset, bytes_);
  }

  template <class T>
  T at(HeaderField<T> field) const {
    return load<T>(&bytes_[field.byte - 1], order_);
  }
  std::int64_t samples() const { return at(trace_field::samples); }

 private:
  std::array<char, size> bytes_{};
  std::endian order_;
};

/// Traces of equal length.
struct TraceLayout {
  Encoding encoding;
  std::int64_t samples = 0;
  std::int64_t begin = 0, end = 0;  ///< of the traces in the file
  std::endian header_order = encoding.order;
  std::int64_t header_bytes = TraceHeader::size;

  std::int64_t sample_bytes() const { return samples * encoding.type->bytes; }
  std::int64_t trace_bytes() const { return header_bytes + sample_bytes(); }
  std::int64_t count() const { return (end - begin) / trace_bytes(); }
  std::int64_t samples_offset(std::int64_t trace) const {
    return begin + trace * trace_bytes() + header_bytes;
  }
  TraceHeader header(const BinaryFile& file, std::int64_t trace) const {
    return {file, begin + trace * trace_bytes(), header_order};
  }

  /// Whether whole traces fill the file, and headers stand where they should.
  bool fits(const BinaryFile& file) const;
  /// The median of the middle trace's non-zero magnitudes; 0 if it has none.
  double typical_value(const BinaryFile& file) const;
};

/// What the binary header of a SEG-Y file says, as far as the file's size bears it out.
struct SegyLayout {
  TraceLayout traces;
  int revision = 0;
  double interval = 0;  ///< between samples, as written
  bool feet = false, metres = false;
};

SegyLayout find_segy_layout(const BinaryFile& file, const GridRequest& request);

/// Judged by content alone.
bool looks_like_segy(const BinaryFile& file);
bool looks_like_su(const BinaryFile& file);

}  // namespace raytrace::formats
