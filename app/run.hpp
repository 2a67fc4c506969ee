#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/parallel.hpp"
#include "session/options.hpp"

namespace raytrace::app {

struct RunOptions {
  std::string survey;
  std::vector<std::string> overrides;
  std::string output;
  bool force = false;
  std::string backend = "auto";
  std::optional<int> device;
  int threads = available_cores();
  std::string memory = "auto";
  std::string shard;
  double checkpoint_seconds = session::default_checkpoint_seconds;
};

void run(const RunOptions& options);
void run_inversion(const RunOptions& options);

}  // namespace raytrace::app
