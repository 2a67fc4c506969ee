#pragma once

/// Stopping on SIGTERM, SIGINT and SIGUSR1.
namespace raytrace {

inline constexpr int stopped_exit_status = 75;

/// Call first. Until defer_stops() there is nothing to save, so a signal ends the process at once with
/// status 75. Also makes a file size limit a write error instead of a signal.
void install_stop_handlers();

/// From here on a signal only sets stop_requested(), which long loops must poll.
/// Whatever opens an output file calls this.
void defer_stops();

bool stop_requested();

/// Throws Interrupted.
void throw_if_stopped();

}  // namespace raytrace
