#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/grids/grid_file.hpp"

/// Numbers as binary files store them.
namespace raytrace::formats {

template <class T>
T load(const char* bytes, std::endian order) {
  std::array<char, sizeof(T)> copy;
  std::copy_n(bytes, sizeof(T), copy.begin());
  if (order != std::endian::native) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<T>(copy);
}

struct SampleType {
  std::string_view name;  ///< as `dtype` spells it
  std::int64_t bytes = 0;
  void (*decode)(const char* bytes, std::endian order, std::span<double> values) = nullptr;
};

/// Null if there is none of that name.
const SampleType* find_sample_type(std::string_view name);

struct Encoding {
  const SampleType* type = nullptr;
  std::endian order = std::endian::little;

  void decode(const char* bytes, std::span<double> values) const { type->decode(bytes, order, values); }
  std::string description() const;
};

/// The survey's `endian`, if it gives one.
std::optional<std::endian> requested_order(const GridRequest& request);

/// What the file says, overridden by the survey's `dtype` and `endian`. `stated_type` may be unknown to us.
Encoding choose_encoding(const GridRequest& request, std::string_view stated_type, std::endian stated_order);

/// The decimal number that was most likely meant: 0.01 for 0.01f, which is 0.00999999978.
double as_written(float value);

}  // namespace raytrace::formats
