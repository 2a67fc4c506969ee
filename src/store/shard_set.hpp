#pragma once

#include <filesystem>
#include <vector>

#include "base/stop.hpp"
#include "result/record.hpp"

namespace raytrace::store {

/// Every shard of one survey, each once.
struct ShardSet {
  std::vector<std::filesystem::path> files;  ///< by shard number
  result::Record whole;                      ///< the record of their merged result
};

/// Throws one InputError that names every missing, repeated, foreign or unreadable shard.
ShardSet gather_shards(const StopRequest& stop, const std::vector<std::filesystem::path>& files);

}  // namespace raytrace::store
