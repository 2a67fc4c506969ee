#include "merge.hpp"

#include "process.hpp"
#include "store/merge.hpp"
#include "store/summary.hpp"

namespace raytrace::app {

void merge(const MergeOptions& options) {
  const std::vector<std::filesystem::path> shards(options.shards.begin(), options.shards.end());
  const Context& context = process_context();
  defer_stops();
  if (store::merge_shards(context, shards, options.output, options.force))
    context.log.info("{}", store::summarize(options.output));
}

}  // namespace raytrace::app
