#include "run.hpp"

#include <filesystem>

#include "process.hpp"
#include "progress.hpp"
#include "ranks.hpp"
#include "session/inverter.hpp"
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

session::Options options_of(const RunOptions& options) {
  Context& context = process_context();
  context.threads = options.threads;
  session::Options tracing =
      tracing_options(options.backend, options.device, options.memory, context.threads);
  if (!options.shard.empty()) tracing.shard = shard_named(options.shard);
  return tracing;
}

/// `write` makes the file with the options that it is given, and says whether there was any work to do.
template <class Write>
void write_result(const RunOptions& options, session::Options tracing, const survey::Survey& survey,
                  Write write) {
  const session::FileOptions file = {output_of(options, survey, tracing.shard), options.force,
                                     options.checkpoint_seconds};
  ProgressReport report;
  tracing.progress = [&](const run::Stage& stage, std::int64_t done) {
    report.show(stage.units, done, stage.total);
  };
  defer_stops();
  session::Runner runner;
  if (write(runner, tracing, file) && log_shows(Log::Level::info))
    process_context().log.info("{}", store::summarize(file.path));
}

}  // namespace

void run(const RunOptions& options) {
  const session::Options chosen = options_of(options);
  const survey::Survey survey = load_survey(options.survey, options.overrides);
  write_result(options, chosen, survey, [&](session::Runner& runner, const auto& tracing, const auto& file) {
    return runner.trace_to_file(process_context(), survey, tracing, file);
  });
}

void run_inversion(const RunOptions& options) {
  const session::Options chosen = options_of(options);
  const Context& context = process_context();
  // The defaults that reading logs are those of a plain run.
  const Context reading = context.with_log([&](Log::Level level, std::string_view message) {
    if (level == Log::Level::warning) context.log.write(level, message);
  });
  const input::Draft draft(reading, read_survey(options.survey, options.overrides));
  write_result(options, chosen, draft.survey(),
               [&](session::Runner& runner, const auto& tracing, const auto& file) {
                 return session::invert_to_file(context, runner, draft, tracing, file);
               });
}

}  // namespace raytrace::app
