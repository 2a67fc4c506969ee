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
};

/// Replaces the last checkpoint atomically. The values that it vouches for must be synced first.
void write_checkpoint(const StagedFile& staged, const Checkpoint& checkpoint);

/// Nothing if there is none, if it is damaged, or if the partial file has lost values since.
std::optional<Checkpoint> read_checkpoint(const StagedFile& staged);

}  // namespace raytrace::store
