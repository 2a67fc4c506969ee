#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "physics/laws/transversely_isotropic.hpp"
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

/// Calls visit(field, parameter) for each of a block's or a layer's fields that the survey's rays are traced
/// through. An isotropic layer has no fields of anisotropy, which are then 0.
template <class Rock, class Visit>
void for_each_traced(const Rock& rock, std::span<const physics::Wave> waves, bool is_anisotropic,
                     Visit visit) {
  constexpr int dimension = std::is_same_v<Rock, model::Block> ? 2 : 3;
  using Law = physics::TransverselyIsotropic<dimension>;
  for (const physics::Wave wave : waves) {
    if (!is_anisotropic) {
      visit(rock.velocity(wave), 0);
    } else if (rock.anisotropy == nullptr) {
      visit(wave == physics::Wave::sh ? rock.vs : rock.vp, Law::of_vp);
      visit(rock.vs, Law::of_vs);
    } else {
      for (int k = 0; k < Law::parameters; ++k) visit(Law::field(rock, wave, k), k);
    }
  }
}

inline const physics::Phase* place_phases(const survey::Survey& survey, PlacedData& data) {
  std::vector<physics::Phase> phases;
  for (const survey::Phase& phase : survey.phases)
    phases.push_back({phase.wave, data.copy(phase.events), static_cast<int>(phase.events.size())});
  return data.copy(phases);
}

}  // namespace raytrace::run
