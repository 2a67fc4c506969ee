#include "store/result_writer.hpp"

#include <chrono>
#include <cstring>
#include <optional>

#include "base/error.hpp"
#include "base/memory.hpp"
#include "store/checkpoint.hpp"

namespace raytrace::store {
namespace {

using result::Column;
using Clock = std::chrono::steady_clock;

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

class ResultWriter::Work {
 public:
  Work(const Context& context, const Destination& destination, const result::Layout& layout,
       const result::Engine& engine, double checkpoint_seconds)
      : log_(context.log),
        stop_(context.stop),
        layout_(layout),
        interval_(checkpoint_seconds),
        staged_(context.log, destination.file, StagedFile::Start::as_left, context.stop) {
    refuse_other_content(destination);  // again: another process may have finished before we had the lock
    state_.record = result::fresh_record(destination.fingerprint, destination.shard);
    state_.columns = signature_of(layout);
    if (!resume()) start();
    state_.record.begin_run(engine);
    saved_at_ = Clock::now();
  }

  result::Assembler& assembler() { return *assembler_; }
  const result::Tally& tally() const { return state_.record.tally; }

  void commit(const result::Tally& tally) {
    assembler_->commit(tally);
    state_.checksums = container_->checksums();
    unsaved_ = true;
    if (Clock::now() - saved_at_ >= interval_) save();
  }

  bool try_to_save() noexcept {
    try {
      save();
      return state_.structure.file_size > 0;
    } catch (const std::exception& error) {
      log_.debug("no new checkpoint: {}", error.what());
      return false;
    }
  }

  result::Attributes finish() {
    const std::vector<std::int64_t> rows = assembler_->finish();
    closing_ = true;
    result::Attributes attributes = container_->close(rows, state_.record, stop_);
    staged_.publish();
    return attributes;
  }

 private:
  void save() {
    if (!unsaved_) return;
    if (closing_) throw RunError("the file is already closed");
    state_.structure = container_->capture();
    staged_.sync();
    write_checkpoint(staged_, state_);
    unsaved_ = false;
    saved_at_ = Clock::now();
  }

  bool gives_our_values(const std::string& version) const {
    return strverscmp(layout_.same_since.c_str(), version.c_str()) <= 0 &&
           strverscmp(version.c_str(), state_.record.version.c_str()) <= 0;
  }

  /// Always false.
  bool drop_saved_work(const std::string& reason) {
    container_.reset();
    log_.warning("{}: starting afresh, since {}", staged_.name().string(), reason);
    return false;
  }

  bool resume() {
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
      container_->read_back(column, saved->bytes.at(layout_.index_of(column)), stop_);
    if (!saved->checksums.empty() && saved->checksums != container_->checksums())
      return drop_saved_work(paths.partial.string() + " is damaged: its values fail their checksums");

    saved->record.version = ours.version;
    state_ = std::move(*saved);
    assembler_.emplace(layout_, state_, container_->writer());
    return true;
  }

  void start() {
    staged_.clear();
    warn_if_short_of_space(log_, staged_, layout_.likely_bytes());
    container_.emplace(staged_, layout_);
    assembler_.emplace(layout_, state_, container_->writer());
    assembler_->start(stop_);
  }

  const Log& log_;
  const StopRequest& stop_;
  const result::Layout& layout_;
  std::chrono::duration<double> interval_;
  StagedFile staged_;
  std::optional<Container> container_;
  Checkpoint state_;
  std::optional<result::Assembler> assembler_;
  Clock::time_point saved_at_;
  bool unsaved_ = false;
  bool closing_ = false;
};

ResultWriter::ResultWriter(const Context& context, const Destination& destination,
                           const result::Layout& layout, const result::Engine& engine,
                           double checkpoint_seconds)
    : work_(std::make_unique<Work>(context, destination, layout, engine, checkpoint_seconds)) {}

ResultWriter::~ResultWriter() = default;

void ResultWriter::append(const Column& column, std::span<const std::byte> values) {
  work_->assembler().append(column, values);
}

void ResultWriter::add(const Column& column, std::span<const std::int64_t> values) {
  work_->assembler().add(column, values);
}

void ResultWriter::commit(const result::Tally& tally) { work_->commit(tally); }

const result::Tally& ResultWriter::tally() const { return work_->tally(); }

bool ResultWriter::save() noexcept { return work_->try_to_save(); }

result::Attributes ResultWriter::finish() { return work_->finish(); }

}  // namespace raytrace::store
