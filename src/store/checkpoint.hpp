#pragma once

#include <optional>
#include <vector>

#include "result/assembler.hpp"
#include "store/container.hpp"

namespace raytrace::store {

/// With the values in the partial file, all that a later run needs to go on.
struct Checkpoint : result::Committed {
  std::string columns;  ///< names, types and shapes, to be sure that they match
  Structure structure;
  std::vector<std::int64_t> checksums;  ///< of each column's finished bytes; none before checkpoint version 3
};

/// Replaces the last checkpoint atomically. The values that it vouches for must be synced first.
void write_checkpoint(StagedFile& staged, const Checkpoint& checkpoint);

/// Nothing if there is none, or if it is damaged or of a later version.
std::optional<Checkpoint> read_checkpoint(const StagedFile& staged);

}  // namespace raytrace::store
