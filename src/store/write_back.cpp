#include "store/write_back.hpp"

#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace raytrace::store {
namespace {

/// The disk time of one batch. At most two are unsynced: one on its way and one waiting.
constexpr double batch_seconds = 0.25;

/// A smaller file stays in the page cache for whoever reads it next. A larger one would crowd out the rest,
/// and counts against a job's memory limit.
constexpr std::int64_t most_cached = 128 << 20;

}  // namespace

WriteBack::~WriteBack() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void WriteBack::wrote(std::int64_t bytes) {
  std::unique_lock lock(mutex_);
  waiting_ += bytes;
  if (waiting_ >= least_batch) {
    if (!thread_.joinable()) thread_ = std::thread([this] { keep_syncing(); });
    changed_.notify_all();
    changed_.wait(lock, [this] { return waiting_ < most_waiting_ || failure_; });
  }
  if (failure_) std::rethrow_exception(failure_);
}

void WriteBack::sync() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !syncing_; });
  if (!failure_) sync_batch(lock);
  if (failure_) std::rethrow_exception(failure_);
}

void WriteBack::keep_syncing() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [this] { return closing_ || waiting_ >= least_batch; });
    if (closing_) return;
    sync_batch(lock);
  }
}

void WriteBack::sync_batch(std::unique_lock<std::mutex>& lock) {
  const std::int64_t bytes = std::exchange(waiting_, 0);
  const bool drop = (synced_ += bytes) > most_cached;
  syncing_ = true;
  lock.unlock();
  changed_.notify_all();

  std::exception_ptr failure;
  const auto start = std::chrono::steady_clock::now();
  try {
    file_.sync();
  } catch (...) {
    failure = std::current_exception();
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  if (drop) posix_fadvise(file_.descriptor(), 0, 0, POSIX_FADV_DONTNEED);

  lock.lock();
  if (failure) failure_ = failure;
  if (bytes >= least_batch) {
    constexpr double shortest_timing = 1e-3;                // a quicker sync says nothing of the disk
    constexpr std::int64_t most_batch = 128 * least_batch;  // bounds the dirty pages, however fast it seems
    const double fitting =
        static_cast<double>(bytes) * batch_seconds / std::max(taken.count(), shortest_timing);
    most_waiting_ = std::clamp(static_cast<std::int64_t>(fitting), least_batch, 2 * most_waiting_);
    most_waiting_ = std::min(most_waiting_, most_batch);
  }
  syncing_ = false;
  changed_.notify_all();
}

}  // namespace raytrace::store
