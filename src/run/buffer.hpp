#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/device/backend.hpp"

namespace raytrace::run {

/// An array where kernels can reach it. It must not outlive its queue.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(kernels::Queue& queue, std::int64_t size)
      : data_(static_cast<T*>(queue.allocate(bytes(std::max<std::int64_t>(size, 1)))), {&queue}),
        size_(size) {}
  Buffer(kernels::Queue& queue, const std::vector<T>& values) : Buffer(queue, std::ssize(values)) {
    write(0, values);
  }

  T* data() const { return data_.get(); }
  std::int64_t size() const { return size_; }

  void fill_bytes(unsigned char byte) const { queue().fill(data(), byte, bytes(size_)); }

  void write(std::int64_t first, std::span<const T> values) const {
    if (!values.empty()) queue().upload(data() + first, values.data(), values.size_bytes());
  }

  void read(std::int64_t first, std::span<T> values) const {
    if (!values.empty()) queue().download(values.data(), data() + first, values.size_bytes());
  }

  std::vector<T> read(std::int64_t first, std::int64_t count) const {
    std::vector<T> values(count);
    read(first, values);
    return values;
  }

  std::vector<T> read() const { return read(0, size_); }

  /// Makes room for `size` values, and keeps the first `used`.
  void reserve(kernels::Queue& on, std::int64_t size, std::int64_t used) {
    if (size <= size_) return;
    Buffer larger(on, used == 0 ? size : std::max(size, 2 * size_));
    if (used > 0) on.copy(larger.data(), data(), bytes(used));
    *this = std::move(larger);
  }

 private:
  struct Release {
    kernels::Queue* queue;
    void operator()(T* memory) const { queue->release(memory); }
  };

  static std::size_t bytes(std::int64_t count) { return static_cast<std::size_t>(count) * sizeof(T); }
  kernels::Queue& queue() const { return *data_.get_deleter().queue; }

  std::unique_ptr<T, Release> data_;
  std::int64_t size_ = 0;
};

/// A buffer of zero bytes. Structs with padding need one to be read back with every byte defined.
template <class T>
Buffer<T> zeros(kernels::Queue& queue, std::int64_t size) {
  Buffer<T> buffer(queue, size);
  buffer.fill_bytes(0);
  return buffer;
}

/// Where each run starts if runs of these lengths follow each other, and last where they all end.
inline std::vector<std::int64_t> starts_of(const std::vector<int>& counts) {
  std::vector<std::int64_t> starts(counts.size() + 1);
  for (std::size_t i = 0; i < counts.size(); ++i) starts[i + 1] = starts[i] + counts[i];
  return starts;
}

}  // namespace raytrace::run
