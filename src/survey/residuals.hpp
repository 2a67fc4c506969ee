#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "survey/picked_pairs.hpp"

/// Comparing picks with arrivals.
namespace raytrace::survey {

/// The earliest arrival that a pick may be. Of two that are as early, it is the first.
struct Match {
  std::int64_t arrival = -1;  ///< its row in /arrivals; -1 if there is none
  double time = std::numeric_limits<double>::quiet_NaN();
  int phase = 0;  ///< with no arrival, the first of the pick's group

  bool exists() const { return arrival >= 0; }
  /// Gives way to a later row of /arrivals, if that is earlier and of one of the pick's sorted phases.
  void consider(const Match& row, const std::vector<int>& phases);
};

/// Matches picks to arrivals that stream past. The picks must outlive it.
class Matcher {
 public:
  static constexpr std::size_t bytes_a_pick = sizeof(Match) + sizeof(PickedPairs::Entry);

  explicit Matcher(const Picks& picks);

  /// Takes the next row of /arrivals.
  void add(int shot, int receiver, int phase, double time);

  /// One for each pick, in their order.
  const std::vector<Match>& matches() const { return matches_; }

 private:
  const Picks& picks_;
  PickedPairs pairs_;
  std::int64_t arrivals_ = 0;
  std::vector<Match> matches_;
};

/// How well picks are fitted. The means are over those with an arrival, and NaN if none has one.
class Misfit {
 public:
  void add(const Pick& pick, const Match& match);

  std::int64_t matched() const { return matched_; }
  std::int64_t unmatched() const { return unmatched_; }
  /// Of observed less predicted time, in seconds.
  double rms() const;
  /// The mean of (residual / error)^2.
  double chi2() const;

 private:
  std::int64_t matched_ = 0, unmatched_ = 0;
  double squares_ = 0, weighted_squares_ = 0;
};

}  // namespace raytrace::survey
