#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "base/error.hpp"
#include "base/hdf5.hpp"
#include "base/log.hpp"
#include "base/stop.hpp"
#include "result/record.hpp"

namespace raytrace::store {

template <class T>
constexpr result::Type type_for() {
  static_assert(std::is_same_v<T, std::int64_t> || std::is_floating_point_v<T>);
  return std::is_integral_v<T> ? result::Type::i64 : sizeof(T) == 4 ? result::Type::f32 : result::Type::f64;
}

/// The file is no result, or none that this version can read. A writer may offer to replace it.
struct UnusableFile : InputError {
  UnusableFile(const std::filesystem::path& file, const std::string& fault);
};

/// The record of a result without its tally, or nothing if the file is anything else.
std::optional<result::Record> peek_record(const std::filesystem::path& file);

/// A finished result, open for reading. Every failure is an InputError that names the file.
class ResultFile {
 public:
  /// Checks the structure, but not the values. Checks and read() throw Interrupted once the request is made.
  /// It must outlive the object.
  explicit ResultFile(std::filesystem::path path, const StopRequest* stop = &never_stop);

  /// Reads the file through, and refuses it unless its values are those that were written.
  void check_values() const;
  /// For a mere reader: the same, but that values which a user may have changed on purpose draw a warning.
  void check_values_or_warn(const Log& log) const;

  const std::filesystem::path& path() const { return path_; }
  const result::Record& record() const { return record_; }
  /// Columns have their present sizes; texts have no values, which strings() reads.
  const result::Layout& layout() const { return layout_; }
  const result::Column& column(std::string_view path) const;

  /// The columns that lie directly in a group.
  std::vector<const result::Column*> columns_in(std::string_view group) const;

  /// Empty if there is no such text.
  std::vector<std::string> strings(const std::string& path) const;

  /// Reads values from the `first` on, counted across rows, converting them to `type`.
  void read(const result::Column& column, std::int64_t first, result::Type type,
            std::span<std::byte> out) const;

  template <class T>
  std::vector<T> read(const result::Column& column, std::int64_t first, std::int64_t count) const {
    std::vector<T> values(count);
    read(column, first, type_for<T>(), std::as_writable_bytes(std::span(values)));
    return values;
  }

  template <class T>
  std::vector<T> read_all(std::string_view path) const {
    const result::Column& whole = column(path);
    return read<T>(whole, 0, whole.rows() * whole.row_values());
  }

  [[noreturn]] void fail_as_damaged(const std::string& detail) const;

 private:
  void open_file();
  void refuse_newer_format() const;
  /// What fails its checksum in a file that was changed through HDF5, with the remedy. Throws for any other.
  std::optional<Message> find_changed_values() const;

  std::filesystem::path path_;
  const StopRequest* stop_;
  hdf5::Handle file_;
  result::Layout layout_;
  result::Record record_;
};

}  // namespace raytrace::store
