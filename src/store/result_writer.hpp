#pragma once

#include <memory>
#include <string>

#include "base/context.hpp"
#include "result/record.hpp"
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
  ~ResultWriter() override;

  void append(const result::Column& column, std::span<const std::byte> values) override;
  void add(const result::Column& column, std::span<const std::int64_t> values) override;
  void commit(const result::Tally& tally) override;
  const result::Tally& tally() const override;

  /// Saves the work up to the last commit, after a signal or any failure. False if there is no such work, or
  /// if it could not be saved, in which case the checkpoint before it stands.
  bool save() noexcept;

  /// Gives the whole, synced result its name and removes the side files. Returns the attributes that
  /// are known only at the end.
  result::Attributes finish();

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace raytrace::store
