#pragma once

#include <vector>

#include "formats/earths/earth_rows.hpp"
#include "formats/profiles/profile.hpp"

namespace raytrace::formats {

struct ProfileEarth {
  std::vector<EarthRow> rows;  ///< as from EarthRows::finish
  bool has_vs = false;
};

/// A profile as a 1-D earth, with vp and whichever of vs, density, Qp and Qs it has. Without vs, that is
/// `vs_per_vp` times vp. Throws KeyError.
ProfileEarth read_profile_earth(const ProfileRequest& request, double vs_per_vp);

}  // namespace raytrace::formats
