#include <malloc.h>

#include <cstdio>
#include <exception>
#include <new>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/stop.hpp"
#include "command_line.hpp"

namespace {

using namespace raytrace;

int fail(const char* message, int status) {
  log::write(log::Level::error, message);
  return status;
}

/// Every batch allocates buffers like the last one's. Handing them back to the system each time would cost
/// a page fault for every 4 kB written.
void keep_freed_buffers() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);  // or each worker would keep as much as it ever had queued
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
}

}  // namespace

int main(int argc, char** argv) {
  install_stop_handlers();
  keep_freed_buffers();
  try {
    const int status = app::run_command_line(argc, argv);
    return std::fflush(stdout) == 0 ? status : fail("cannot write to standard output", 1);
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const Interrupted& error) {
    return fail(error.what(), stopped_exit_status);
  } catch (const std::bad_alloc&) {
    return fail("out of memory: lower --memory or --threads, or crop the model", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}
