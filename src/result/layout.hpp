#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "result/attributes.hpp"

/// What a result holds, declared once. Storing, resuming and merging work from this alone.
namespace raytrace::result {

enum class Type { u8, u16, i32, i64, f32, f64 };

constexpr std::size_t size_of(Type type) {
  return type == Type::u8 ? 1 : type == Type::u16 ? 2 : type == Type::i32 || type == Type::f32 ? 4 : 8;
}

/// Calls visit(Value{}) with the C++ type that a Type stands for.
template <class Visit>
void with_type(Type type, Visit visit) {
  switch (type) {
    case Type::u8:
      return visit(std::uint8_t{});
    case Type::u16:
      return visit(std::uint16_t{});
    case Type::i32:
      return visit(std::int32_t{});
    case Type::i64:
      return visit(std::int64_t{});
    case Type::f32:
      return visit(float{});
    case Type::f64:
      return visit(double{});
  }
}

/// How a column is filled, which is also how shards of it merge.
enum class Role {
  constant,  ///< known before tracing, and the same in every shard
  by_shot,   ///< rows appended in the order of the shots
  offsets,   ///< by_shot, and the values are row numbers along the dimension named by `of`
  ends,      ///< offsets of where each run ends, after a leading 0 that the writer supplies
  slices,    ///< rows appended in runs that an offsets or ends column points to
  sum,       ///< int64 totals over all shots
  scaled,    ///< `factor` times the sum named by `of`, worked out at the end
  derived,   ///< worked out at the end from the picks and the arrivals (residuals.hpp)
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
  std::string key;         ///< the column that holds each row's shot, unless constant, slices or a sum
  double factor = 1;       ///< for `scaled`
  std::int64_t width = 0;  ///< for `ends`: the columns of the sparse matrix whose rows these are
  std::vector<std::string> flags;  ///< what the values 0, 1, ... mean
  std::int64_t likely_rows = 0;    ///< if it grows: a guess
  std::int64_t most_rows = 0;      ///< if it grows: about the most there can be; 0 if not known
  /// For a column known before tracing: fills one row (all that lies under an index of the first dimension).
  std::function<void(std::int64_t row, std::span<double> values)> read_row;

  bool grows() const { return dimensions.front().size == Dimension::growing; }
  std::int64_t rows() const { return grows() ? likely_rows : dimensions.front().size; }
  std::int64_t row_values() const;
  std::int64_t row_bytes() const { return row_values() * static_cast<std::int64_t>(size_of(type)); }
};

/// Strings known before tracing.
struct Text {
  std::string path;
  std::string dimension;  ///< empty for a single string
  std::vector<std::string> values;
};

struct Layout {
  std::vector<Column> columns;
  std::vector<Text> texts;
  Attributes attributes;
  /// The oldest version of the program that gives the same values, and so whose saved work can be taken up.
  std::string same_since = "1.0.0";

  /// Null if the result has no such column.
  const Column* find(std::string_view path) const;
  /// The first of the slices that an offsets or ends column points into.
  const Column& slices_of(const Column& offsets) const;
  std::size_t index_of(const Column& column) const {
    return static_cast<std::size_t>(&column - columns.data());
  }
  std::int64_t likely_bytes() const;
  /// Of the columns whose size is known before tracing.
  std::int64_t certain_bytes() const;
};

/// "tables/first" for "tables/first/t"; empty at the root.
std::string group_of(std::string_view path);
/// "t" for "tables/first/t".
std::string leaf_of(std::string_view path);

/// The shots that one process traces: index, index + count, ...
struct Shard {
  std::int64_t index = 0;
  std::int64_t count = 1;

  std::int64_t shots_among(std::int64_t all) const { return (all - index + count - 1) / count; }
  std::int64_t shot(std::int64_t local) const { return index + local * count; }
  bool operator==(const Shard&) const = default;
};

}  // namespace raytrace::result
