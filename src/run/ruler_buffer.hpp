#pragma once

#include <cmath>
#include <vector>

#include "math/ruler.hpp"
#include "run/buffer.hpp"

namespace raytrace::run {

/// A Ruler for marks that are, or will be, at `placed`.
template <class T>
Ruler<T> ruler_of(std::span<const T> marks, const T* placed) {
  const auto count = static_cast<int>(marks.size());
  const T spacing = count > 1 ? (marks.back() - marks.front()) / static_cast<T>(count - 1) : 0;
  constexpr T short_walk = 2;  // marks, from where even spacing would put one
  bool even = spacing > 0;
  for (int i = 0; even && i < count; ++i)
    even = std::abs(marks[i] - marks[0] - static_cast<T>(i) * spacing) < short_walk * spacing;
  return {placed, count, even ? 1 / spacing : 0};
}

/// Rising marks where kernels can reach them.
template <class T>
struct RulerBuffer {
  RulerBuffer(kernels::Queue& queue, const std::vector<T>& values)
      : marks(queue, values), ruler(ruler_of<T>(values, marks.data())) {}

  Buffer<T> marks;
  Ruler<T> ruler;
};

}  // namespace raytrace::run
