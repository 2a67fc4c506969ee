#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace raytrace::input {

/// A 128-bit hash (XXH3) of a run of values.
class Digest {
 public:
  Digest& add(std::span<const std::byte> bytes);
  Digest& add(std::string_view text) { return add(std::as_bytes(std::span(text))); }
  Digest& add(const std::vector<double>& numbers) { return add(std::as_bytes(std::span(numbers))); }
  Digest& add(double number) { return add(std::as_bytes(std::span(&number, 1))); }

  /// 32 hexadecimal digits.
  std::string text() const;

 private:
  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
};

}  // namespace raytrace::input
