#include "progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/log.hpp"

namespace raytrace::app {
namespace {

constexpr int bar_width = 20;

std::string clock_text(double seconds) {
  const auto whole = static_cast<std::int64_t>(std::min(seconds + 0.5, 1e9));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::size_t terminal_width() {
  winsize size = {};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressReport::ProgressReport() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressReport::show(const std::string& units, std::int64_t done, std::int64_t total) {
  if (units != units_) {
    units_ = units;
    done_at_start_ = done;
    start_ = Clock::now();
    next_report_ = on_terminal_ ? 0.2 : 5;
  }
  if (done == total) return erase();
  const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
  if (seconds < next_report_ || !log::shows(log::Level::info)) return;
  next_report_ = seconds + (on_terminal_ ? 0.1 : std::min(seconds, 300.0));

  const double share = static_cast<double>(done) / static_cast<double>(total);
  const double rate = static_cast<double>(done - done_at_start_) / seconds;
  const std::string line = fmt::format("{:.0f}% of {} {}, {:.3g}/s, {} left", 100 * share, total, units, rate,
                                       clock_text(static_cast<double>(total - done) / rate));
  if (!on_terminal_) return log::info("{}", line);
  const std::string bar =
      fmt::format("[{:<{}}] {}", std::string(static_cast<int>(share * bar_width), '#'), bar_width, line);
  std::fputs(fmt::format("\r{}\033[K", bar.substr(0, terminal_width() - 1)).c_str(), stderr);
  drawn_ = true;
}

void ProgressReport::erase() {
  if (drawn_) std::fputs("\r\033[K", stderr);
  drawn_ = false;
}

}  // namespace raytrace::app
