#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "formats/key_error.hpp"

/// Zelt and Smith's v.in and f.in, as written: km and km/s.
namespace raytrace::formats {

/// A function of x, linear between nodes. One node means a constant; more have strictly rising x.
struct RayinvrNodes {
  std::vector<double> x;
  std::vector<double> values;
  std::int64_t line = 0;  ///< where the group starts, from 1
};

struct RayinvrLayer {
  RayinvrNodes top;
  RayinvrNodes upper_velocity;  ///< 0 continues the layer above; never negative
  RayinvrNodes lower_velocity;  ///< 0 means no vertical gradient; never negative
};

struct RayinvrModel {
  std::vector<RayinvrLayer> layers;  ///< at least one
  RayinvrNodes bottom;
};

/// Reads columns 7 or 8 characters wide, or separated by blanks. Throws KeyError.
RayinvrModel read_rayinvr(const std::filesystem::path& file);

/// The floating reflectors of an f.in, in its order, each of two nodes or more. Throws KeyError.
std::vector<RayinvrNodes> read_rayinvr_reflectors(const std::filesystem::path& file);

}  // namespace raytrace::formats
