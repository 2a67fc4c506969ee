#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "trace/layout.hpp"

namespace raytrace::io {

inline constexpr std::int64_t most_shards = 1'000'000;

/// Reads the value of --shard: "K/N", or "auto" for the rank that srun or mpirun gave. Throws InputError.
trace::Shard parse_shard(std::string_view text);

/// This process's number among those that srun or mpirun started on this machine.
std::optional<int> local_rank();

/// out.h5 becomes out.K-of-N.h5.
std::filesystem::path shard_file(const std::filesystem::path& file, const trace::Shard& shard);

}  // namespace raytrace::io
