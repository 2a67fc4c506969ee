#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <map>
#include <memory>
#include <mutex>

#include "result/sink.hpp"

namespace raytrace::run {

/// Values for one column or, with no column, the end of a batch.
struct Parcel {
  const result::Column* column = nullptr;
  std::unique_ptr<std::byte[]> bytes;
  std::size_t size = 0;
  result::Tally tally;
};

/// Carries the parcels of numbered batches from the workers to the writer, in the batches' order and in
/// bounded memory. The batch that the writer is on never waits for the others, so nothing deadlocks.
class Channel {
 public:
  explicit Channel(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  /// Waits for room. Both this and `receive` throw what `fail` was given.
  void send(std::int64_t batch, Parcel parcel);
  Parcel receive();

  /// Wakes everyone. The first failure is the one that they see.
  void fail(std::exception_ptr failure);

 private:
  struct Batch {
    std::deque<Parcel> parcels;
    std::size_t bytes = 0;
  };

  std::size_t most_bytes_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable has_parcel_;
  std::map<std::int64_t, Batch> batches_;
  std::int64_t current_ = 0;
  std::size_t bytes_ = 0;
  std::exception_ptr failure_;
};

}  // namespace raytrace::run
