#pragma once

#include <filesystem>
#include <optional>

#include "base/log.hpp"
#include "store/file.hpp"

namespace raytrace::store {

/// The sole right to write a destination. It dies with its process, however that ends.
class Lock {
 public:
  /// Takes the lock `file`, which exists only while it is held or after a crash.
  /// Throws InputError if a living process has it.
  Lock(const Log& log, std::filesystem::path file, const std::filesystem::path& destination);
  ~Lock();

 private:
  bool names_open_file() const;

  std::filesystem::path path_;
  std::optional<File> file_;
};

}  // namespace raytrace::store
