#include "run.hpp"

#include <filesystem>

#include "backends.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/result_writer.hpp"
#include "io/shard.hpp"
#include "io/size_text.hpp"
#include "io/summary.hpp"
#include "products/produce.hpp"
#include "products/schema.hpp"
#include "progress.hpp"

namespace raytrace::app {
namespace {

/// "256M", "1.5 GiB" or a number of bytes; the multiples are binary, as Slurm's are.
std::size_t parse_memory(const std::string& size) {
  std::string digits = text::lower(text::trim(size));
  if (digits.ends_with('b')) digits.resize(digits.size() - (digits.ends_with("ib") ? 2 : 1));
  const std::size_t power = digits.empty() ? std::string::npos : std::string_view("kmgt").find(digits.back());
  if (power != std::string::npos) digits.pop_back();
  const double bytes =
      text::parse_number(text::trim(digits)).value_or(0) *
      (power == std::string::npos ? 1 : static_cast<double>(std::size_t{1024} << (10 * power)));
  if (bytes < 64 * 1024 || bytes > 1e15) {
    throw InputError(fmt::format("--memory: '{}' is not a size from 64K up; write it like 256M or 2G",
                                 text::excerpt(size)));
  }
  return static_cast<std::size_t>(bytes);
}

io::Destination destination_of(const RunOptions& options, const survey::Survey& survey,
                               const trace::Shard& shard) {
  std::filesystem::path file = options.output;
  if (file.empty()) file = survey.output.file;
  if (file.empty()) file = std::filesystem::path(options.survey).filename().replace_extension(".h5");
  if (!options.shard.empty()) file = io::shard_file(file, shard);
  return {file, survey.fingerprint, shard, options.force, survey.inputs};
}

}  // namespace

void run(const RunOptions& options) {
  const std::size_t memory = parse_memory(options.memory);
  const trace::Shard shard = options.shard.empty() ? trace::Shard() : io::parse_shard(options.shard);
  limit_threads(options.backend.threads);
  const survey::Survey survey = survey::load(options.survey, options.overrides);
  const io::Destination destination = destination_of(options, survey, shard);
  if (io::already_done(destination)) return;

  const trace::Layout layout = products::layout_of(survey, shard);
  const auto backend = choose_backend(options.backend, products::likely_steps(survey, shard));
  io::ResultWriter writer(destination, layout, {backend->name(), backend->detail()},
                          options.checkpoint_seconds);
  log::info("tracing {} rays into {} (about {})",
            shard.shots_among(survey.shots.size()) * survey.rays_per_shot(), destination.file.string(),
            io::size_text(layout.likely_bytes()));
  try {
    ProgressReport report;
    products::produce(
        {survey, shard, layout, memory}, *backend, writer,
        [&](const trace::Stage& stage, std::int64_t done) { report.show(stage.units, done, stage.total); });
    writer.finish();
  } catch (...) {
    if (writer.save()) log::info("finished work is saved; the same command goes on from it");
    throw;
  }
  if (log::shows(log::Level::info)) log::info("{}", io::summarize(destination.file));
}

}  // namespace raytrace::app
