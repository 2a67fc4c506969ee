#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "survey/picks.hpp"

namespace raytrace::survey {

/// Which groups of phases each pair of shot and receiver has picks of.
class PickedPairs {
 public:
  struct Entry {
    int shot, receiver, group;

    auto operator<=>(const Entry&) const = default;
  };

  explicit PickedPairs(const Picks& picks) {
    for (const Pick& pick : picks.rows) entries_.push_back({pick.shot, pick.receiver, pick.group});
    std::sort(entries_.begin(), entries_.end());
    entries_.erase(std::unique(entries_.begin(), entries_.end()), entries_.end());
  }

  std::span<const Entry> of(int shot, int receiver) const {
    const auto pair_of = [](const Entry& entry) { return std::pair(entry.shot, entry.receiver); };
    const auto found = std::ranges::equal_range(entries_, std::pair(shot, receiver), {}, pair_of);
    return {found.begin(), found.end()};
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace raytrace::survey
