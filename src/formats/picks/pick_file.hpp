#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/tables/labels.hpp"
#include "formats/tables/point_table.hpp"

/// Readers of picked traveltimes. They log what they found, and throw KeyError.
namespace raytrace::formats {

inline constexpr std::int64_t most_picks = 50'000'000;  ///< some 6 GB once read and traced

struct PickRequest {
  std::filesystem::path file;
  LengthUnit survey_units = LengthUnit::m;
  std::vector<std::string> columns;  ///< the survey's `columns`, which override a table's header; or empty
  Log log;
  bool is_3d = false;
};

/// In the survey's units. Points with no z are on the surface.
struct PickStations {
  PointTable shots, receivers;
};

/// At least one pick, in the file's order.
struct PickFile {
  std::optional<PickStations> stations;  ///< if the file gives them
  /// If the file gives the stations, these have no labels, and their rows are the stations' numbers.
  LabelColumn shots, receivers;
  LabelColumn shot_names, receiver_names;  ///< of a table that has them beside those; else empty
  LabelColumn phases;                      ///< empty if the file gives none
  std::vector<double> times;               ///< seconds, finite
  std::vector<double> errors;       ///< seconds, or NaN for an empty cell; empty if the file gives none
  std::vector<std::int64_t> lines;  ///< of each pick, from 1
};

/// A text table of shot, receiver and time, and perhaps phase and error.
PickFile read_pick_table(const PickRequest& request);

/// pyGIMLi's unified data format. Every sensor is both a shot and a receiver.
PickFile read_sgt(const PickRequest& request);

/// rayinvr's tx.in. Shots are numbered as they first appear, receivers by rising x; phases are its codes.
PickFile read_rayinvr_picks(const PickRequest& request);

}  // namespace raytrace::formats
