#include <malloc.h>

#include <cstdio>
#include <exception>
#include <new>

#include "base/error.hpp"
#include "command_line.hpp"
#include "process.hpp"
#include "spelling.hpp"

namespace {

using namespace raytrace;

int fail(std::string_view message, int status) {
  app::process_context().log.write(Log::Level::error, message);
  return status;
}

/// Every batch allocates buffers like the last one's. Handing them back to the system each time would cost
/// a page fault for every 4 kB written.
void keep_freed_buffers() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);               // or each worker would keep as much as it ever had queued
  mallopt(M_MMAP_THRESHOLD, 32 << 20);   // the most that glibc allows
  mallopt(M_TRIM_THRESHOLD, 128 << 20);  // what the default --memory can have queued
#endif
}

}  // namespace

int main(int argc, char** argv) {
  app::install_stop_handlers();
  keep_freed_buffers();
  try {
    const int status = app::run_command_line(argc, argv);
    return std::fflush(stdout) == 0 ? status
                                    : fail("cannot write to standard output", app::failed_exit_status);
  } catch (const InputError& error) {
    return fail(error.message().spelt(app::spell_as_flag), app::bad_input_exit_status);
  } catch (const RunError& error) {
    return fail(error.message().spelt(app::spell_as_flag), app::failed_exit_status);
  } catch (const Interrupted&) {
    return fail(app::stopped_message, app::stopped_exit_status);
  } catch (const std::bad_alloc&) {
    return fail("out of memory: lower --memory or --threads, or crop the model", app::failed_exit_status);
  } catch (const std::exception& error) {
    return fail(error.what(), app::failed_exit_status);
  }
}
