#pragma once

#include "input/draft.hpp"
#include "session/runner.hpp"

/// Inverting a survey's picks, in one process. Both ways give the same bits and throw as Runner does.
namespace raytrace::session {

/// Touches no disk.
result::MemoryResult invert_to_memory(const Context& context, Runner& runner, const input::Draft& draft,
                                      const Options& options);

/// Saves each iteration beside the file, and goes on from any that was saved. False if the file already held
/// this result.
bool invert_to_file(const Context& context, Runner& runner, const input::Draft& draft, const Options& options,
                    const FileOptions& file);

}  // namespace raytrace::session
