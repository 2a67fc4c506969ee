#pragma once

#include <cstring>

#include "kernels/device/atomic.hpp"
#include "math/ruler.hpp"
#include "math/vec.hpp"

namespace raytrace::kernels {

enum class TableField : std::uint8_t { t, angle, spreading, kmah, amplitude, azimuth };

/// One axis of a table. Tubes are tested against probes, which lie just off the nodes: into the model on
/// an edge, into the layer below on an interface, and never on a ray, so that no node is in two tubes.
struct TableAxis {
  Ruler<double> probes;
  const double* nodes;
};

/// Consecutive tables, or some columns of one. Each field is laid out as (shot, phase, x, y, z).
struct TableSet {
  struct Table {
    Word* entries;
    TableField field;
    bool strongest;
  };
  static constexpr int most_tables = 12;  ///< each field of the first arrival and of the strongest

  Vec<TableAxis, 2> axes;
  int phases;
  int first_phase;  ///< of the first shot: the set starts with that table
  unsigned* counts;
  Table tables[most_tables];
  int table_count;
  TableAxis y = {};  ///< in 3-D, between the other two
  bool anisotropic = false;

  /// The place in the set of a shot's table for a phase.
  RT_INLINE std::int64_t table_of(int shot, int phase) const {
    return shot * std::int64_t{phases} + phase - first_phase;
  }
};

/// Whether an arrival is too late for a table. One at max_time itself is not, however float32 rounds it.
RT_INLINE bool is_too_late(float time, double max_time) {
  constexpr double rounding = 1e-6;
  return time > max_time * (1 + rounding);
}

/// A table entry while arrivals compete for it: its rank above its value, so that the least word wins and
/// brings its value along. Ranks are not negative, and such floats order as their bits do.
struct TableEntry {
  static constexpr Word empty = ~Word{0};

  RT_INLINE static Word pack(float rank, float value) {
    assert(!(rank < 0));
    return Word{bits_of(rank)} << 32U | bits_of(value);
  }

  /// For the strongest arrival. It ranks by the reciprocal of its amplitude, less what all arrivals at a node
  /// share; `ray_speed` is 0 in an isotropic model, where they share that too. If any amplitude at a node is
  /// unknown, so is the strongest.
  RT_INLINE static Word by_strength(double spreading, double coefficient, double ray_speed, double value) {
    const double strength = coefficient / (ray_speed == 0 ? 1 : sqrt(ray_speed));
    if (std::isnan(strength)) return pack(0, not_a_number<float>);
    return pack(static_cast<float>(min(spreading / strength, double{huge<double>})),
                static_cast<float>(value));
  }

  RT_INLINE static float value(Word entry) {
    const auto bits = static_cast<std::uint32_t>(entry);
    float number = 0;
    memcpy(&number, &bits, sizeof number);
    return entry == empty ? not_a_number<float> : number;
  }

 private:
  RT_INLINE static std::uint32_t bits_of(float number) {
    std::uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
  }
};

/// Strips the ranks off one table, or narrows the counts, so that only what is stored crosses the bus.
struct FinishTable {
  const Word* entries;
  float* values;
  const unsigned* counts;
  std::uint16_t* narrow_counts;

  RT_INLINE void operator()(int index) const {
    if (entries != nullptr) values[index] = TableEntry::value(entries[index]);
    if (counts != nullptr)
      narrow_counts[index] = static_cast<std::uint16_t>(min(counts[index], unsigned{UINT16_MAX}));
  }
};

}  // namespace raytrace::kernels
