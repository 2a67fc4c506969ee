#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace raytrace::store {

/// The attribute in which a dataset has the checksum of its values.
inline constexpr const char* checksum_attribute = "xxh3";

/// How much is read at a time to be checked: enough to hide the cost of a call, and it stays in the cache.
inline constexpr std::int64_t checked_at_once = 1 << 20;

/// The 64-bit XXH3 of a run of bytes, however that is cut into pieces.
class Checksum {
 public:
  static constexpr std::size_t digits = 16;

  Checksum();
  Checksum(Checksum&&) noexcept;
  ~Checksum();

  Checksum& add(std::span<const std::byte> bytes);
  Checksum& add(std::span<const char> bytes) { return add(std::as_bytes(bytes)); }

  /// The bytes so far.
  std::int64_t size() const { return size_; }
  std::int64_t value() const;
  /// In hexadecimal, as xxhsum prints it.
  std::string text() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
  std::int64_t size_ = 0;
};

}  // namespace raytrace::store
