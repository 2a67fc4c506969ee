#include "store/result_writer.hpp"

#include <cstring>

#include "base/error.hpp"
#include "base/memory.hpp"

namespace raytrace::store {
namespace {

using result::Column;

std::string signature_of(const result::Layout& layout) {
  std::string signature;
  for (const Column& column : layout.columns) {
    signature += fmt::format("{} {} {} {};", column.path, static_cast<int>(column.type),
                             column.dimensions.front().size, column.row_values());
  }
  return signature;
}

void warn_if_short_of_space(const Log& log, const StagedFile& staged, std::int64_t likely_bytes) {
  std::error_code unknown;
  const auto space = std::filesystem::space(staged.paths().partial, unknown);
  if (unknown || space.capacity == 0 || space.available >= static_cast<std::uintmax_t>(likely_bytes)) return;
  log.warning("{} may take about {}, and its disk has {} free", staged.name().string(),
              size_text(likely_bytes), size_text(static_cast<std::int64_t>(space.available)));
}

}  // namespace

ResultWriter::ResultWriter(const Context& context, const Destination& destination,
                           const result::Layout& layout, const result::Engine& engine,
                           double checkpoint_seconds)
    : context_(context),
      layout_(layout),
      interval_(checkpoint_seconds),
      staged_(context, destination.file, StagedFile::Start::as_left) {
  refuse_other_content(destination);  // again: another process may have finished before we had the lock
  state_.record = result::fresh_record(destination.fingerprint, destination.shard);
  state_.columns = signature_of(layout);
  if (!resume()) start();
  state_.record.begin_run(engine);
  saved_at_ = Clock::now();
}

void ResultWriter::commit(const result::Tally& tally) {
  assembler_->commit(tally);
  state_.checksums = container_->checksums();
  unsaved_ = true;
  if (Clock::now() - saved_at_ >= interval_) take_checkpoint();
}

bool ResultWriter::save() noexcept {
  try {
    take_checkpoint();
    return state_.structure.file_size > 0;
  } catch (const std::exception& error) {
    context_.log.debug("no new checkpoint: {}", error.what());
    return false;
  }
}

result::Attributes ResultWriter::finish() {
  const std::vector<std::int64_t> rows = assembler_->finish();
  closing_ = true;
  result::Attributes attributes = container_->close(rows, state_.record, context_.stop);
  staged_.publish();
  return attributes;
}

void ResultWriter::take_checkpoint() {
  if (!unsaved_) return;
  if (closing_) throw RunError("the file is already closed");
  state_.structure = container_->capture();
  staged_.sync();
  write_checkpoint(staged_, state_);
  unsaved_ = false;
  saved_at_ = Clock::now();
}

bool ResultWriter::gives_our_values(const std::string& version) const {
  return strverscmp(layout_.same_since.c_str(), version.c_str()) <= 0 &&
         strverscmp(version.c_str(), state_.record.version.c_str()) <= 0;
}

bool ResultWriter::drop_saved_work(const std::string& reason) {
  container_.reset();
  context_.log.warning("{}: starting afresh, since {}", staged_.name().string(), reason);
  return false;
}

bool ResultWriter::resume() {
  const SideFiles& paths = staged_.paths();
  std::optional<Checkpoint> saved = read_checkpoint(staged_);
  if (!saved && std::filesystem::exists(paths.checkpoint))
    return drop_saved_work(paths.checkpoint.string() + " is damaged, or from a later raytrace");
  if (!saved) return staged_.file().size() > 0 && drop_saved_work("an earlier run left no checkpoint");

  const result::Record& ours = state_.record;
  if (!saved->record.is_of(ours.fingerprint, ours.shard))
    return drop_saved_work("the saved work is from another survey or other input data");
  if (!gives_our_values(saved->record.version) || saved->columns != state_.columns)
    return drop_saved_work("the saved work is from raytrace " + saved->record.version);
  if (staged_.file().size() < saved->structure.file_size)
    return drop_saved_work(paths.partial.string() + " is missing or truncated");

  container_.emplace(staged_, layout_, saved->structure);
  for (const Column& column : layout_.columns)
    container_->read_back(column, saved->bytes.at(layout_.index_of(column)), context_.stop);
  if (!saved->checksums.empty() && saved->checksums != container_->checksums())
    return drop_saved_work(paths.partial.string() + " is damaged: its values fail their checksums");

  saved->record.version = ours.version;
  state_ = std::move(*saved);
  assembler_.emplace(layout_, state_, container_->writer());
  return true;
}

void ResultWriter::start() {
  staged_.clear();
  warn_if_short_of_space(context_.log, staged_, layout_.likely_bytes());
  container_.emplace(staged_, layout_);
  assembler_.emplace(layout_, state_, container_->writer());
  assembler_->start(context_.stop);
}

}  // namespace raytrace::store
