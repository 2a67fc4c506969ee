#pragma once

#include <utility>

#include "input/draft.hpp"
#include "session/inverter.hpp"

namespace raytrace::session {

/// A survey and its model, to be traced, changed and traced again:
///
///     Session session(context, input::read_yaml("line.yaml"));
///     const result::MemoryResult before = session.trace(context);
///     session.set(context, "model.vp", new_grid);
///     const result::MemoryResult after = session.trace(context);
///
/// A session serves one thread at a time. Sessions share nothing, so several may run at once. For
/// that with HDF5 files, the HDF5 library must have been built thread-safe.
class Session {
 public:
  /// Throws InputError and Interrupted.
  Session(const Context& context, input::Node tree) : draft_(context, std::move(tree)) {}

  const survey::Survey& survey() const { return draft_.survey(); }

  /// Sets a key, such as model.vp or model.layers.sand.vs, through the checks of a fresh survey, whose bits
  /// the next run gives. input::Draft::changed says what is read again. If this throws, nothing has changed.
  void set(const Context& context, std::string_view key, input::Node value) {
    adopt(draft_.changed(context, key, std::move(value)));
  }

  /// The two halves of `set`, for a caller that may yet reject a change for its warnings.
  const input::Draft& draft() const { return draft_; }
  void adopt(input::Draft draft) { draft_ = std::move(draft); }

  /// As Runner's.
  result::MemoryResult trace(const Context& context, const Options& options = {}) {
    return runner_.trace(context, survey(), options);
  }
  bool trace_to_file(const Context& context, const Options& options, const FileOptions& file) {
    return runner_.trace_to_file(context, survey(), options, file);
  }

  /// As those of inverter.hpp. The session's own model stays as it is.
  result::MemoryResult invert(const Context& context, const Options& options = {}) {
    return invert_to_memory(context, runner_, draft_, options);
  }
  bool invert_to_file(const Context& context, const Options& options, const FileOptions& file) {
    return session::invert_to_file(context, runner_, draft_, options, file);
  }

 private:
  input::Draft draft_;
  Runner runner_;
};

}  // namespace raytrace::session
