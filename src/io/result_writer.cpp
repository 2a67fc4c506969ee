#include "io/result_writer.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <optional>
#include <stdexcept>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/stop.hpp"
#include "base/version.hpp"
#include "io/checkpoint.hpp"
#include "io/size_text.hpp"

namespace raytrace::io {
namespace {

using trace::Column;
using trace::Role;
using Clock = std::chrono::steady_clock;

std::string signature_of(const trace::Layout& layout) {
  std::string signature;
  for (const Column& column : layout.columns) {
    signature += fmt::format("{} {} {} {};", column.path, static_cast<int>(column.type),
                             column.dimensions.front().size, column.row_values());
  }
  return signature;
}

/// Narrows doubles in place to the column's type.
std::span<const std::byte> narrowed(std::vector<double>& values, const Column& column) {
  const auto bytes = std::as_writable_bytes(std::span(values));
  const auto narrow_to = [&]<class T>(T /*type*/) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto value = static_cast<T>(values[i]);
      std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
    }
  };
  trace::with_type(column.type, narrow_to);
  return bytes.first(column.row_bytes());
}

void warn_if_short_of_space(const StagedFile& staged, std::int64_t likely_bytes) {
  std::error_code unknown;
  const auto space = std::filesystem::space(staged.paths().partial, unknown);
  if (unknown || space.capacity == 0 || space.available >= static_cast<std::uintmax_t>(likely_bytes)) return;
  log::warning("{} may take about {}, and its disk has {} free", staged.name().string(),
               size_text(likely_bytes), size_text(static_cast<std::int64_t>(space.available)));
}

}  // namespace

class ResultWriter::Work {
 public:
  Work(const Destination& destination, const trace::Layout& layout, const Engine& engine,
       double checkpoint_seconds)
      : layout_(layout),
        interval_(checkpoint_seconds),
        staged_(destination.file, StagedFile::Start::as_left) {
    refuse_other_content(destination);  // again: another process may have finished before we had the lock
    state_.record = {destination.fingerprint, destination.shard, std::string(version())};
    state_.columns = signature_of(layout);
    if (!resume()) start();
    added_.resize(layout.columns.size());
    trace::Tally& tally = state_.record.tally;
    tally.add({.counts = {{"steps", 0}}, .seconds = {{"trace_seconds", 0.0}}});
    tally.counts["resumed_rays"] = tally.counts["rays_traced"];
    state_.record.note_engine(engine.backend + (engine.detail.empty() ? "" : " (" + engine.detail + ")"));
    saved_at_ = Clock::now();
  }

  void append(const Column& column, std::span<const std::byte> values) {
    if (column.role != Role::offsets && column.role != Role::ends) return put(column, values);
    const Column& slices = layout_.slices_of(column);
    const std::int64_t base = bytes_[layout_.index_of(slices)] / slices.row_bytes();
    offsets_.resize(values.size() / sizeof(std::int64_t));
    std::copy(values.begin(), values.end(), std::as_writable_bytes(std::span(offsets_)).begin());
    for (std::int64_t& offset : offsets_) offset += base;
    put(column, std::as_bytes(std::span(offsets_)));
  }

  void add(const Column& column, std::span<const std::int64_t> values) {
    const std::size_t index = layout_.index_of(column);
    if (values.size() != state_.sums.at(index).size())
      throw std::logic_error("wrong size for /" + column.path);
    added_[index].resize(values.size());
    add_into(added_[index], values);
  }

  void commit(const trace::Tally& tally) {
    state_.bytes = bytes_;
    for (std::size_t i = 0; i < added_.size(); ++i) {
      add_into(state_.sums[i], added_[i]);
      added_[i].clear();
    }
    state_.record.tally.add(tally);
    unsaved_ = true;
    if (Clock::now() - saved_at_ >= interval_) save();
  }

  const trace::Tally& tally() const { return state_.record.tally; }

  bool has_checkpoint() const { return state_.structure.file_size > 0; }

  void save() {
    if (!unsaved_) return;
    if (closing_) throw RunError("the file is already closed");
    state_.structure = container_->capture();
    staged_.sync();
    write_checkpoint(staged_, state_);
    unsaved_ = false;
    saved_at_ = Clock::now();
  }

