#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/stop.hpp"

/// A seal vouches for all of a result but its datasets' values, which have checksums of their own. It is
/// checked before HDF5 sees the file, since a damaged structure can crash the library or hang it.
///
/// It lies past the end of the HDF5 content. Readers ignore it there, and a program that changes the file
/// through HDF5 cuts it off, so a user's own additions are not taken for damage.
namespace raytrace::store {

struct ByteRange {
  std::int64_t offset = 0;
  std::int64_t size = 0;
};

/// The bytes to append to a closed HDF5 file, to vouch for those ranges of it.
std::string seal_for(const std::filesystem::path& file, const std::vector<ByteRange>& ranges);

bool is_sealed(const std::filesystem::path& path);

/// What is wrong with a file's length, its seal or what that vouches for. A file need not have a seal.
std::optional<std::string> fault_under_seal(const std::filesystem::path& path, const StopRequest& stop);

}  // namespace raytrace::store
