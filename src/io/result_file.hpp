#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "base/hdf5.hpp"
#include "io/record.hpp"

namespace raytrace::io {

template <class T>
constexpr trace::Type type_for() {
  static_assert(std::is_same_v<T, std::int64_t> || std::is_floating_point_v<T>);
  return std::is_integral_v<T> ? trace::Type::i64 : sizeof(T) == 4 ? trace::Type::f32 : trace::Type::f64;
}

/// The record of a result without its tally, or nothing if the file is anything else.
std::optional<Record> peek_record(const std::filesystem::path& file);

/// A finished result, open for reading. Every failure is an InputError that names the file.
class ResultFile {
 public:
  explicit ResultFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  const Record& record() const { return record_; }
  /// Columns have their present sizes; texts have no values, which strings() reads.
  const trace::Layout& layout() const { return layout_; }
  const trace::Column& column(std::string_view path) const;

  /// The columns that lie directly in a group.
  std::vector<const trace::Column*> columns_in(std::string_view group) const;

  /// Empty if there is no such text.
  std::vector<std::string> strings(const std::string& path) const;

  /// Reads values from the `first` on, counted across rows, converting them to `type`.
  void read(const trace::Column& column, std::int64_t first, trace::Type type,
            std::span<std::byte> out) const;

  template <class T>
  std::vector<T> read(const trace::Column& column, std::int64_t first, std::int64_t count) const {
    std::vector<T> values(count);
    read(column, first, type_for<T>(), std::as_writable_bytes(std::span(values)));
    return values;
  }

  template <class T>
  std::vector<T> read_all(std::string_view path) const {
    const trace::Column& whole = column(path);
    return read<T>(whole, 0, whole.rows() * whole.row_values());
  }

  [[noreturn]] void fail_as_damaged(const std::string& detail) const;

 private:
  std::filesystem::path path_;
  hdf5::Handle file_;
  trace::Layout layout_;
  Record record_;
};

}  // namespace raytrace::io
