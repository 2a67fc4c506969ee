#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "run/buffer.hpp"

namespace raytrace::run {

/// Owns data that has been placed where a backend's kernels can reach it, for as long as a run lasts.
class PlacedData {
 public:
  PlacedData(kernels::Backend& backend, const StopRequest& stop)
      : in_host_memory_(backend.capacity().device_bytes == 0), queue_(backend.open_queue(stop)) {}

  kernels::Queue& queue() const { return *queue_; }

  template <class T>
  T* keep(Buffer<T> buffer) {
    T* data = buffer.data();
    buffers_.push_back(std::make_shared<Buffer<T>>(std::move(buffer)));
    return data;
  }

  template <class T>
  T* copy(const std::vector<T>& values) {
    return keep(Buffer(*queue_, values));
  }

  /// For large data that outlives the run: a CPU reads it where it is, and a GPU gets one copy.
  const void* share(std::span<const std::byte> bytes) {
    if (in_host_memory_) return bytes.data();
    const void*& placed = shared_[bytes.data()];
    if (placed == nullptr) {
      Buffer<std::byte> buffer(*queue_, std::ssize(bytes));
      buffer.write(0, bytes);
      placed = keep(std::move(buffer));
    }
    return placed;
  }

  /// Null if there are no values.
  template <class T>
  const T* share(const std::vector<T>& values) {
    return values.empty() ? nullptr : static_cast<const T*>(share(std::as_bytes(std::span(values))));
  }

 private:
  bool in_host_memory_;
  std::unique_ptr<kernels::Queue> queue_;
  std::vector<std::shared_ptr<void>> buffers_;
  std::map<const void*, const void*> shared_;  ///< host address to kernels' address
};

}  // namespace raytrace::run
