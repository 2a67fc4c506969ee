#pragma once

#include <filesystem>
#include <vector>

#include "formats/earths/earth_rows.hpp"
#include "formats/key_error.hpp"

namespace raytrace::formats {

enum class EarthFormat { tvel, nd };

/// Reads TauP's formats as TauP and ObsPy do. EarthRows::finish says what holds of the rows. Throws KeyError.
std::vector<EarthRow> read_earth_table(const std::filesystem::path& file, EarthFormat format,
                                       const Log& log = {});

}  // namespace raytrace::formats
