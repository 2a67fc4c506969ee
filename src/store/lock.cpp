#include "store/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "base/error.hpp"
#include "store/lock_owner.hpp"

namespace raytrace::store {
namespace {

using namespace std::chrono_literals;
using BeatClock = std::chrono::steady_clock;

constexpr auto beat = 1s;
/// Outlasts a busy file server's usual stalls. A holder that was only slower than this finds out, and stops.
constexpr auto longest_silence = 15 * beat;
/// By then a holder that woke up, or a rival that took over at the same moment, has confirmed and lost.
constexpr auto handover = 2 * beat;

[[noreturn]] void turn_away(const std::filesystem::path& destination, const LockOwner& owner) {
  throw InputError(fmt::format("{} is already being written by {}; wait for it, or choose another file with ",
                               destination.string(), owner.name()) +
                   Setting{Option::output});
}

/// Whether it came true within the time.
template <class Condition>
bool wait_until_true(const StopRequest& stop, BeatClock::duration most, const Condition& condition) {
  constexpr auto between_looks = 200ms;  // well within the time in which a stop is to be answered
  for (const auto end = BeatClock::now() + most; BeatClock::now() < end;) {
    stop.throw_if_made();
    std::this_thread::sleep_for(between_looks);
    if (condition()) return true;
  }
  return false;
}

/// Only ever compared with itself, so the nodes' clocks need not agree.
std::filesystem::file_time_type last_beat(const std::filesystem::path& file) {
  close(open(file.c_str(), O_RDONLY | O_CLOEXEC));  // or NFS would answer from its cache
  std::error_code gone;
  return std::filesystem::last_write_time(file, gone);
}

void keep_beating(const std::stop_token& end, int descriptor) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any pause;
  while (!pause.wait_for(lock, end, beat, [&] { return end.stop_requested(); }))
    futimens(descriptor, nullptr);
}

}  // namespace

Lock::Lock(const Log& log, const StopRequest& stop, std::filesystem::path file,
           std::filesystem::path destination)
    : path_(std::move(file)), destination_(std::move(destination)) {
  const bool surely_alone = acquire(log, stop);
  try {
    LockOwner::this_process().write_to(*file_);
    heart_ = std::jthread(keep_beating, file_->descriptor());
    if (!surely_alone && wait_until_true(stop, handover, [this] { return !held(); }))
      turn_away(destination_, {});
  } catch (...) {
    if (held()) remove_file(path_);
    throw;
  }
}

Lock::~Lock() {
  if (held()) remove_file(path_);
}

// Creating a file is atomic across nodes even where locking is not, so only its creator ever holds one.
bool Lock::acquire(const Log& log, const StopRequest& stop) {
  bool surely_alone = true;
  while (true) {
    file_.emplace(path_, destination_);
    if (flock(file_->descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      turn_away(destination_, LockOwner::named_in(*file_));
    if (!held()) continue;  // its last owner removed it after we opened it
    if (file_->is_new()) return surely_alone;

    const LockOwner owner = LockOwner::named_in(*file_);
    if (!owner.is_on_this_host()) {
      if (!falls_silent(log, stop, owner)) continue;
      surely_alone = false;
    } else if (owner.is_running()) {
      turn_away(destination_, owner);
    }
    if (unlink(path_.c_str()) != 0 && errno != ENOENT) fail_to_write(path_, errno);
  }
}

bool Lock::falls_silent(const Log& log, const StopRequest& stop, const LockOwner& owner) const {
  log.info("{} was being written by {}; waiting up to {} s for a sign of life", destination_.string(),
           owner.name(), longest_silence.count());
  const auto before = last_beat(path_);
  const bool beats = wait_until_true(stop, longest_silence, [&] { return last_beat(path_) != before; });
  if (!held()) return false;
  if (beats) turn_away(destination_, owner);
  log.warning("{}: taking over from {}, which gives no sign of life", destination_.string(), owner.name());
  return true;
}

bool Lock::held() const {
  struct stat named = {};
  struct stat opened = {};
  return stat(path_.c_str(), &named) == 0 && fstat(file_->descriptor(), &opened) == 0 &&
         named.st_ino == opened.st_ino;
}

void Lock::confirm() {
  const auto now = BeatClock::now();
  if (now - confirmed_at_ < beat) return;
  if (!held()) {
    throw RunError(
        fmt::format("{}: another process has taken over the writing, or {} was removed; if none is at "
                    "work, run it again",
                    destination_.string(), path_.string()));
  }
  confirmed_at_ = now;
}

}  // namespace raytrace::store
