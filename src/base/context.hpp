#pragma once

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/parallel.hpp"
#include "base/stop.hpp"

namespace raytrace {

/// What a front end lends the library for one piece of work. The library has no state of its own, so
/// several pieces of work may go on in one process, each with its context.
struct Context {
  Log log;
  StopRequest stop;
  int threads = available_cores();  ///< the most that may work at once

  /// For a part of the work whose messages go elsewhere. It stops when this one does.
  Context with_log(Log::Handler handler) const {
    return {Log(std::move(handler)), StopRequest(&stop), threads};
  }
};

}  // namespace raytrace
