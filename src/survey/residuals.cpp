#include "survey/residuals.hpp"

#include <algorithm>
#include <cmath>

namespace raytrace::survey {
namespace {

double mean_or_nan(double sum, std::int64_t count) {
  return count > 0 ? sum / static_cast<double>(count) : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

void Match::consider(const Match& row, const std::vector<int>& phases) {
  if ((!exists() || row.time < time) && std::ranges::binary_search(phases, row.phase)) *this = row;
}

Matcher::Matcher(const Picks& picks) : picks_(picks), pairs_(picks) {
  matches_.reserve(picks.rows.size());
  for (const Pick& pick : picks.rows) matches_.push_back({.phase = picks.groups[pick.group].front()});
}

void Matcher::add(int shot, int receiver, int phase, double time) {
  for (const PickedPairs::Entry& entry : pairs_.of(shot, receiver))
    matches_[entry.pick].consider({arrivals_, time, phase}, picks_.groups[entry.group]);
  ++arrivals_;
}

void Misfit::add(const Pick& pick, const Match& match) {
  ++(match.exists() ? matched_ : unmatched_);
  if (!match.exists()) return;
  const double residual = pick.time - match.time;
  squares_ += residual * residual;
  weighted_squares_ += (residual / pick.error) * (residual / pick.error);
}

double Misfit::rms() const { return std::sqrt(mean_or_nan(squares_, matched_)); }

double Misfit::chi2() const { return mean_or_nan(weighted_squares_, matched_); }

}  // namespace raytrace::survey
