#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/context.hpp"
#include "result/layout.hpp"

namespace raytrace::store {

/// Where a result goes, and which result it is.
struct Destination {
  std::filesystem::path file;
  std::string fingerprint;  ///< the survey's
  result::Shard shard;
  bool force = false;
  std::vector<std::filesystem::path> inputs;  ///< files that not even `force` may replace
};

/// True if the file already holds this result, which is logged. False if the work is still to do.
/// Throws InputError if the file holds anything else, or is damaged, which takes reading it through.
bool already_done(const Context& context, const Destination& destination);

/// For a caller that is about to write: the same refusals, but that the values are not checked.
void refuse_other_content(const Destination& destination);

}  // namespace raytrace::store
