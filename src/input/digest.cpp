#include "input/digest.hpp"

#include <fmt/core.h>

#include <array>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace raytrace::input {

// Each value is hashed by itself and chained, so that "ab", "c" differs from "a", "bc".
Digest& Digest::add(std::span<const std::byte> bytes) {
  const XXH128_hash_t part = XXH3_128bits(bytes.data(), bytes.size());
  const std::array<std::uint64_t, 4> both = {low_, high_, part.low64, part.high64};
  const XXH128_hash_t chained = XXH3_128bits(both.data(), sizeof both);
  low_ = chained.low64;
  high_ = chained.high64;
  return *this;
}

std::string Digest::text() const { return fmt::format("{:016x}{:016x}", high_, low_); }

}  // namespace raytrace::input
