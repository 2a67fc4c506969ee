#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "products/eikonal/arrivals.hpp"

namespace raytrace::products {

/// The times from all receivers. They are kept for every batch if they fit, and else solved for again by
/// each. Workers share it.
template <int D>
class ReceiverTimes {
 public:
  /// The receivers come by rising number.
  ReceiverTimes(const run::Run& run, const Solver& solver, std::vector<survey::Station> receivers);

  bool are_kept() const { return !kept_.empty(); }
  /// The sources that keeping them takes room for, with a packet's idle lanes.
  std::int64_t places() const { return group_count() * group_width(); }
  /// What the solver's share of the host's memory has left over if they are not kept.
  double spare_bytes() const;

  /// Finds the first break of each pair.
  void follow(kernels::Queue& queue, std::span<Pair<D>> pairs);

 private:
  std::int64_t group_count() const { return (std::ssize(receivers_) + groups_.size - 1) / groups_.size; }
  std::int64_t group_width() const {
    return groups_.in_packets ? run_.capacity.sources_a_sweep : groups_.size;
  }
  std::span<const survey::Station> group(std::int64_t index) const;
  std::vector<std::vector<Pair<D>*>> by_group(std::span<Pair<D>> pairs) const;
  void for_each_group(const std::function<void(std::int64_t)>& work) const;
  void keep_all();

  const run::Run& run_;
  const Solver& solver_;
  std::vector<survey::Station> receivers_;
  Groups groups_;
  std::vector<Solutions<D>> kept_;
  std::mutex mutex_;
  bool solved_ = false;
};

}  // namespace raytrace::products
