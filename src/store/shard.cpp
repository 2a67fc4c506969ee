#include "store/shard.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace raytrace::store {

result::Shard parse_shard(std::string_view text) {
  const auto slash = text.find('/');
  const std::optional<std::int64_t> index = text::parse_integer(text.substr(0, slash));
  const std::optional<std::int64_t> count =
      slash == std::string_view::npos ? std::nullopt : text::parse_integer(text.substr(slash + 1));
  const Setting given = {Option::shard, text::excerpt(text)};
  if (!index || !count) throw InputError(given + ": expected K/N, such as 0/8");
  if (*count < 1 || *count > most_shards)
    throw InputError(given + fmt::format(": N is {}, and must be from 1 to {}", *count, most_shards));
  if (*index < 0 || *index >= *count)
    throw InputError(given + fmt::format(": K is {}, and must be from 0 to {}", *index, *count - 1));
  return {*index, *count};
}

std::filesystem::path shard_file(const std::filesystem::path& file, const result::Shard& shard) {
  return file.parent_path() / fmt::format("{}.{}-of-{}{}", file.stem().string(), shard.index, shard.count,
                                          file.extension().string());
}

}  // namespace raytrace::store
