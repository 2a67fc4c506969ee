#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

namespace raytrace::formats {

/// A caller's array of floats in the machine's byte order, read where it lies.
struct Array {
  const void* data = nullptr;  ///< the value whose indices are all 0
  bool float64 = true;         ///< else float32
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;  ///< in bytes, one an index; any may be negative or 0
  std::shared_ptr<const void> owner;  ///< keeps the data alive, unless the caller sees to that

  /// The value so many bytes from `data`, which need not be aligned.
  double at_byte(std::int64_t offset) const { return float64 ? load<double>(offset) : load<float>(offset); }

 private:
  template <class T>
  T load(std::int64_t offset) const {
    T value;
    std::memcpy(&value, static_cast<const char*>(data) + offset, sizeof value);
    return value;
  }
};

}  // namespace raytrace::formats
