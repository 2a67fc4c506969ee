#include "store/shard_set.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace raytrace::store {
namespace {

namespace fs = std::filesystem;
using Problems = std::vector<Message>;

struct Candidate {
  fs::path file;
  result::Record record;

  auto family() const { return std::tuple(record.fingerprint, record.shard.count, record.version); }
};

/// Most of the files are taken to be right, so that the odd one out is named, wherever it stands.
const Candidate& most_typical(const std::vector<Candidate>& candidates) {
  std::map<decltype(candidates.front().family()), int> members;
  for (const Candidate& candidate : candidates) ++members[candidate.family()];
  return *std::max_element(candidates.begin(), candidates.end(), [&](const Candidate& a, const Candidate& b) {
    return members[a.family()] < members[b.family()];
  });
}

Message why_foreign(const Candidate& odd, const Candidate& typical) {
  const std::string name = odd.file.string();
  const std::string other = typical.file.string();
  if (odd.record.fingerprint != typical.record.fingerprint) {
    return fmt::format("{} is foreign: it is from another survey or other input data than {}", name, other);
  }
  if (odd.record.shard.count != typical.record.shard.count) {
    return fmt::format("{} is foreign: it is one of {} shards, and {} one of {}", name,
                       odd.record.shard.count, other, typical.record.shard.count);
  }
  return fmt::format("{} is foreign: it is from raytrace {}, and {} from {}; trace it again with ", name,
                     odd.record.version, other, typical.record.version) +
         Setting{Option::force};
}

/// As sbatch --array takes them: "1,4-6".
std::string as_ranges(const std::vector<std::int64_t>& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(numbers[first])
                                   : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return text::joined(ranges, ",");
}

void report_missing(const std::vector<fs::path>& files, const Candidate& typical, Problems& problems) {
  constexpr std::size_t most_named = 20;
  const std::string name = typical.file.string();
  const std::string tag = fmt::format(".{}-of-{}", typical.record.shard.index, files.size());
  const auto at = name.rfind(tag);
  std::vector<std::int64_t> missing;
  for (std::int64_t k = 0; k < std::ssize(files); ++k) {
    if (!files[k].empty()) continue;
    missing.push_back(k);
    if (missing.size() > most_named) continue;
    const std::string file = at == std::string::npos
                                 ? ""
                                 : fmt::format(" ({}.{}-of-{}{})", name.substr(0, at), k, files.size(),
                                               name.substr(at + tag.size()));
    problems.emplace_back(fmt::format("shard {}/{} is missing{}", k, files.size(), file));
  }
  if (missing.empty()) return;
  problems.push_back("trace what is missing with " +
                     Setting{Option::shard, fmt::format("K/{}", files.size())} +
                     fmt::format(" for K in {0} (sbatch --array={0})", as_ranges(missing)));
}

std::vector<Candidate> read_candidates(const StopRequest& stop, const std::vector<fs::path>& files,
                                       Problems& problems) {
  std::vector<Candidate> candidates;
  for (const fs::path& file : files) {
    stop.throw_if_made();
    try {
      candidates.push_back({file, ResultFile(file, &stop).record()});
    } catch (const InputError& error) {
      problems.push_back(error.message());
    }
  }
  return candidates;
}

ShardSet arrange(const std::vector<Candidate>& candidates, Problems& problems) {
  const Candidate& typical = most_typical(candidates);
  ShardSet set = {std::vector<fs::path>(typical.record.shard.count),
                  {.fingerprint = typical.record.fingerprint, .version = typical.record.version}};
  for (const Candidate& candidate : candidates) {
    const result::Shard& shard = candidate.record.shard;
    if (candidate.family() != typical.family()) {
      problems.push_back(why_foreign(candidate, typical));
    } else if (fs::path& place = set.files[shard.index]; !place.empty()) {
      problems.emplace_back(fmt::format("shard {}/{} is repeated: {} and {}", shard.index, shard.count,
                                        place.string(), candidate.file.string()));
    } else {
      place = candidate.file;
      set.whole.tally.add(candidate.record.tally);
      for (const std::string& engine : candidate.record.engines) set.whole.note_engine(engine);
    }
  }
  report_missing(set.files, typical, problems);
  return set;
}

void check_values(const StopRequest& stop, const ShardSet& set, Problems& problems) {
  for (std::size_t shard = 0; shard < set.files.size(); ++shard) {
    try {
      set.open(shard, stop).check_values();
    } catch (const InputError& error) {
      problems.push_back(error.message());
    }
  }
}

}  // namespace

ShardSet gather_shards(const StopRequest& stop, const std::vector<fs::path>& files) {
  if (files.empty()) throw InputError("cannot merge: no shards were given");
  Problems problems;
  const std::vector<Candidate> candidates = read_candidates(stop, files, problems);
  ShardSet set = candidates.empty() ? ShardSet() : arrange(candidates, problems);
  if (problems.empty()) check_values(stop, set, problems);  // last, as it reads every shard through
  if (problems.empty()) return set;
  Message all = "cannot merge:";
  for (const Message& problem : problems) all += "\n  " + problem;
  throw InputError(all);
}

}  // namespace raytrace::store
