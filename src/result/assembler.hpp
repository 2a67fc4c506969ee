#pragma once

#include <functional>
#include <vector>

#include "base/stop.hpp"
#include "result/record.hpp"

/// What turns a sink's calls into each column's bytes, whether those go to a file or to memory.
namespace raytrace::result {

/// Puts values at a byte offset within a column.
using WriteColumn =
    std::function<void(const Column&, std::int64_t offset, std::span<const std::byte> values)>;

/// How far a result had come at its last commit.
struct Committed {
  Record record;
  std::vector<std::int64_t> bytes;              ///< finished so far, for each column
  std::vector<std::vector<std::int64_t>> sums;  ///< for each column; empty unless it is a sum
};

/// append, add and commit are those of Sink.
class Assembler {
 public:
  /// Goes on from `committed`, and keeps it up to date. That and the layout must outlive the assembler.
  Assembler(const Layout& layout, Committed& committed, WriteColumn write);

  /// Begins a result afresh, and writes every column that the layout can fill by itself.
  void start(const StopRequest& stop);

  void append(const Column& column, std::span<const std::byte> values);
  void add(const Column& column, std::span<const std::int64_t> values);
  void commit(const Tally& tally);

  /// Writes the sums, and returns the rows of each column.
  std::vector<std::int64_t> finish();

 private:
  void put(const Column& column, std::span<const std::byte> values);
  void fill(const Column& column, const StopRequest& stop);

  const Layout& layout_;
  Committed& committed_;
  WriteColumn write_;
  std::vector<std::int64_t> bytes_;               ///< written to each column, committed or not
  std::vector<std::vector<std::int64_t>> added_;  ///< to each sum since the last commit
  std::vector<std::int64_t> offsets_;
};

/// Writes a sum and every column that is scaled from it.
void write_sum(const Layout& layout, const Column& sum, std::span<const std::int64_t> totals,
               const WriteColumn& write);

/// The attributes that are known only at the end: the record's, and the shapes of sparse matrices.
Attributes closing_attributes(const Layout& layout, const std::vector<std::int64_t>& rows,
                              const Record& record);

}  // namespace raytrace::result
