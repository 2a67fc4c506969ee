#include "store/destination.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/version.hpp"
#include "store/checkpoint.hpp"
#include "store/result_file.hpp"

namespace raytrace::store {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& file) {
  std::error_code unknown;
  return fs::exists(file, unknown);
}

/// The record of this very result, if the destination holds it and is not to be replaced.
std::optional<result::Record> finished_record(const Destination& destination) {
  require_ordinary_file(destination.file);
  refuse_to_replace(destination.inputs, destination.file);
  if (destination.force || !is_there(destination.file)) return std::nullopt;
  std::optional<result::Record> record = peek_record(destination.file);
  if (record && record->is_of(destination.fingerprint, destination.shard)) return record;
  const char* content = !record ? "something that is not a raytrace result"
                        : record->fingerprint == destination.fingerprint
                            ? "another shard of this survey"
                            : "the result of another survey or other input data";
  throw InputError(fmt::format("{} already holds {}; replace it with ", destination.file.string(), content) +
                   Setting{Option::force} + ", or choose another file with " + Setting{Option::output});
}

/// Removes what a crash left beside a finished result, but not work that is saved for its replacement.
void tidy(const Log& log, const Destination& destination, const result::Record& finished) {
  const SideFiles paths(destination.file);
  if (!is_there(paths.lock) && !is_there(paths.partial) && !is_there(paths.checkpoint)) return;
  try {
    StagedFile staged(log, destination.file, StagedFile::Start::as_left);
    const std::optional<Checkpoint> saved = read_checkpoint(staged);
    if (!saved || (saved->record.is_of(finished.fingerprint, finished.shard) &&
                   saved->record.version == finished.version)) {
      staged.clear();
    }
  } catch (const std::runtime_error& error) {
    log.debug("side files stay: {}", error.what());
  }
}

}  // namespace

bool already_done(const Log& log, const Destination& destination) {
  const std::optional<result::Record> record = finished_record(destination);
  if (!record) return false;
  tidy(log, destination, *record);
  if (record->version == version()) {
    log.info("{} already holds this survey's result; nothing to do", destination.file.string());
  } else {
    log.advise(fmt::format("{} already holds this survey's result, from raytrace {} (this is {}); ",
                           destination.file.string(), record->version, version()) +
               Setting{Option::force} + " makes it anew");
  }
  return true;
}

void refuse_other_content(const Destination& destination) { finished_record(destination); }

}  // namespace raytrace::store
