#include "store/checksum.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace raytrace::store {

struct Checksum::State {
  XXH3_state_t hash;
};

Checksum::Checksum() : state_(std::make_unique<State>()) { XXH3_64bits_reset(&state_->hash); }

Checksum::Checksum(Checksum&&) noexcept = default;

Checksum::~Checksum() = default;

Checksum& Checksum::add(std::span<const std::byte> bytes) {
  XXH3_64bits_update(&state_->hash, bytes.data(), bytes.size());
  size_ += std::ssize(bytes);
  return *this;
}

std::int64_t Checksum::value() const { return static_cast<std::int64_t>(XXH3_64bits_digest(&state_->hash)); }

std::string Checksum::text() const {
  return fmt::format("{:0{}x}", static_cast<std::uint64_t>(value()), digits);
}

}  // namespace raytrace::store
