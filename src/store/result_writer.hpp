#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "base/context.hpp"
#include "store/checkpoint.hpp"
#include "store/destination.hpp"

namespace raytrace::store {

/// Streams a result to disk, in a way that a later run can take up wherever this one dies.
/// Failed writes throw RunError. Destroying it before finish() keeps the last checkpoint, or else nothing.
class ResultWriter final : public result::Sink {
 public:
  /// Locks the destination and takes up matching, undamaged saved work, which tally() then shows. Writes
  /// every column that the layout can fill by itself. Columns passed later must be those of `layout`, which,
  /// like the context, must outlive the writer. Throws InputError if the destination is unwritable or taken,
  /// and Interrupted.
  ResultWriter(const Context& context, const Destination& destination, const result::Layout& layout,
               const result::Engine& engine, double checkpoint_seconds);

  void append(const result::Column& column, std::span<const std::byte> values) override {
    assembler_->append(column, values);
  }
  void add(const result::Column& column, std::span<const std::int64_t> values) override {
    assembler_->add(column, values);
  }
  void commit(const result::Tally& tally) override;
  const result::Tally& tally() const override { return state_.record.tally; }

  /// Saves the work up to the last commit, after a signal or any failure. False if there is no such work, or
  /// if it could not be saved, in which case the checkpoint before it stands.
  bool save() noexcept;

  /// Gives the whole, synced result its name and removes the side files. Returns the attributes that
  /// are known only at the end.
  result::Attributes finish();

 private:
  using Clock = std::chrono::steady_clock;

  void start();
  /// False if there is no saved work, or, with a warning, if it does not serve.
  bool resume();
  /// Always false.
  bool drop_saved_work(const std::string& reason);
  bool gives_our_values(const std::string& version) const;
  void take_checkpoint();

  const Context& context_;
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

}  // namespace raytrace::store
