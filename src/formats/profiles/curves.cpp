#include "formats/profiles/curves.hpp"

#include <algorithm>

namespace raytrace::formats {
namespace {

/// By Quantity, with words set between spaces.
constexpr std::string_view curve_names[] = {" pvel velp pvelocity pwave pwavevelocity vint intervalvelocity ",
                                            " svel vels svelocity swave swavevelocity shearvelocity ",
                                            " rhob rhoz den zden bulkdensity ", ""};
constexpr std::string_view sonic_names[] = {" dt dtc dtco dtp dt4p ac sonic ", " dts dtsm dtsh dt4s acs ", "",
                                            ""};

/// From Quantity::epsilon on.
constexpr std::string_view anisotropy_names[] = {
    " epsilon eps ", " delta del ", " gamma ", " eta ", " tilt theta dip ", " tiltazimuth azimuth phi "};

bool is_listed(std::string_view words, const Heading& heading) {
  return words.find(" " + heading.name + " ") != std::string_view::npos;
}

std::vector<std::size_t> listed_columns(std::string_view words, const Headings& headings) {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < headings.size(); ++i) {
    if (is_listed(words, headings[i])) columns.push_back(i);
  }
  return columns;
}

}  // namespace

std::vector<std::size_t> find_curves(const Headings& headings, Quantity quantity) {
  const auto index = static_cast<std::size_t>(quantity);
  if (is_anisotropy(quantity))
    return listed_columns(anisotropy_names[index - static_cast<std::size_t>(Quantity::epsilon)], headings);
  constexpr Role roles[] = {Role::vp, Role::vs, Role::density, Role::q};
  std::vector<std::size_t> columns = find_columns(headings, roles[index]);
  // A bare "velocity" or "slowness" is that of P waves.
  if (quantity == Quantity::vs)
    std::erase_if(columns, [&](std::size_t i) { return names(headings[i], Role::vp); });
  for (const std::string_view words : {curve_names[index], sonic_names[index]}) {
    if (columns.empty()) columns = listed_columns(words, headings);
  }
  return columns;
}

bool names_a_quantity(const Heading& heading) {
  constexpr Quantity quantities[] = {Quantity::vp, Quantity::vs, Quantity::density, Quantity::q};
  return std::ranges::any_of(quantities,
                             [&](Quantity quantity) { return !find_curves({heading}, quantity).empty(); });
}

bool is_slowness(const Heading& heading) {
  return heading.name.ends_with("slowness") ||
         std::ranges::any_of(sonic_names, [&](std::string_view words) { return is_listed(words, heading); });
}

}  // namespace raytrace::formats
