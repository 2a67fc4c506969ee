#pragma once

#include <memory>
#include <string>

#include "io/destination.hpp"
#include "trace/sink.hpp"

namespace raytrace::io {

/// What traces the rays, for the record.
struct Engine {
  std::string backend;  ///< "cpu" or "cuda"
  std::string detail;   ///< the instruction set or the GPU's name
};

/// Streams a result to disk, in a way that a later run can take up wherever this one dies.
/// Failed writes throw RunError. Destroying it before finish() keeps the last checkpoint, or else nothing.
class ResultWriter final : public trace::Sink {
 public:
  /// Locks the destination and takes up matching saved work, which tally() then shows. Writes every column
  /// that the layout can fill by itself. Columns passed later must be those of `layout`, which must outlive
  /// the writer. Throws InputError if the destination is unwritable or taken, and Interrupted.
  ResultWriter(const Destination& destination, const trace::Layout& layout, const Engine& engine,
               double checkpoint_seconds);
  ~ResultWriter() override;

  void append(const trace::Column& column, std::span<const std::byte> values) override;
  void add(const trace::Column& column, std::span<const std::int64_t> values) override;
  void commit(const trace::Tally& tally) override;
  const trace::Tally& tally() const override;

  /// Saves the work up to the last commit, after a signal or any failure. False if there is no such work, or
  /// if it could not be saved, in which case the checkpoint before it stands.
  bool save() noexcept;

  /// Gives the whole, synced result its name and removes the side files.
  void finish();

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace raytrace::io
