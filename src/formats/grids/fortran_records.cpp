#include "formats/grids/fortran_records.hpp"

#include <array>
#include <cstdlib>

#include "formats/grids/samples.hpp"

namespace raytrace::formats {
namespace {

template <class Marker>
std::optional<FortranRecords> walk_records(const BinaryFile& file, std::endian order) {
  constexpr std::int64_t marker_bytes = sizeof(Marker);
  const auto marker_at = [&](std::int64_t offset) -> std::int64_t {
    std::array<char, marker_bytes> bytes{};
    file.read(offset, bytes);
    return load<Marker>(bytes.data(), order);
  };
  FortranRecords records{marker_bytes, order};
  bool continued = false;
  bool split = false;
  for (std::int64_t at = 0; at < file.size();) {
    const std::int64_t room = file.size() - at - 2 * marker_bytes;
    const std::int64_t marker = room > 0 ? marker_at(at) : 0;
    if (marker == 0 || marker > room || marker < -room) return std::nullopt;
    const std::int64_t length = std::abs(marker);
    if (marker_at(at + marker_bytes + length) != (continued ? -length : length)) return std::nullopt;
    if (at == 0) records.length = length;
    records.equal &= length == records.length || (continued && marker > 0 && length < records.length);
    continued = marker < 0;
    split |= continued;
    records.count += continued ? 0 : 1;
    records.bytes += length;
    at += length + 2 * marker_bytes;
  }
  records.equal &= !split || records.count == 1;
  return records.count > 0 && !continued ? std::optional(records) : std::nullopt;
}

}  // namespace

std::optional<FortranRecords> find_fortran_records(const BinaryFile& file) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    if (const auto records = walk_records<std::int64_t>(file, order)) return records;
    if (const auto records = walk_records<std::uint32_t>(file, order)) return records;
    if (const auto records = walk_records<std::int32_t>(file, order)) return records;
  }
  return std::nullopt;
}

}  // namespace raytrace::formats
