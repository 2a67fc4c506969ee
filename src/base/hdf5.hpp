#pragma once

#include <hdf5.h>

#include <filesystem>
#include <string>
#include <utility>

namespace raytrace::hdf5 {

/// Owns an identifier of any kind. A negative one, which is how the library fails, is not valid().
class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() { close(); }

  operator hid_t() const { return id_; }
  bool valid() const { return id_ >= 0; }

  /// False if the library could not write what it still held.
  bool close() { return !valid() || H5Idec_ref(std::exchange(id_, H5I_INVALID_HID)) >= 0; }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

/// Call before any other use of the library. Stops it from printing errors, and from cleaning up at exit,
/// where it crashes after a failed write.
void prepare();

/// File access properties without the library's own locks, which fail on some cluster file systems.
Handle file_access();

/// Not valid() if the file is missing, damaged or not HDF5.
Handle open_for_reading(const std::filesystem::path& file);

/// One line on why the last call failed: the system's words if a system call did.
std::string last_error();

}  // namespace raytrace::hdf5
