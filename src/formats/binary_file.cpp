#include "formats/binary_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/stop.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {

BinaryFile::BinaryFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  const auto status = std::filesystem::status(path_, error);
  if (error) refuse("file", path_, "cannot be read: {}; check the path", error.message());
  // Opening a pipe would wait for a writer, and a device has no size to check a header against.
  if (!is_regular_file(status)) refuse("file", path_, "is a folder, pipe or device; name an ordinary file");
  descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) refuse("file", path_, "cannot be read: {}", std::generic_category().message(errno));
  size_ = lseek(descriptor_, 0, SEEK_END);
}

BinaryFile::~BinaryFile() { close(descriptor_); }

void BinaryFile::read(std::int64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    StopScope::current().throw_if_made();
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) refuse("file", path_, "cannot be read: {}", std::generic_category().message(errno));
    if (count == 0) refuse("file", path_, "is cut short at byte {}; copy it again", offset);
    offset += count;
    bytes = bytes.subspan(count);
  }
}

std::string BinaryFile::read_up_to(std::int64_t offset, std::int64_t count) const {
  std::string bytes(std::max<std::int64_t>(0, std::min(count, size_ - offset)), '\0');
  read(offset, bytes);
  return bytes;
}

std::shared_ptr<void> BinaryFile::map() const {
  void* start = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor_, 0);
  if (start == MAP_FAILED)
    refuse("file", path_, "cannot be read: {}", std::generic_category().message(errno));
  return {start, [size = size_](void* mapped) { munmap(mapped, size); }};
}

}  // namespace raytrace::formats
