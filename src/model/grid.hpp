#pragma once

#include <cstdint>
#include <variant>
#include <vector>

namespace raytrace::model {

/// Evenly spaced nodes, in the survey's coordinates and units.
struct Axis {
  std::int64_t count = 0;
  double origin = 0;
  double spacing = 1;

  double at(std::int64_t index) const { return origin + static_cast<double>(index) * spacing; }
  double last() const { return at(count - 1); }
  bool operator==(const Axis&) const = default;
};

/// Values at the nodes of a grid or a volume, depth fastest and x slowest. A border of one node all round
/// (indices -1 and count) lets smoothing and spline fitting work in place, so a large grid is only ever held
/// once.
class Grid {
 public:
  static constexpr std::int64_t max_nodes = 4'000'000'000;
  static constexpr std::int64_t max_nodes_along = 1'000'000;
  static constexpr std::int64_t max_small_nodes = 4'000'000;

  /// Zeros. Held as double when the grid is small or its source is float64, else as float.
  /// Throws InputError, before allocating, past the limits or the machine's memory.
  Grid(const Axis& x_axis, const Axis& y_axis, const Axis& z_axis, bool float64_source);
  Grid(const Axis& x_axis, const Axis& z_axis, bool float64_source)
      : Grid(x_axis, {}, z_axis, float64_source) {}

  bool is_volume() const { return y.count > 0; }
  std::int64_t nodes() const { return x.count * (is_volume() ? y.count : 1) * z.count; }
  bool has_nodes_of(const Grid& other) const { return x == other.x && y == other.y && z == other.z; }
  /// Small enough for its memory not to matter.
  bool small() const { return nodes() <= max_small_nodes; }
  /// From one column to the next, and from one x to the next.
  std::int64_t stride() const { return z.count + 2; }
  std::int64_t x_stride() const { return (is_volume() ? y.count + 2 : 1) * stride(); }

  /// A grid that is no volume takes two indices, or an iy of 0.
  std::int64_t index(std::int64_t ix, std::int64_t iz) const { return (ix + 1) * stride() + iz + 1; }
  std::int64_t index(std::int64_t ix, std::int64_t iy, std::int64_t iz) const {
    return (ix + 1) * x_stride() + (is_volume() ? iy + 1 : 0) * stride() + iz + 1;
  }
  double at(std::int64_t ix, std::int64_t iy, std::int64_t iz) const {
    return std::visit([&](const auto& all) -> double { return all[index(ix, iy, iz)]; }, values);
  }
  void set(std::int64_t ix, std::int64_t iy, std::int64_t iz, double value) {
    std::visit([&](auto& all) { all[index(ix, iy, iz)] = value; }, values);
  }
  double at(std::int64_t ix, std::int64_t iz) const {
    return std::visit([&](const auto& all) -> double { return all[index(ix, iz)]; }, values);
  }
  void set(std::int64_t ix, std::int64_t iz, double value) {
    std::visit([&](auto& all) { all[index(ix, iz)] = value; }, values);
  }

  Axis x;
  Axis y;  ///< has no nodes unless the grid is a volume
  Axis z;
  std::variant<std::vector<float>, std::vector<double>> values;
};

}  // namespace raytrace::model
