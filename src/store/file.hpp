#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace raytrace::store {

/// The one line for a failed write: the file, the cause and what to do.
[[noreturn]] void fail_to_write(const std::filesystem::path& file, const std::string& cause);
[[noreturn]] void fail_to_write(const std::filesystem::path& file, int error_number);

/// An open file, read and written by position. Failures throw RunError.
class File {
 public:
  /// Opens it for reading and writing, creating it if need be. Messages call it `name`.
  /// Throws InputError if the place is wrong or forbidden.
  File(const std::filesystem::path& path, std::filesystem::path name);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  int descriptor() const { return descriptor_; }
  /// Whether this object, and no other anywhere, created it.
  bool is_new() const { return is_new_; }
  std::int64_t size() const;
  std::string read(std::int64_t offset, std::int64_t count) const;
  void write(std::int64_t offset, std::span<const std::byte> bytes) const;
  void write(std::int64_t offset, const std::string& bytes) const {
    write(offset, std::as_bytes(std::span(bytes)));
  }
  void resize(std::int64_t size) const;
  /// Returns once all that was written is on the disk.
  void sync() const;

 private:
  void check(bool succeeded) const;

  std::filesystem::path name_;
  int descriptor_;
  bool is_new_;
};

/// Makes changes to the names beside `file` survive a power cut, where the file system can.
void sync_folder_of(const std::filesystem::path& file);

/// Renames atomically and durably.
void replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// For litter: a failure does no harm, and is ignored.
void remove_file(const std::filesystem::path& file) noexcept;

}  // namespace raytrace::store
