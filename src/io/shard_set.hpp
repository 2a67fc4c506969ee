#pragma once

#include <filesystem>
#include <vector>

#include "io/record.hpp"

namespace raytrace::io {

/// Every shard of one survey, each once.
struct ShardSet {
  std::vector<std::filesystem::path> files;  ///< by shard number
  Record whole;                              ///< the record of their merged result
};

/// Throws one InputError that names every missing, repeated, foreign or unreadable shard.
ShardSet gather_shards(const std::vector<std::filesystem::path>& files);

}  // namespace raytrace::io
