#include "base/stop.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>

#include "base/error.hpp"

namespace raytrace {
namespace {

std::atomic<bool> deferred = false;
std::atomic<bool> requested = false;

void on_signal(int /*number*/) {
  requested = true;
  if (deferred) return;
  constexpr std::string_view message = "stopped by a signal\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  _exit(stopped_exit_status);
}

}  // namespace

void install_stop_handlers() {
  struct sigaction action = {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigfillset(&action.sa_mask);
  for (const int number : {SIGTERM, SIGINT, SIGUSR1}) sigaction(number, &action, nullptr);
  action.sa_handler = SIG_IGN;
  sigaction(SIGXFSZ, &action, nullptr);
}

void defer_stops() { deferred = true; }

bool stop_requested() { return requested.load(std::memory_order_relaxed); }

void throw_if_stopped() {
  if (stop_requested()) throw Interrupted();
}

}  // namespace raytrace
