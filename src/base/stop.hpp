#pragma once

#include <atomic>

namespace raytrace {

/// Asks work to stop. Any thread or a signal handler may make the request; long loops poll it.
class StopRequest {
 public:
  StopRequest() = default;
  /// One that is also made when `outer` is.
  explicit StopRequest(const StopRequest* outer) : outer_(outer) {}

  void make() noexcept { made_.store(true, std::memory_order_relaxed); }
  bool made() const noexcept {
    for (const StopRequest* request = this; request != nullptr; request = request->outer_) {
      if (request->made_.load(std::memory_order_relaxed)) return true;
    }
    return false;
  }

  /// Throws Interrupted.
  void throw_if_made() const;

 private:
  std::atomic<bool> made_ = false;
  const StopRequest* outer_ = nullptr;
};

/// For callers that have no way to stop.
inline const StopRequest never_stop;

/// Lends a request to this thread while it lives, for code that lies too deep to be handed a Context, such as
/// the reading of a file.
class StopScope {
 public:
  explicit StopScope(const StopRequest& stop);
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope();

  /// The innermost scope's, or else never_stop.
  static const StopRequest& current();

 private:
  const StopRequest* outer_;
};

}  // namespace raytrace
