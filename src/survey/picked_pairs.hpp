#pragma once

#include <span>
#include <vector>

#include "survey/picks.hpp"

namespace raytrace::survey {

/// The picks, looked up by shot and receiver.
class PickedPairs {
 public:
  struct Entry {
    int shot, receiver, group;
    int pick;  ///< its row in Picks
  };

  explicit PickedPairs(const Picks& picks);

  /// One for each pick of the pair, in no set order.
  std::span<const Entry> of(int shot, int receiver) const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace raytrace::survey
