#include "survey/picked_pairs.hpp"

#include <algorithm>
#include <utility>

namespace raytrace::survey {
namespace {

constexpr auto has_earlier_pair = [](const PickedPairs::Entry& a, const PickedPairs::Entry& b) {
  return std::pair(a.shot, a.receiver) < std::pair(b.shot, b.receiver);
};

}  // namespace

PickedPairs::PickedPairs(const Picks& picks) {
  entries_.reserve(picks.rows.size());
  for (const Pick& pick : picks.rows)
    entries_.push_back({pick.shot, pick.receiver, pick.group, static_cast<int>(entries_.size())});
  if (!std::ranges::is_sorted(entries_, has_earlier_pair)) std::ranges::sort(entries_, has_earlier_pair);
}

std::span<const PickedPairs::Entry> PickedPairs::of(int shot, int receiver) const {
  const auto [first, end] =
      std::equal_range(entries_.begin(), entries_.end(), Entry{shot, receiver}, has_earlier_pair);
  return {first, end};
}

}  // namespace raytrace::survey
