#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/stop.hpp"
#include "result/layout.hpp"
#include "store/shard_set.hpp"

namespace raytrace::store {

/// Where each shot's rows go in a merged result, worked out from what the shards say of their columns.
class MergePlan {
 public:
  /// Throws InputError if a shard is damaged.
  MergePlan(const StopRequest& stop, const ShardSet& shards);

  /// The merged result's, with its final sizes.
  const result::Layout& layout() const { return layout_; }
  std::int64_t shots() const { return shots_; }

  /// For a column whose rows belong to shots: the first row of each shot, and then the number of rows.
  /// The leading 0 of an ends column is not counted.
  const std::vector<std::int64_t>& starts(const result::Column& column) const;

 private:
  result::Layout layout_;
  std::int64_t shots_ = 0;
  std::map<std::string, std::vector<std::int64_t>> starts_;  ///< by key column, or by dimension for slices
};

bool belongs_to_shots(const result::Column& column);

}  // namespace raytrace::store
