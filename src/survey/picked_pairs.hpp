#pragma once

#include <span>
#include <vector>

#include "survey/picks.hpp"

namespace raytrace::survey {

/// Which groups of phases each pair of shot and receiver has picks of.
class PickedPairs {
 public:
  struct Entry {
    int shot, receiver, group;
  };

  explicit PickedPairs(const Picks& picks);

  /// One for each pick of the pair.
  std::span<const Entry> of(int shot, int receiver) const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace raytrace::survey
