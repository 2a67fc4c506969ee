#include "process.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <memory>

#include "spelling.hpp"

namespace raytrace::app {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("raytrace", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%v");
    return made;
  }();
  return instance;
}

spdlog::level::level_enum translate(Log::Level level) {
  constexpr spdlog::level::level_enum levels[] = {spdlog::level::debug, spdlog::level::info,
                                                  spdlog::level::warn, spdlog::level::err};
  return levels[static_cast<int>(level)];
}

// Errors carry no prefix: they start with file:line, which editors follow.
void write_log(Log::Level level, std::string_view message) {
  if (log_shows(level)) show_status("");
  logger().log(translate(level), "{}{}", level == Log::Level::warning ? "warning: " : "", message);
}

/// Null until stops are deferred.
std::atomic<StopRequest*> request_on_signal = nullptr;

void on_signal(int /*number*/) {
  if (StopRequest* request = request_on_signal) return request->make();
  for (const std::string_view text : {stopped_message, std::string_view("\n")}) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
  }
  _exit(stopped_exit_status);
}

}  // namespace

Context& process_context() {
  static Context context = {.log = Log(write_log, spell_as_flag)};
  return context;
}

void set_log_level(Log::Level least) { logger().set_level(translate(least)); }

bool log_shows(Log::Level level) { return logger().should_log(translate(level)); }

void show_status(std::string_view status) {
  static std::atomic<bool> shown = false;
  if (shown.exchange(!status.empty()) || !status.empty())
    std::fputs(fmt::format("\r{}\033[K", status).c_str(), stderr);
}

void install_stop_handlers() {
  struct sigaction action = {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigfillset(&action.sa_mask);
  for (const int number : {SIGTERM, SIGINT, SIGUSR1}) sigaction(number, &action, nullptr);
  action.sa_handler = SIG_IGN;
  sigaction(SIGXFSZ, &action, nullptr);
}

void defer_stops() { request_on_signal = &process_context().stop; }

}  // namespace raytrace::app
