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

Message how_to_proceed() {
  return "replace it with " + Setting{Option::force} + ", or choose another file with " +
         Setting{Option::output};
}

/// This very result, if the destination holds it and is not to be replaced.
std::optional<ResultFile> finished_result(const Destination& destination, const StopRequest& stop) {
  require_ordinary_file(destination.file);
  refuse_to_replace(destination.inputs, destination.file);
  if (destination.force || !is_there(destination.file)) return std::nullopt;
  try {
    ResultFile found(destination.file, &stop);
    if (found.record().is_of(destination.fingerprint, destination.shard)) return found;
    const char* content = found.record().fingerprint == destination.fingerprint
                              ? "another shard of this survey"
                              : "the result of another survey or other input data";
    throw InputError(fmt::format("{} already holds {}; ", destination.file.string(), content) +
                     how_to_proceed());
  } catch (const UnusableFile& error) {
    throw InputError(error.message() + ". It is kept; " + how_to_proceed());
  }
}

/// Removes what a crash left beside a finished result, but not work that is saved for its replacement.
void tidy(const Context& context, const Destination& destination, const result::Record& finished) {
  const SideFiles paths(destination.file);
  if (!is_there(paths.lock) && !is_there(paths.partial) && !is_there(paths.checkpoint)) return;
  try {
    StagedFile staged(context, destination.file, StagedFile::Start::as_left);
    const std::optional<Checkpoint> saved = read_checkpoint(staged);
    if (!saved || staged.file().size() < saved->structure.file_size ||
        (saved->record.is_of(finished.fingerprint, finished.shard) &&
         saved->record.version == finished.version)) {
      staged.clear();
    }
  } catch (const std::runtime_error& error) {
    context.log.debug("side files stay: {}", error.what());
  }
}

}  // namespace

bool already_done(const Context& context, const Destination& destination) {
  const std::optional<ResultFile> found = finished_result(destination, context.stop);
  if (!found) return false;
  found->check_values();
  const result::Record& record = found->record();
  tidy(context, destination, record);
  if (record.version == version()) {
    context.log.info("{} already holds this survey's result; nothing to do", destination.file.string());
  } else {
    context.log.advise(fmt::format("{} already holds this survey's result, from raytrace {} (this is {}); ",
                                   destination.file.string(), record.version, version()) +
                       Setting{Option::force} + " makes it anew");
  }
  return true;
}

void refuse_other_content(const Destination& destination) { finished_result(destination, never_stop); }

}  // namespace raytrace::store
