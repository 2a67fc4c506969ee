#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/shard_set.hpp"
#include "trace/layout.hpp"

namespace raytrace::io {

/// Where each shot's rows go in a merged result, worked out from what the shards say of their columns.
class MergePlan {
 public:
  /// Throws InputError if a shard is damaged.
  explicit MergePlan(const ShardSet& shards);

  /// The merged result's, with its final sizes.
  const trace::Layout& layout() const { return layout_; }
  std::int64_t shots() const { return shots_; }

  /// For a column whose rows belong to shots: the first row of each shot, and then the number of rows.
  /// The leading 0 of an ends column is not counted.
  const std::vector<std::int64_t>& starts(const trace::Column& column) const;

 private:
  trace::Layout layout_;
  std::int64_t shots_ = 0;
  std::map<std::string, std::vector<std::int64_t>> starts_;  ///< by key column, or by dimension for slices
};

bool belongs_to_shots(const trace::Column& column);

}  // namespace raytrace::io
