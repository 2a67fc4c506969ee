#pragma once

#include <string_view>

namespace raytrace::formats {

/// What the values of a grid or column measure. `q` is the quality factor, and `depth` that of a surface.
enum class Quantity { vp, vs, density, q, depth, epsilon, delta, gamma, eta, tilt, tilt_azimuth };

/// As the survey's key spells it.
inline std::string_view name_of(Quantity quantity) {
  constexpr std::string_view names[] = {"vp",    "vs",    "density", "q",    "depth",       "epsilon",
                                        "delta", "gamma", "eta",     "tilt", "tilt_azimuth"};
  return names[static_cast<int>(quantity)];
}

/// These may have either sign.
inline bool is_anisotropy(Quantity quantity) { return quantity >= Quantity::epsilon; }
inline bool is_angle(Quantity quantity) { return quantity >= Quantity::tilt; }
inline bool is_thomsen(Quantity quantity) { return is_anisotropy(quantity) && !is_angle(quantity); }

/// Whether a unit that a file states counts. A pure number's header is often a copy of the velocity's.
inline bool heeds_stated_unit(Quantity quantity, std::string_view unit) {
  return quantity != Quantity::q && (!is_thomsen(quantity) || unit == "%" || unit == "percent");
}

}  // namespace raytrace::formats
