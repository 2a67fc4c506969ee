#include "store/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "base/error.hpp"

namespace raytrace::store {

void fail_to_write(const std::filesystem::path& file, const std::string& cause) {
  throw RunError(fmt::format("{}: cannot write: {}; check the free space and limits, then run it again",
                             file.string(), cause));
}

void fail_to_write(const std::filesystem::path& file, int error_number) {
  fail_to_write(file, std::generic_category().message(error_number));
}

File::File(const std::filesystem::path& path, std::filesystem::path name)
    : name_(std::move(name)),
      descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)),
      is_new_(descriptor_ >= 0) {
  if (!is_new_ && errno == EEXIST) descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ >= 0) return;
  const int error = errno;
  if (error == ENOSPC || error == EDQUOT || error == EIO) fail_to_write(name_, error);
  throw InputError(
      fmt::format("{}: cannot write there: {}; {} with ", name_.string(),
                  std::generic_category().message(error),
                  error == ENOENT ? "create the folder, or choose another" : "choose another place") +
      Setting{Option::output});
}

File::~File() { close(descriptor_); }

void File::check(bool succeeded) const {
  if (!succeeded) fail_to_write(name_, errno);
}

std::int64_t File::size() const {
  struct stat status = {};
  check(fstat(descriptor_, &status) == 0);
  return status.st_size;
}

std::string File::read(std::int64_t offset, std::int64_t count) const {
  std::string bytes(count, '\0');
  std::int64_t done = 0;
  while (done < count) {
    const auto got = pread(descriptor_, bytes.data() + done, count - done, offset + done);
    if (got == 0) break;
    check(got > 0 || errno == EINTR);
    if (got > 0) done += got;
  }
  bytes.resize(done);
  return bytes;
}

void File::write(std::int64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const auto put = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (put < 0 && errno == EINTR) continue;
    check(put >= 0);
    bytes = bytes.subspan(put);
    offset += put;
  }
}

void File::resize(std::int64_t size) const { check(ftruncate(descriptor_, size) == 0); }

// EINVAL: the file system has no way to sync.
void File::sync() const { check(fdatasync(descriptor_) == 0 || errno == EINVAL); }

void sync_folder_of(const std::filesystem::path& file) {
  const int folder = open(file.has_parent_path() ? file.parent_path().c_str() : ".", O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

void replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail_to_write(to, errno);
  sync_folder_of(to);
}

void remove_file(const std::filesystem::path& file) noexcept { unlink(file.c_str()); }

}  // namespace raytrace::store
