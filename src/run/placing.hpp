#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "run/placed_data.hpp"
#include "survey/survey.hpp"

/// What placing a model takes in either dimension.
namespace raytrace::run {

/// A ray this share of the model's size past a boundary is on it: well over a double's rounding, and well
/// under Model::rounding.
inline constexpr double boundary_slack = 1e-12;
/// In model sizes: the top that closes the last layer, which no step reaches.
inline constexpr double far_below = 4;

/// A struct of doubles as the same struct of T.
template <class T, class Narrow, class Wide>
void narrow(const Wide& wide, Narrow& result) {
  constexpr std::size_t count = sizeof(Wide) / sizeof(double);
  const auto from = std::bit_cast<std::array<double, count>>(wide);
  std::array<T, count> to;
  std::transform(from.begin(), from.end(), to.begin(), [](double value) { return static_cast<T>(value); });
  result = std::bit_cast<Narrow>(to);
}

inline std::span<const std::byte> coefficients_of(const model::Grid& grid) {
  return std::visit([](const auto& all) { return std::as_bytes(std::span(all)); }, grid.values);
}

inline const physics::Phase* place_phases(const survey::Survey& survey, PlacedData& data) {
  std::vector<physics::Phase> phases;
  for (const survey::Phase& phase : survey.phases)
    phases.push_back({phase.wave, data.copy(phase.events), static_cast<int>(phase.events.size())});
  return data.copy(phases);
}

}  // namespace raytrace::run
