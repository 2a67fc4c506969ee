#include "search/front/receiver_bins.hpp"

#include <algorithm>

namespace raytrace::search {

kernels::ReceiverBins sort_into_bins(std::span<kernels::Receiver3d> receivers, int first, double least_side,
                                     std::vector<int>& starts) {
  kernels::ReceiverBins bins = {.low = {huge<double>, huge<double>, huge<double>}, .high = {}};
  for (const kernels::Receiver3d& receiver : receivers) {
    bins.low = per_axis(min<double>, bins.low, receiver.position);
    bins.high = per_axis(max<double>, bins.high, receiver.position);
  }
  const auto counts_for = [&](double side) {
    return per_axis([&](double length) { return std::floor(std::max(length, 0.0) / side) + 1; },
                    bins.high - bins.low);
  };
  constexpr double most_bins_a_receiver = 4;
  double side = least_side;
  for (Vec<double, 3> n = counts_for(side);
       n.x * n.y * n.z > 1 + most_bins_a_receiver * static_cast<double>(receivers.size());)
    n = counts_for(side *= 2);
  bins.per_side = 1 / side;
  bins.counts = vec_cast<int>(counts_for(side));

  const auto bin_of = [&](const kernels::Receiver3d& receiver) {
    return bins.number(bins.bin_at(receiver.position));
  };
  std::ranges::stable_sort(receivers, {}, bin_of);
  std::size_t next = 0;
  for (int bin = 0; bin <= bins.counts.x * bins.counts.y * bins.counts.z; ++bin) {
    while (next < receivers.size() && bin_of(receivers[next]) < bin) ++next;
    starts.push_back(first + static_cast<int>(next));
  }
  return bins;
}

}  // namespace raytrace::search
