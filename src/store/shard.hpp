#pragma once

#include <filesystem>
#include <string_view>

#include "result/layout.hpp"

namespace raytrace::store {

inline constexpr std::int64_t most_shards = 1'000'000;

/// Reads "K/N". Throws InputError.
result::Shard parse_shard(std::string_view text);

/// out.h5 becomes out.K-of-N.h5.
std::filesystem::path shard_file(const std::filesystem::path& file, const result::Shard& shard);

}  // namespace raytrace::store
