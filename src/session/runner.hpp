#pragma once

#include "result/memory_sink.hpp"
#include "session/backends.hpp"

namespace raytrace::session {

/// Traces surveys, one at a time, and keeps its backend open between them. Both ways give the same bits, and
/// throw InputError, RunError and Interrupted, after any of which the next run works.
class Runner {
 public:
  /// Touches no disk.
  result::MemoryResult trace(const Context& context, const survey::Survey& survey, const Options& options);

  /// Streams the result to a file, going on from any work that was saved for it, and saves its own if it
  /// fails or is stopped. False if the file already held this result.
  bool trace_to_file(const Context& context, const survey::Survey& survey, const Options& options,
                     const FileOptions& file);

  /// The kind of backend that so many steps would be given to. Logs why.
  BackendKind choose(const Context& context, const BackendChoice& choice, double steps) {
    return parse_backend(backends_.choose(context, choice, steps).name());
  }

 private:
  /// Throws InputError if the survey does not fit in the memory, or on the GPU.
  kernels::Backend& backend_with_room(const Context& context, const survey::Survey& survey,
                                      const Options& options);

  Backends backends_;
};

}  // namespace raytrace::session
