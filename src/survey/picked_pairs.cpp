#include "survey/picked_pairs.hpp"

#include <algorithm>
#include <utility>

namespace raytrace::survey {
namespace {

bool has_earlier_pair(const PickedPairs::Entry& a, const PickedPairs::Entry& b) {
  return std::pair(a.shot, a.receiver) < std::pair(b.shot, b.receiver);
}

}  // namespace

PickedPairs::PickedPairs(const Picks& picks) {
  for (const Pick& pick : picks.rows) entries_.push_back({pick.shot, pick.receiver, pick.group});
  std::sort(entries_.begin(), entries_.end(), has_earlier_pair);
}

std::span<const PickedPairs::Entry> PickedPairs::of(int shot, int receiver) const {
  const auto [first, end] =
      std::equal_range(entries_.begin(), entries_.end(), Entry{shot, receiver, 0}, has_earlier_pair);
  return {first, end};
}

}  // namespace raytrace::survey
