#include "session/runner.hpp"

#include <utility>

#include "base/text.hpp"
#include "cpu/backend.hpp"
#include "products/peak_memory.hpp"
#include "products/produce.hpp"
#include "result/residuals.hpp"
#include "result/schema.hpp"
#include "store/result_writer.hpp"
#include "survey/lattice.hpp"

namespace raytrace::session {
namespace {

void produce_into(result::Sink& sink, std::string_view place, const Context& context,
                  const products::Order& order, kernels::Backend& backend, const run::Progress& progress) {
  const std::int64_t shots = order.shard.shots_among(order.survey.shots.size());
  const std::string work = order.survey.traces_rays()
                               ? "tracing " + text::counted(shots * order.survey.rays_per_shot(), "ray")
                               : "solving for the first breaks of " + text::counted(shots, "shot");
  context.log.info("{} into {} (about {})", work, place, size_text(order.layout.likely_bytes()));
  const run::Progress silent = [](const run::Stage& /*stage*/, std::int64_t /*done*/) {};
  const auto host = cpu::open_backend(1, cpu::instruction_sets().back());
  products::produce(context, order, backend, *host, sink, progress ? progress : silent);
}

}  // namespace

kernels::Backend& Runner::backend_with_room(const Context& context, const survey::Survey& survey,
                                            const Options& options) {
  survey::require_room_for_lattice(survey, options.memory.bytes, options.memory.is_default);
  kernels::Backend& backend =
      backends_.choose(context, options.backend, products::likely_steps(survey, options.shard));
  if (const kernels::Capacity capacity = backend.capacity(); capacity.device_bytes > 0) {
    survey::require_room_on_gpu(survey, static_cast<double>(capacity.device_bytes) * capacity.workers);
    products::require_room_for_volumes(survey, capacity);
  }
  return backend;
}

result::MemoryResult Runner::trace(const Context& context, const survey::Survey& survey,
                                   const Options& options) {
  check(options.backend, context.threads);
  kernels::Backend& backend = backend_with_room(context, survey, options);
  const result::Layout layout = result::layout_of(survey, options.shard);
  result::Record record = result::fresh_record(survey.fingerprint, options.shard);
  record.begin_run({backend.name(), backend.detail()});
  result::MemorySink sink(context.stop, layout, std::move(record));
  produce_into(sink, "memory", context, {survey, options.shard, layout, options.memory}, backend,
               options.progress);
  result::MemoryResult made = std::move(sink).finish();
  result::warn_of_unmatched_picks(context.log, survey, made.layout.attributes);
  if (survey.picks) context.log.info("residuals: {}", result::misfit_text(made.layout.attributes));
  return made;
}

bool Runner::trace_to_file(const Context& context, const survey::Survey& survey, const Options& options,
                           const FileOptions& file) {
  check(options.backend, context.threads);
  const store::Destination destination = {file.path, survey.fingerprint, options.shard, file.force,
                                          survey.inputs};
  if (store::already_done(context, destination)) return false;

  kernels::Backend& backend = backend_with_room(context, survey, options);
  const result::Layout layout = result::layout_of(survey, options.shard);
  context.stop.throw_if_made();
  store::ResultWriter writer(context, destination, layout, {backend.name(), backend.detail()},
                             file.checkpoint_seconds);
  try {
    produce_into(writer, file.path.string(), context, {survey, options.shard, layout, options.memory},
                 backend, options.progress);
    result::warn_of_unmatched_picks(context.log, survey, writer.finish());
  } catch (...) {
    if (writer.save()) context.log.info("finished work is saved; run it again to go on from there");
    throw;
  }
  return true;
}

}  // namespace raytrace::session
