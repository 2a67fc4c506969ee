#include "progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "process.hpp"

namespace raytrace::app {
namespace {

constexpr int bar_width = 20;

/// In seconds. A short job shows nothing; after that a bar moves smoothly, and a log gets a line each time
/// the age of the job doubles, or at the longest gap.
constexpr double first_bar = 0.2;
constexpr double between_bars = 0.1;
constexpr double first_line = 5;
constexpr double most_between_lines = 300;

std::string clock_text(double seconds) {
  constexpr double most = 1e9;  // with no progress yet, the time left is infinite
  const auto whole = std::llround(std::min(seconds, most));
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
    next_report_ = on_terminal_ ? first_bar : first_line;
  }
  if (done == total) {
    units_.clear();  // an inversion goes through the same stage again
    return show_status("");
  }
  const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
  if (seconds < next_report_ || !log_shows(Log::Level::info)) return;
  next_report_ = seconds + (on_terminal_ ? between_bars : std::min(seconds, most_between_lines));

  const double share = static_cast<double>(done) / static_cast<double>(total);
  const double rate = static_cast<double>(done - done_at_start_) / seconds;
  const std::string line = fmt::format("{:.0f}% of {} {}, {:.3g}/s, {} left", 100 * share, total, units, rate,
                                       clock_text(static_cast<double>(total - done) / rate));
  if (!on_terminal_) return process_context().log.info("{}", line);
  const std::string bar =
      fmt::format("[{:<{}}] {}", std::string(static_cast<int>(share * bar_width), '#'), bar_width, line);
  show_status(bar.substr(0, terminal_width() - 1));
}

}  // namespace raytrace::app
