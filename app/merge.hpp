#pragma once

#include <string>
#include <vector>

namespace raytrace::app {

struct MergeOptions {
  std::vector<std::string> shards;
  std::string output;
  bool force = false;
};

void merge(const MergeOptions& options);

}  // namespace raytrace::app
