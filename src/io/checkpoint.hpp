#pragma once

#include <optional>
#include <vector>

#include "io/container.hpp"
#include "io/record.hpp"

namespace raytrace::io {

/// With the values in the partial file, all that a later run needs to go on.
struct Checkpoint {
  Record record;
  std::string columns;                          ///< names, types and shapes, to be sure that they match
  std::vector<std::int64_t> bytes;              ///< finished so far, for each column
  std::vector<std::vector<std::int64_t>> sums;  ///< for each column; empty unless it is a sum
  Structure structure;
};

/// Replaces the last checkpoint atomically. The values that it vouches for must be synced first.
void write_checkpoint(const StagedFile& staged, const Checkpoint& checkpoint);

/// Nothing if there is none, if it is damaged, or if the partial file has lost values since.
std::optional<Checkpoint> read_checkpoint(const StagedFile& staged);

}  // namespace raytrace::io
