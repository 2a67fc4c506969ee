#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// What a result holds, declared once. Storing, resuming and merging work from this alone.
namespace raytrace::trace {

enum class Type { u8, u16, i32, i64, f32, f64 };

constexpr std::size_t size_of(Type type) {
  return type == Type::u8 ? 1 : type == Type::u16 ? 2 : type == Type::i32 || type == Type::f32 ? 4 : 8;
}

/// How a column is filled, which is also how shards of it merge.
enum class Role {
  constant,  ///< known before tracing, and the same in every shard
  by_shot,   ///< rows appended in the order of the shots
  offsets,   ///< by_shot, and the values are row numbers in the slices named by `of`
  slices,    ///< rows appended in runs that an offsets column points to
  sum,       ///< int64 totals over all shots
  scaled,    ///< `factor` times the sum named by `of`, worked out at the end
};

struct Dimension {
  std::string name;
  std::int64_t size = 0;  ///< `growing` for a first dimension whose size only tracing tells
  static constexpr std::int64_t growing = -1;
};

struct Column {
  std::string path;  ///< "rays/t"
  Type type = Type::f64;
  Role role = Role::by_shot;
  std::vector<Dimension> dimensions;
  std::string units;
  std::string meaning;
  std::string of;
  double factor = 1;
  std::int64_t likely_rows = 0;
  /// For a constant: fills one row (all that lies under an index of the first dimension).
  std::function<void(std::int64_t row, std::span<double> values)> read_row;
};

struct Layout {
  std::vector<Column> columns;

  /// Null if the result has no such column.
  const Column* find(std::string_view path) const;
  std::int64_t likely_bytes() const;
};

/// The shots that one process traces: index, index + count, ...
struct Shard {
  std::int64_t index = 0;
  std::int64_t count = 1;

  std::int64_t shots_among(std::int64_t all) const { return (all - index + count - 1) / count; }
  std::int64_t shot(std::int64_t local) const { return index + local * count; }
};

}  // namespace raytrace::trace
