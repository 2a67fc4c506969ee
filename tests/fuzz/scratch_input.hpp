#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "base/error.hpp"
#include "scratch_folder.hpp"

namespace raytrace {

inline void require(bool promise) {
  if (!promise) std::abort();
}

/// Calls `read` with the input's first byte, which picks options, and a file that holds the rest.
/// A refusal is a right answer; any other exception, like a crash, is a finding.
template <class Read>
int read_as_file(const std::uint8_t* data, std::size_t size, Read read) {
  static const ScratchFolder folder;
  if (size == 0) return 0;
  try {
    read(data[0], folder.write("input", {reinterpret_cast<const char*>(data) + 1, size - 1}));
  } catch (const InputError& refusal) {
    require(!std::string_view(refusal.what()).empty());
  }
  return 0;
}

}  // namespace raytrace
