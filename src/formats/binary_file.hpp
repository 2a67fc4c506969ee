#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace raytrace::formats {

/// A regular file, open for reading at any offset. Every failure is a KeyError that names it.
class BinaryFile {
 public:
  explicit BinaryFile(std::filesystem::path path);
  BinaryFile(const BinaryFile&) = delete;
  BinaryFile& operator=(const BinaryFile&) = delete;
  ~BinaryFile();

  const std::filesystem::path& path() const { return path_; }
  std::int64_t size() const { return size_; }

  /// Fills all of `bytes`. Throws Interrupted for the thread's StopScope.
  void read(std::int64_t offset, std::span<char> bytes) const;
  /// Fewer than `count` bytes where the file ends first.
  std::string read_up_to(std::int64_t offset, std::int64_t count) const;
  /// The whole file as memory, which is read when it is touched. Changes to it do not reach the file.
  std::shared_ptr<void> map() const;

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
  std::int64_t size_ = 0;
};

}  // namespace raytrace::formats
