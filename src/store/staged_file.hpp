#pragma once

#include <filesystem>
#include <vector>

#include "base/context.hpp"
#include "store/file.hpp"
#include "store/lock.hpp"
#include "store/write_back.hpp"

namespace raytrace::store {

/// The names that a file goes by while it is written.
struct SideFiles {
  /// A symbolic link is followed, so that it goes on pointing at the file.
  explicit SideFiles(const std::filesystem::path& destination);

  std::filesystem::path whole;
  std::filesystem::path partial;
  std::filesystem::path lock;
  std::filesystem::path checkpoint;
  std::filesystem::path next_checkpoint;
};

/// A file that gets its name only when it is whole and synced. Until then it is `NAME.partial`, which is
/// removed on destruction unless a checkpoint vouches for it.
class StagedFile {
 public:
  enum class Start { empty, as_left };

  /// Locks the destination. Throws InputError if it is taken, unwritable or no ordinary file, and
  /// Interrupted.
  StagedFile(const Context& context, const std::filesystem::path& destination, Start start = Start::empty);
  ~StagedFile();

  const std::filesystem::path& name() const { return name_; }
  const SideFiles& paths() const { return paths_; }
  const File& file() const { return file_; }
  /// To be confirmed before any change that does not go through this object.
  Lock& lock() { return lock_; }

  /// Drops what an earlier process left.
  void clear();
  void write(std::int64_t offset, std::span<const std::byte> bytes);
  /// Keeps write-back going for bytes that a library wrote to the partial file.
  void wrote(std::int64_t bytes);
  void sync() { write_back_.sync(); }
  void publish();

 private:
  std::filesystem::path name_;
  SideFiles paths_;
  Lock lock_;
  File file_;
  WriteBack write_back_;
};

/// Throws InputError if `output` is one of the `inputs`, under whatever name.
void refuse_to_replace(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output);

/// Throws InputError for a folder, a device or a pipe.
void require_ordinary_file(const std::filesystem::path& output);

}  // namespace raytrace::store
