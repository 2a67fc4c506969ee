#include "run/channel.hpp"

#include <utility>

namespace raytrace::run {
namespace {

/// An empty parcel costs something too: the end of a batch carries a tally.
constexpr std::size_t parcel_overhead = 1024;

std::size_t weight(const Parcel& parcel) { return parcel.size + parcel_overhead; }

}  // namespace

void Channel::send(std::int64_t batch, Parcel parcel) {
  std::unique_lock lock(mutex_);
  Batch& mine = batches_[batch];
  const std::size_t kept_for_current = most_bytes_ / 4;  // so that later batches cannot starve the writer
  has_room_.wait(lock, [&] {
    return failure_ || bytes_ + kept_for_current < most_bytes_ ||
           (batch == current_ && mine.bytes <= kept_for_current);
  });
  if (failure_) std::rethrow_exception(failure_);
  bytes_ += weight(parcel);
  mine.bytes += weight(parcel);
  mine.parcels.push_back(std::move(parcel));
  if (batch == current_) has_parcel_.notify_one();
}

Parcel Channel::receive() {
  std::unique_lock lock(mutex_);
  Batch& batch = batches_[current_];
  has_parcel_.wait(lock, [&] { return failure_ || !batch.parcels.empty(); });
  if (failure_) std::rethrow_exception(failure_);
  Parcel parcel = std::move(batch.parcels.front());
  batch.parcels.pop_front();
  bytes_ -= weight(parcel);
  batch.bytes -= weight(parcel);
  if (parcel.column == nullptr) batches_.erase(current_++);
  has_room_.notify_all();
  return parcel;
}

void Channel::fail(std::exception_ptr failure) {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = std::move(failure);
  has_room_.notify_all();
  has_parcel_.notify_all();
}

}  // namespace raytrace::run
