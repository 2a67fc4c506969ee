#pragma once

#include <memory>

#include "formats/picks/pick_file.hpp"
#include "input/earth.hpp"
#include "input/value.hpp"
#include "survey/survey.hpp"

/// Picks are read in two stages, because their file may give the stations and through them the model's
/// surface, while their rows name stations and phases that need the model.
namespace raytrace::input {

/// The keys of picks that the survey itself lists, in the place of a file.
inline constexpr std::string_view pick_list_keys[] = {"shot", "receiver", "phase", "t", "error"};

/// Whether a key's path is one of those.
bool is_pick_list(std::string_view path);

/// Whether a change at this path under `picks` leaves what open_picks made as it is.
bool only_interprets_picks(std::string_view path);

Section picks_section(const Value& value);

/// The first stage: the rows as written. Null if the survey has no picks.
std::shared_ptr<const formats::PickFile> open_picks(const Section& root, LengthUnit units, bool is_3d);

/// open_picks for lists. A row's `line` is its index. Errors are left to the second stage.
formats::PickFile read_pick_lists(const Section& section);

/// Leaves the lists as the resolved survey has them, also when a memo has spared their reading.
void resolve_pick_lists(const Section& section, const std::string& digest);

/// A list or an array of `count` numbers.
std::vector<double> read_pick_numbers(const Value& list, std::size_t count);

/// Gives the survey a file's shots and receivers. Its own, if it has any, must be at the same x and y.
void take_stations(const Section& root, const formats::PickStations& stations, const Earth& earth,
                   survey::Survey& survey);

/// The phases that picks may be.
struct PickPhases {
  static constexpr int left_out = -1;

  std::vector<std::vector<int>> groups;
  std::vector<int> of_label;  ///< the group of each of the file's labels; just one if it has none
};

PickPhases read_pick_phases(const Section& section, const formats::LabelColumn& column,
                            const std::vector<survey::Phase>& phases);

/// The second stage: sets the survey's picks and pairs. Needs its stations and phases.
void read_picks(const Value& value, const formats::PickFile& file, survey::Survey& survey);

}  // namespace raytrace::input
