#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

namespace raytrace::exports {

/// For a length or a time in the header's units: far below what it can hold, and far above a double's
/// rounding.
inline bool is_whole(double number) {
  constexpr double rounding = 1e-6;
  return std::abs(number - std::round(number)) < rounding;
}

/// Big-endian fields, placed by the standard's byte numbers.
class SegyHeader {
 public:
  SegyHeader(int first_byte, std::size_t size) : first_(first_byte), bytes_(size, '\0') {}

  SegyHeader& set(int first_byte, int last_byte, std::int64_t value) {
    for (int byte = last_byte; byte >= first_byte; --byte, value >>= 8)
      bytes_[byte - first_] = static_cast<char>(value);
    return *this;
  }
  std::string_view bytes() const { return bytes_; }

 private:
  int first_;
  std::string bytes_;
};

}  // namespace raytrace::exports
