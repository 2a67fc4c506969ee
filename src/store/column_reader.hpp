#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "store/result_file.hpp"

namespace raytrace::store {

/// Hands out a column's values in order, from a buffer of bounded size.
class ColumnReader {
 public:
  /// The values are converted to `type`.
  ColumnReader(const ResultFile& file, const result::Column& column, result::Type type)
      : file_(&file),
        column_(&column),
        type_(type),
        size_(static_cast<std::int64_t>(result::size_of(type))) {}

  result::Type type() const { return type_; }

  /// At least one value, and at most `most`.
  std::span<const std::byte> take(std::int64_t most) {
    if (used_ == std::ssize(buffer_)) refill();
    const auto values =
        std::span(buffer_).subspan(used_, std::min(most * size_, std::ssize(buffer_) - used_));
    used_ += std::ssize(values);
    return values;
  }

  /// T must be the reader's type.
  template <class T>
  T next() {
    T value{};
    std::memcpy(&value, take(1).data(), sizeof value);
    return value;
  }

  /// Passes the next `count` values to `use`, in pieces.
  template <class Use>
  void pass(std::int64_t count, const Use& use) {
    while (count > 0) {
      const auto values = take(count);
      use(values);
      count -= std::ssize(values) / size_;
    }
  }

 private:
  void refill() {
    // This hides the cost of a call to HDF5, and stays in the cache.
    constexpr std::int64_t buffer_bytes = 256 << 10;
    const std::int64_t left = column_->rows() * column_->row_values() - fetched_;
    const std::int64_t count =
        std::clamp<std::int64_t>(left, 1, buffer_bytes / size_);  // past the end, it fails
    buffer_.resize(count * size_);
    file_->read(*column_, fetched_, type_, buffer_);
    fetched_ += count;
    used_ = 0;
  }

  const ResultFile* file_;
  const result::Column* column_;
  result::Type type_;
  std::int64_t size_;
  std::vector<std::byte> buffer_;
  std::int64_t used_ = 0;
  std::int64_t fetched_ = 0;
};

}  // namespace raytrace::store
