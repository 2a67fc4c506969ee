#pragma once

#include <filesystem>
#include <vector>

#include "base/stop.hpp"
#include "store/result_file.hpp"

namespace raytrace::store {

/// Every shard of one survey, each once.
struct ShardSet {
  std::vector<std::filesystem::path> files;  ///< by shard number
  result::Record whole;                      ///< the record of their merged result

  /// Its values were checked when the set was gathered.
  ResultFile open(std::size_t shard, const StopRequest& stop) const {
    return ResultFile(files[shard], &stop);
  }
};

/// Throws one InputError that names every missing, repeated, foreign or damaged shard.
ShardSet gather_shards(const StopRequest& stop, const std::vector<std::filesystem::path>& files);

}  // namespace raytrace::store
