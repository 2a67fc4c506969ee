#pragma once

#include <any>
#include <array>
#include <map>
#include <optional>
#include <string>

#include "formats/picks/pick_file.hpp"
#include "input/node.hpp"
#include "model/range.hpp"
#include "model/to_map.hpp"

namespace raytrace::input {

/// The ground that a grid or a model covers, in the survey's coordinates.
struct Extent {
  model::Range x, z;
  model::Range y = {};                      ///< empty in 2-D
  std::optional<model::ToMap> to_map = {};  ///< as Survey has it

  std::array<double, 6> ends() const { return {x.low, x.high, y.low, y.high, z.low, z.high}; }
};

/// What was made of a survey's costly values (the model, its fields and tops, points, pairs), by their key
/// paths, so that the survey can be read again after a change without going back to their files and arrays.
struct Memo {
  struct Entry {
    Node resolved;
    std::any made;
  };

  std::map<std::string, std::shared_ptr<const Entry>> entries;
  std::map<std::string, Extent> grids;  ///< of the fields that have one, which may give the model's extent
  Extent extent;                        ///< the model's, for which the entries were made
  std::shared_ptr<const formats::PickFile> picks;  ///< as parsed, for a model of this dimension
  bool picks_are_3d = false;
  bool model_follows_stations = false;  ///< its surface is drawn through them

  /// Every entry is in the model's coordinates, so none outlasts a change of its extent.
  void set_extent(const Extent& now) {
    if (now.ends() != extent.ends() || now.to_map != extent.to_map) entries.clear();
    extent = now;
  }

  /// Forgets the key and every key that holds it: an entry stands for all that lies under its path.
  void forget(const std::string& path) {
    for (std::size_t end = 0; end != std::string::npos;) {
      end = path.find_first_of(".[", end + 1);
      entries.erase(path.substr(0, end));
      grids.erase(path.substr(0, end));
    }
  }
};

}  // namespace raytrace::input
