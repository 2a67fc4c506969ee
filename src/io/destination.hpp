#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "trace/layout.hpp"

namespace raytrace::io {

/// Where a result goes, and which result it is.
struct Destination {
  std::filesystem::path file;
  std::string fingerprint;  ///< the survey's
  trace::Shard shard;
  bool force = false;
  std::vector<std::filesystem::path> inputs;  ///< files that not even `force` may replace
};

/// True if the file already holds this result, which is logged. False if the work is still to do.
/// Throws InputError, naming --force, if the file holds anything else.
bool already_done(const Destination& destination);

/// The same refusals, for a caller that is about to write.
void refuse_other_content(const Destination& destination);

}  // namespace raytrace::io
