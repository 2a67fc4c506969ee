#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>

#include "store/file.hpp"

namespace raytrace::store {

/// Syncs a file in the background while it is written, and holds the writer back when the disk falls behind.
/// The disk then never waits, and a last sync is short enough to answer a signal in time.
class WriteBack {
 public:
  explicit WriteBack(const File& file) : file_(file) {}
  ~WriteBack();

  /// Call after each write. Throws RunError if a sync has failed.
  void wrote(std::int64_t bytes);

  /// Returns once all that was written is on the disk.
  void sync();

 private:
  static constexpr std::int64_t least_batch = 8 << 20;

  void keep_syncing();
  void sync_batch(std::unique_lock<std::mutex>& lock);

  const File& file_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::int64_t waiting_ = 0;  ///< bytes that no sync has started on
  std::int64_t most_waiting_ = 4 * least_batch;
  std::int64_t synced_ = 0;
  bool syncing_ = false;
  bool closing_ = false;
  std::exception_ptr failure_;  ///< kept, since the kernel reports lost data only once
  std::thread thread_;          ///< small files never start it
};

}  // namespace raytrace::store
