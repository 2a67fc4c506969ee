#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "run/pipeline.hpp"

namespace raytrace::products {

/// A station's index, with its name if it has one.
std::string station_text(const survey::Points& stations, int index);

/// "3 to 7, 12", of rising indices.
std::string runs_text(const survey::Points& stations, const std::vector<int>& numbers, int most_runs);

/// Where the search of one shot, over all its phases, stopped short.
struct ShotDoubts {
  std::int64_t tubes = 0;      ///< that are unresolved
  std::vector<int> receivers;  ///< that may lack an arrival, in any order and perhaps repeated
};

/// Names the shots and receivers that may lack arrivals as they are found, and tallies them. Workers share
/// it.
class MissingArrivals {
 public:
  /// `shot` is of the batch.
  void report(const run::Batch& batch, int shot, ShotDoubts doubts);

 private:
  std::atomic<int> shots_named_ = 0;
};

/// Sums up, at the end of a run.
void warn_of_missing_arrivals(const Log& log, const survey::Survey& survey, result::Tally tally);

}  // namespace raytrace::products
