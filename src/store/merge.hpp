#pragma once

#include <filesystem>
#include <vector>

#include "base/context.hpp"

namespace raytrace::store {

/// Copies the shards of a survey, given in any order, into the result that one run would have made.
/// False if `output` already holds it. Refuses as a run does, and names shards that are missing or wrong.
bool merge_shards(const Context& context, const std::vector<std::filesystem::path>& files,
                  const std::filesystem::path& output, bool force);

}  // namespace raytrace::store
