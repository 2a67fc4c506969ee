#include "store/merge_plan.hpp"

#include <numeric>

#include "store/column_reader.hpp"

namespace raytrace::store {
namespace {

using result::Column;
using result::Role;
using Counts = std::map<std::string, std::vector<std::int64_t>>;

const std::string& family_of(const Column& column) {
  return column.role == Role::slices ? column.dimensions.front().name : column.key;
}

std::int64_t leading_rows(const Column& column) { return column.role == Role::ends ? 1 : 0; }

void count_by_key(const ResultFile& file, const Column& key, std::vector<std::int64_t>& counts) {
  const result::Shard& shard = file.record().shard;
  ColumnReader reader(file, key, result::Type::i64);
  std::int64_t last = -1;
  for (std::int64_t row = 0; row < key.rows(); ++row) {
    const auto shot = reader.next<std::int64_t>();
    if (shot != last || row == 0) {
      const bool ours = shot > last && shot + 1 < std::ssize(counts) && shot % shard.count == shard.index;
      if (!ours) file.fail_as_damaged("/" + key.path + " is out of order");
      last = shot;
    }
    ++counts[shot];
  }
}

/// A shot's slices reach from the offset in its first row to that in the next shot's.
void count_slices(const ResultFile& file, const Column& offsets, const std::vector<std::int64_t>& rows,
                  std::vector<std::int64_t>& counts) {
  const result::Shard& shard = file.record().shard;
  const std::int64_t total = file.layout().slices_of(offsets).rows();
  ColumnReader reader(file, offsets, result::Type::i64);
  std::int64_t unread = offsets.rows();
  const auto next = [&] { return unread-- > 0 ? reader.next<std::int64_t>() : total; };
  std::int64_t offset = next();
  for (std::int64_t shot = shard.index; shot + 1 < std::ssize(counts); shot += shard.count) {
    const std::int64_t start = offset;
    for (std::int64_t row = 0; row < rows[shot]; ++row) offset = next();
    if (start < 0 || offset < start || offset > total)
      file.fail_as_damaged("/" + offsets.path + " is out of order");
    counts[shot] = offset - start;
  }
}

void check_shape(const ResultFile& file, const Column& expected, Counts& counts) {
  const Column& column = file.column(expected.path);
  std::int64_t rows = expected.rows();
  if (belongs_to_shots(expected)) {
    const result::Shard& shard = file.record().shard;
    const std::vector<std::int64_t>& each = counts[family_of(expected)];
    rows = leading_rows(expected);
    for (std::int64_t shot = shard.index; shot + 1 < std::ssize(each); shot += shard.count)
      rows += each[shot];
  }
  if (column.type != expected.type || column.row_values() != expected.row_values() || column.rows() != rows) {
    file.fail_as_damaged("/" + column.path + " has the wrong shape");
  }
}

void count_rows(const ResultFile& file, const result::Layout& layout, Counts& counts) {
  if (file.layout().columns.size() != layout.columns.size()) {
    file.fail_as_damaged("it does not hold the same datasets as shard 0");
  }
  for (const Column& column : layout.columns) {
    if (column.key == column.path) count_by_key(file, file.column(column.path), counts[column.path]);
  }
  for (const Column& column : layout.columns) {
    if (column.role != Role::offsets && column.role != Role::ends) continue;
    count_slices(file, file.column(column.path), counts.at(column.key), counts.at(column.of));
  }
  for (const Column& column : layout.columns) check_shape(file, column, counts);
}

}  // namespace

bool belongs_to_shots(const Column& column) { return column.role == Role::slices || !column.key.empty(); }

MergePlan::MergePlan(const StopRequest& stop, const ShardSet& shards) {
  {
    const ResultFile first = shards.open(0, stop);
    layout_ = first.layout();
    for (result::Text& text : layout_.texts) text.values = first.strings(text.path);
    shots_ = first.column("shots/x").rows();
  }
  for (const Column& column : layout_.columns) {
    if (belongs_to_shots(column)) starts_[family_of(column)].resize(shots_ + 1);
  }
  for (std::size_t shard = 0; shard < shards.files.size(); ++shard)
    count_rows(shards.open(shard, stop), layout_, starts_);
  for (auto& [family, counts] : starts_)
    std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), std::int64_t{0});
  for (Column& column : layout_.columns) {
    if (belongs_to_shots(column))
      column.dimensions.front().size = leading_rows(column) + starts(column).back();
  }
}

const std::vector<std::int64_t>& MergePlan::starts(const Column& column) const {
  return starts_.at(family_of(column));
}

}  // namespace raytrace::store
