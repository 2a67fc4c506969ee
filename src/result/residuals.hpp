#pragma once

#include <functional>
#include <string>

#include "base/log.hpp"
#include "result/assembler.hpp"
#include "survey/survey.hpp"

/// /residuals. Picks come in their file's order and arrivals by shot, so the picks are stored as constants,
/// and matched to /arrivals when a result is closed: after one run, several, or a merge alike.
namespace raytrace::result {

/// Gets values from a byte offset within a column.
using ReadColumn = std::function<void(const Column&, std::int64_t offset, std::span<std::byte> values)>;

/// Fills the derived columns once all others are whole, with so many rows each. Returns the group's
/// attributes, which count the shard's own picks; none if the result has no picks.
Attributes derive_residuals(const Layout& layout, const std::vector<std::int64_t>& rows, const Shard& shard,
                            const ReadColumn& read, const WriteColumn& write);

/// "rms 0.56 ms, chi2 1.2; 2 of 714 picks have no arrival", from a result's attributes. Empty without picks.
std::string misfit_text(const Attributes& attributes);

void warn_of_unmatched_picks(const Log& log, const survey::Survey& survey, const Attributes& attributes);

}  // namespace raytrace::result
