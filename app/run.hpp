#pragma once

#include <optional>
#include <string>
#include <vector>

namespace raytrace::app {

struct RunOptions {
  std::string survey;
  std::vector<std::string> overrides;
  std::string output;
  bool force = false;
  std::string backend = "auto";
  std::optional<int> device;
  int threads = 0;  ///< 0: the cores that the process was given
  std::string memory = "auto";
  std::string shard;
  double checkpoint_seconds = 30;
};

void run(const RunOptions& options);
void run_inversion(const RunOptions& options);

}  // namespace raytrace::app
