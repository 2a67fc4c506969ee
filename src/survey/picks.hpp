#pragma once

#include <vector>

namespace raytrace::survey {

/// An observed traveltime, and its standard error, in seconds.
struct Pick {
  int shot = 0;
  int receiver = 0;
  int group = 0;  ///< in Picks::groups
  double time = 0;
  double error = 0;
};

struct Picks {
  std::vector<Pick> rows;  ///< in the file's order
  /// The phases that a pick may be, by rising number. It is compared with the earliest arrival of them all.
  std::vector<std::vector<int>> groups;
};

}  // namespace raytrace::survey
