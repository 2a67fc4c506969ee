#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <thread>

#include "base/log.hpp"
#include "base/stop.hpp"
#include "store/lock_owner.hpp"

namespace raytrace::store {

/// The sole right to write a destination. It dies with its process, however that ends.
///
/// A file system's locks may hold only within a node, so the holder also touches the lock file in a steady
/// beat. A process on another node takes over only after a long silence, by replacing the file.
class Lock {
 public:
  /// Takes the lock `file`, which exists only while it is held or after a crash.
  /// Throws InputError if a living process has it, and Interrupted.
  Lock(const Log& log, const StopRequest& stop, std::filesystem::path file,
       std::filesystem::path destination);
  ~Lock();

  /// False once another process has taken over, as it may while this one is suspended.
  bool held() const;
  /// Throws RunError unless held(). Call it just before each change: it costs a system call once a beat.
  void confirm();

 private:
  /// False if it took over from a process that could not be looked up.
  bool acquire(const Log& log, const StopRequest& stop);
  /// False if the owner lets go meanwhile. Throws InputError if it is alive.
  bool falls_silent(const Log& log, const StopRequest& stop, const LockOwner& owner) const;

  std::filesystem::path path_;
  std::filesystem::path destination_;
  std::optional<File> file_;
  std::chrono::steady_clock::time_point confirmed_at_;
  std::jthread heart_;
};

}  // namespace raytrace::store
