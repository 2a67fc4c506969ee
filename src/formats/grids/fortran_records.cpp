#include "formats/grids/fortran_records.hpp"

#include <array>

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
  for (std::int64_t at = 0; at < file.size(); ++records.count) {
    const std::int64_t room = file.size() - at - 2 * marker_bytes;
    const std::int64_t length = room > 0 ? marker_at(at) : 0;
    if (length <= 0 || length > room || marker_at(at + marker_bytes + length) != length) return std::nullopt;
    if (records.count == 0) records.length = length;
    records.equal = records.equal && length == records.length;
    at += length + 2 * marker_bytes;
  }
  return records.count > 0 ? std::optional(records) : std::nullopt;
}

}  // namespace

std::optional<FortranRecords> find_fortran_records(const BinaryFile& file) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    if (const auto records = walk_records<std::int64_t>(file, order)) return records;
    if (const auto records = walk_records<std::uint32_t>(file, order)) return records;
  }
  return std::nullopt;
}

}  // namespace raytrace::formats
