#pragma once

#include <optional>
#include <string_view>

#include "store/checkpoint.hpp"

/// The checkpoints of raytrace 1.0, which are read but never written.
namespace raytrace::store {

inline constexpr std::string_view checkpoint_v1_signature = "raytrace checkpoint 1\n";

/// From a whole file that starts with the signature. Nothing if it is damaged.
std::optional<Checkpoint> migrate_checkpoint_v1(std::string_view bytes);

}  // namespace raytrace::store
