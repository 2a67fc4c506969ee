#include "run.hpp"

#include <filesystem>

#include "process.hpp"
#include "progress.hpp"
#include "ranks.hpp"
#include "session/runner.hpp"
#include "store/shard.hpp"
#include "store/summary.hpp"
#include "survey_file.hpp"
#include "tracing_options.hpp"

namespace raytrace::app {
namespace {

std::filesystem::path output_of(const RunOptions& options, const survey::Survey& survey,
                                const result::Shard& shard) {
  std::filesystem::path file = options.output;
  if (file.empty()) file = survey.output.file;
  if (file.empty()) file = std::filesystem::path(options.survey).filename().replace_extension(".h5");
  return options.shard.empty() ? file : store::shard_file(file, shard);
}

}  // namespace

void run(const RunOptions& options) {
  Context& context = process_context();
  if (options.threads > 0) context.threads = options.threads;
  session::Options tracing =
      tracing_options(options.backend, options.device, options.memory, context.threads);
  if (!options.shard.empty()) tracing.shard = shard_named(options.shard);
  const survey::Survey survey = load_survey(options.survey, options.overrides);
  const session::FileOptions file = {output_of(options, survey, tracing.shard), options.force,
                                     options.checkpoint_seconds};

  ProgressReport report;
  tracing.progress = [&](const run::Stage& stage, std::int64_t done) {
    report.show(stage.units, done, stage.total);
  };
  defer_stops();
  if (session::Runner().trace_to_file(context, survey, tracing, file) && log_shows(Log::Level::info))
    context.log.info("{}", store::summarize(file.path));
}

}  // namespace raytrace::app
