#include "survey/residuals.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace raytrace::survey {
namespace {

std::int64_t pair_key(int shot, int receiver) { return std::int64_t{shot} << 32 | receiver; }

double mean_or_nan(double sum, std::int64_t count) {
  return count > 0 ? sum / static_cast<double>(count) : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

Matcher::Matcher(const Picks& picks) : picks_(picks) {
  by_pair_.reserve(picks.rows.size());
  matches_.reserve(picks.rows.size());
  for (const Pick& pick : picks.rows) {
    by_pair_.emplace_back(pair_key(pick.shot, pick.receiver), static_cast<int>(matches_.size()));
    matches_.push_back({.phase = picks.groups[pick.group].front()});
  }
  if (!std::is_sorted(by_pair_.begin(), by_pair_.end())) std::sort(by_pair_.begin(), by_pair_.end());
}

void Matcher::add(int shot, int receiver, int phase, double time) {
  const std::int64_t key = pair_key(shot, receiver);
  assert(next_ == 0 || by_pair_[next_ - 1].first < key);
  while (next_ < by_pair_.size() && by_pair_[next_].first < key) ++next_;
  for (std::size_t i = next_; i < by_pair_.size() && by_pair_[i].first == key; ++i) {
    const int pick = by_pair_[i].second;
    const std::vector<int>& group = picks_.groups[picks_.rows[pick].group];
    Match& match = matches_[pick];
    if ((!match.exists() || time < match.time) && std::binary_search(group.begin(), group.end(), phase))
      match = {arrivals_, time, phase};
  }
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