  void finish() {
    for (const Column& column : layout_.columns) {
      if (column.role == Role::sum) container_->write_sum(column, state_.sums[layout_.index_of(column)]);
    }
    const std::vector<std::int64_t> rows = final_rows();
    closing_ = true;
    container_->close(rows, attributes_of(state_.record));
    staged_.publish();
  }

 private:
  static void add_into(std::vector<std::int64_t>& totals, std::span<const std::int64_t> values) {
    for (std::size_t i = 0; i < values.size(); ++i) totals[i] += values[i];
  }

  void put(const Column& column, std::span<const std::byte> values) {
    std::int64_t& written = bytes_.at(layout_.index_of(column));
    container_->write(column, written, values);
    written += std::ssize(values);
  }

  bool resume() {
    std::optional<Checkpoint> saved = read_checkpoint(staged_);
    if (!saved) return false;
    const Record& ours = state_.record;
    const bool same_survey = saved->record.is_of(ours.fingerprint, ours.shard);
    if (!same_survey || saved->record.version != ours.version || saved->columns != state_.columns) {
      log::warning("{}: starting afresh, since the saved work is from {}", staged_.name().string(),
                   same_survey ? "raytrace " + saved->record.version : "another survey or other input data");
      return false;
    }
    state_ = std::move(*saved);
    container_.emplace(staged_, layout_, state_.structure);
    bytes_ = state_.bytes;
    return true;
  }

  void start() {
    staged_.clear();
    warn_if_short_of_space(staged_, layout_.likely_bytes());
    container_.emplace(staged_, layout_);
    bytes_.assign(layout_.columns.size(), 0);
    for (const Column& column : layout_.columns) {
      state_.sums.emplace_back(column.role == Role::sum ? column.rows() * column.row_values() : 0);
      if (column.read_row) fill(column);
      const std::int64_t zero = 0;
      if (column.role == Role::ends) put(column, std::as_bytes(std::span(&zero, 1)));
    }
    state_.bytes = bytes_;
  }

  void fill(const Column& column) {
    std::vector<double> values(column.row_values());
    for (std::int64_t row = 0; row < column.rows(); ++row) {
      throw_if_stopped();
      column.read_row(row, values);
      put(column, narrowed(values, column));
    }
  }

  /// Room that was never written would read as plausible zeros, so every column must be just full.
  std::vector<std::int64_t> final_rows() const {
    std::vector<std::int64_t> rows;
    std::map<std::string, std::int64_t> grown;
    for (const Column& column : layout_.columns) {
      const std::int64_t bytes = bytes_[layout_.index_of(column)];
      rows.push_back(
          column.grows()
              ? grown.try_emplace(column.dimensions.front().name, bytes / column.row_bytes()).first->second
              : column.rows());
      const bool summed = column.role == Role::sum || column.role == Role::scaled;
      if (summed || bytes == rows.back() * column.row_bytes()) continue;
      throw std::logic_error(fmt::format("/{} got {} bytes for {} rows", column.path, bytes, rows.back()));
    }
    return rows;
  }

  const trace::Layout& layout_;
  std::chrono::duration<double> interval_;
  StagedFile staged_;
  std::optional<Container> container_;
  Checkpoint state_;                              ///< as of the last commit
  std::vector<std::int64_t> bytes_;               ///< written to each column, committed or not
  std::vector<std::vector<std::int64_t>> added_;  ///< to each sum since the last commit
  std::vector<std::int64_t> offsets_;
  Clock::time_point saved_at_;
  bool unsaved_ = false;
  bool closing_ = false;
};

ResultWriter::ResultWriter(const Destination& destination, const trace::Layout& layout, const Engine& engine,
                           double checkpoint_seconds)
    : work_(std::make_unique<Work>(destination, layout, engine, checkpoint_seconds)) {}

ResultWriter::~ResultWriter() = default;

void ResultWriter::append(const Column& column, std::span<const std::byte> values) {
  work_->append(column, values);
}

void ResultWriter::add(const Column& column, std::span<const std::int64_t> values) {
  work_->add(column, values);
}

void ResultWriter::commit(const trace::Tally& tally) { work_->commit(tally); }

const trace::Tally& ResultWriter::tally() const { return work_->tally(); }

bool ResultWriter::save() noexcept {
  try {
    work_->save();
    return work_->has_checkpoint();
  } catch (const std::exception& error) {
    log::debug("no new checkpoint: {}", error.what());
    return false;
  }
}

void ResultWriter::finish() { work_->finish(); }

}  // namespace raytrace::io
