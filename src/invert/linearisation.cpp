#include "invert/linearisation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "invert/matching.hpp"

namespace raytrace::invert {

Linearisation::Linearisation(const Context& context, const survey::Survey& survey,
                             result::MemoryResult traced)
    : context_(&context), traced_(std::move(traced)), unknowns_(survey.inversion->unknowns()) {
  const auto ends = traced_.at("jacobian/indptr").as<std::int64_t>();
  const auto nodes = traced_.at("jacobian/indices").as<std::int32_t>();
  const auto values = traced_.at("jacobian/data").as<float>();
  for (std::size_t i = 0; i + 1 < ends.size(); ++i)
    rows_.push_back(
        {nodes.subspan(ends[i], ends[i + 1] - ends[i]), values.subspan(ends[i], ends[i + 1] - ends[i])});

  const survey::Matcher matcher = match_picks(*survey.picks, traced_);
  for (const survey::Pick& pick : survey.picks->rows) {
    const survey::Match& match = matcher.matches()[times_.size()];
    const double residual = pick.time - match.time, weight = 1 / square(pick.error);
    times_.push_back(match.time);
    misfit_.add(pick, match);
    if (!match.exists()) continue;
    rows_[match.arrival].weight += weight;
    rows_[match.arrival].weighted_residual += weight * residual;
  }
  std::erase_if(rows_, [](const Row& row) { return row.weight == 0; });
}

/// Rows are summed in shares that do not depend on the number of threads, and so neither do the bits.
template <class AddRow>
Vector Linearisation::sum_over_rows(AddRow add_row) const {
  constexpr std::int64_t least_rows_a_share = 2000;  // about what starting a thread costs
  constexpr std::int64_t most_shares = 64;
  const std::int64_t rows = std::ssize(rows_);
  const std::int64_t shares = std::clamp<std::int64_t>(rows / least_rows_a_share, 1, most_shares);
  Matrix sums = Matrix::Zero(unknowns_, shares);
  parallel_for(context_->threads, shares, 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t share = begin; share < end; ++share) {
      context_->stop.throw_if_made();
      for (std::int64_t i = rows * share / shares; i < rows * (share + 1) / shares; ++i)
        add_row(rows_[i], sums.col(share).data());
    }
  });
  return sums.rowwise().sum();
}

Vector Linearisation::gradient() const {
  return sum_over_rows([](const Row& row, double* sum) {
    for (std::size_t i = 0; i < row.nodes.size(); ++i)
      sum[row.nodes[i]] += row.weighted_residual * row.values[i];
  });
}

// Both products at once, so that the matrix comes from memory only once.
Vector Linearisation::normal_times(const Vector& v) const {
  return sum_over_rows([&](const Row& row, double* sum) {
    const auto term = [&](std::size_t i) { return row.values[i] * v[row.nodes[i]]; };
    const std::size_t half = row.nodes.size() / 2;
    double first = row.nodes.size() % 2 == 0 ? 0 : term(2 * half), second = 0;  // two sums add side by side
    for (std::size_t i = 0; i < half; ++i) {
      first += term(2 * i);
      second += term(2 * i + 1);
    }
    const double delay = row.weight * (first + second);
    for (std::size_t i = 0; i < row.nodes.size(); ++i) sum[row.nodes[i]] += delay * row.values[i];
  });
}

Vector Linearisation::normal_diagonal() const {
  return sum_over_rows([](const Row& row, double* sum) {
    for (std::size_t i = 0; i < row.nodes.size(); ++i)
      sum[row.nodes[i]] += row.weight * square<double>(row.values[i]);
  });
}

Vector Linearisation::time_spent() const {
  return sum_over_rows([](const Row& row, double* sum) {
    for (std::size_t i = 0; i < row.nodes.size(); ++i) sum[row.nodes[i]] -= row.values[i];
  });
}

}  // namespace raytrace::invert
