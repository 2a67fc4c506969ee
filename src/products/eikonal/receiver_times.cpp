#include "products/eikonal/receiver_times.hpp"

#include <algorithm>
#include <utility>

namespace raytrace::products {

template <int D>
ReceiverTimes<D>::ReceiverTimes(const run::Run& run, const Solver& solver,
                                std::vector<survey::Station> receivers)
    : run_(run),
      solver_(solver),
      receivers_(std::move(receivers)),
      groups_(solver.share_out(std::ssize(receivers_))) {
  if (places() <= solver.room()) kept_ = std::vector<Solutions<D>>(group_count());
}

template <int D>
double ReceiverTimes<D>::spare_bytes() const {
  if (are_kept() || !run_.on_host()) return 0;
  return solver_.bytes_beside(groups_.workers * group_width());
}

template <int D>
void ReceiverTimes<D>::follow(kernels::Queue& queue, std::span<Pair<D>> pairs) {
  const std::vector<std::vector<Pair<D>*>> grouped = by_group(pairs);
  if (are_kept()) {
    keep_all();
    for (std::int64_t i = 0; i < group_count(); ++i)
      follow_pairs<D>(queue, run_.survey, {group(i), true, kept_[i]}, grouped[i]);
    return;
  }
  for_each_group([&](std::int64_t i) {
    if (grouped[i].empty()) return;
    Solutions<D> solutions;
    solver_.solve(group(i), groups_, solutions);
    follow_pairs<D>(*solver_.backend().open_queue(run_.context.stop), run_.survey,
                    {group(i), true, solutions}, grouped[i]);
  });
}

template <int D>
std::span<const survey::Station> ReceiverTimes<D>::group(std::int64_t index) const {
  const auto rest = std::span(receivers_).subspan(index * groups_.size);
  return rest.first(std::min<std::size_t>(groups_.size, rest.size()));
}

template <int D>
std::vector<std::vector<Pair<D>*>> ReceiverTimes<D>::by_group(std::span<Pair<D>> pairs) const {
  std::vector<std::vector<Pair<D>*>> grouped(group_count());
  for (Pair<D>& pair : pairs) grouped[place_among(receivers_, pair.receiver) / groups_.size].push_back(&pair);
  return grouped;
}

template <int D>
void ReceiverTimes<D>::for_each_group(const std::function<void(std::int64_t)>& work) const {
  parallel_for(groups_.workers, group_count(), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) work(i);
  });
}

/// The first batch does it, so that a stage that was already done solves for nothing.
template <int D>
void ReceiverTimes<D>::keep_all() {
  const std::scoped_lock lock(mutex_);
  if (!solved_) for_each_group([&](std::int64_t i) { solver_.solve(group(i), groups_, kept_[i]); });
  solved_ = true;
}

template class ReceiverTimes<2>;
template class ReceiverTimes<3>;

}  // namespace raytrace::products
