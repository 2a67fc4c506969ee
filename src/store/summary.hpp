#pragma once

#include <filesystem>
#include <string>

#include "base/log.hpp"

namespace raytrace::store {

/// A few lines to close a run: rays by status, accuracy, arrivals, timings. No final newline.
std::string summarize(const std::filesystem::path& result);

/// The summary, the result's origin and a table of its datasets. Throws InputError if it is no result, or
/// a damaged one.
std::string describe(const Log& log, const std::filesystem::path& result);

}  // namespace raytrace::store
