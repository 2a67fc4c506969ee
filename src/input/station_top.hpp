#pragma once

#include <vector>

#include "formats/picks/pick_file.hpp"
#include "input/value.hpp"
#include "model/model.hpp"

/// `top: stations`.
namespace raytrace::input {

/// Reading::stations: from the survey's own shots and receivers, or else those of its picks.
std::vector<StationPlace> stations_with_depths(const Section& root, const formats::PickFile* picks,
                                               LengthUnit units);

/// Straight between the stations, through the highest of those at one x, and level beyond them.
model::Top top_through_stations(const Value& value, const model::Model& model);

}  // namespace raytrace::input
