#pragma once

#include <optional>
#include <string>

#include "result/layout.hpp"

/// This process's place among those that srun or mpirun started.
namespace raytrace::app {

/// Reads the value of --shard: "K/N", or "auto" for this process's rank. Throws InputError.
result::Shard shard_named(const std::string& text);

/// Its number among those on this machine.
std::optional<int> local_rank();

}  // namespace raytrace::app
