#pragma once

#include "base/context.hpp"

/// What the program has one of: standard error, signals, and the context that lends them to the library.
namespace raytrace::app {

inline constexpr int failed_exit_status = 1;
inline constexpr int bad_input_exit_status = 2;
inline constexpr int stopped_exit_status = 75;  ///< EX_TEMPFAIL of sysexits.h: try again
inline constexpr std::string_view stopped_message = "stopped by a signal";

/// Its log goes to standard error, and SIGTERM, SIGINT and SIGUSR1 make its stop request.
Context& process_context();

void set_log_level(Log::Level least);
bool log_shows(Log::Level level);

/// Writes over the terminal's last line, until the next status or message. An empty status erases it.
void show_status(std::string_view status);

/// Call first. Until defer_stops() there is nothing to save, so a signal ends the process at once.
/// Also makes a file size limit a write error instead of a signal.
void install_stop_handlers();

/// From here on a signal only makes the stop request. Call it before any work that writes a file.
void defer_stops();

}  // namespace raytrace::app
