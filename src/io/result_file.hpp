#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "base/hdf5.hpp"
#include "io/record.hpp"

namespace raytrace::io {

/// The record of a result, or nothing if the file is anything else.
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

  /// Empty if there is no such text.
  std::vector<std::string> strings(const std::string& path) const;

  /// Reads values from the `first` on, counted across rows, converting them to `type`.
  void read(const trace::Column& column, std::int64_t first, trace::Type type,
            std::span<std::byte> out) const;

  template <class T>
  std::vector<T> read(const trace::Column& column, std::int64_t first, std::int64_t count) const {
    static_assert(std::is_same_v<T, std::int64_t> || std::is_floating_point_v<T>);
    std::vector<T> values(count);
    const auto type = std::is_integral_v<T> ? trace::Type::i64
                      : sizeof(T) == 4      ? trace::Type::f32
                                            : trace::Type::f64;
    read(column, first, type, std::as_writable_bytes(std::span(values)));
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

/// Hands out a column's values in order, from a buffer of bounded size.
template <class T>
class ColumnReader {
 public:
  ColumnReader(const ResultFile& file, const trace::Column& column) : file_(&file), column_(&column) {}
  ColumnReader(const ResultFile& file, std::string_view path) : ColumnReader(file, file.column(path)) {}

  T next() {
    if (used_ == buffer_.size()) refill();
    return buffer_[used_++];
  }

 private:
  void refill() {
    constexpr std::int64_t buffer_values = 1 << 16;
    const std::int64_t left = column_->rows() * column_->row_values() - fetched_;
    if (left == 0) file_->fail_as_damaged("/" + column_->path + " is too short");
    buffer_ = file_->read<T>(*column_, fetched_, std::min(left, buffer_values));
    fetched_ += std::ssize(buffer_);
    used_ = 0;
  }

  const ResultFile* file_;
  const trace::Column* column_;
  std::vector<T> buffer_;
  std::size_t used_ = 0;
  std::int64_t fetched_ = 0;
};

}  // namespace raytrace::io
