#include "merge.hpp"

#include "base/log.hpp"
#include "io/merge.hpp"
#include "io/summary.hpp"

namespace raytrace::app {

void merge(const MergeOptions& options) {
  const std::vector<std::filesystem::path> shards(options.shards.begin(), options.shards.end());
  if (io::merge_shards(shards, options.output, options.force)) log::info("{}", io::summarize(options.output));
}

}  // namespace raytrace::app
