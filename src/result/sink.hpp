#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "result/layout.hpp"

namespace raytrace::result {

/// Named numbers that travel with the data. They become attributes of the result, are kept by
/// checkpoints, and combine when shards merge. "tables/x" names attribute x of group /tables.
struct Tally {
  std::map<std::string, std::int64_t> counts;  ///< these add up
  std::map<std::string, double> seconds;       ///< these add up
  std::map<std::string, double> peaks;         ///< the largest is kept

  void add(const Tally& other) {
    for (const auto& [name, value] : other.counts) counts[name] += value;
    for (const auto& [name, value] : other.seconds) seconds[name] += value;
    for (const auto& [name, value] : other.peaks) {
      if (double& peak = peaks[name]; value > peak) peak = value;
    }
  }
};

/// Takes a result's data in order, from one thread. Values are of the column's declared type.
class Sink {
 public:
  virtual ~Sink() = default;

  /// Appends values, which need not be whole rows. An offsets column counts from 0 at the present end
  /// of its slices, so it is appended before them.
  virtual void append(const Column& column, std::span<const std::byte> values) = 0;

  /// Adds to the totals of a sum; it takes effect at the next commit.
  virtual void add(const Column& column, std::span<const std::int64_t> values) = 0;

  /// Marks all that came so far as finished work, from which a later run can go on, and adds the tally.
  /// Checkpoints save the state at a commit, and are taken here when one is due.
  virtual void commit(const Tally& tally) = 0;

  /// The sum of every committed tally, those of an interrupted run included.
  virtual const Tally& tally() const = 0;
};

}  // namespace raytrace::result
