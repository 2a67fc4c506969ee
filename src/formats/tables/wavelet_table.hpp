#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/log.hpp"

namespace raytrace::formats {

/// Three rows or more, whose times rise strictly. Every number is finite, and some amplitude is not 0.
struct WaveletTable {
  std::vector<double> t;  ///< seconds
  std::vector<double> amplitude;
  std::vector<std::int64_t> lines;  ///< of each row in the file, from 1
  bool states_unit = false;         ///< of time
};

/// Reads a text table of time and amplitude. `columns` are the survey's, or empty. Throws KeyError.
WaveletTable read_wavelet_table(const std::filesystem::path& file, const std::vector<std::string>& columns,
                                std::int64_t most_rows, const Log& log);

}  // namespace raytrace::formats
