#include "store/merge.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "store/column_reader.hpp"
#include "store/container.hpp"
#include "store/destination.hpp"
#include "store/merge_plan.hpp"

namespace raytrace::store {
namespace {

using result::Column;
using result::Role;

/// Shards are copied in waves, of so many open files: a quarter of what the process may open, and no
/// more than keeps their buffers to a few megabytes.
std::size_t wave_size() {
  constexpr rlim_t most_shards_open = 32;
  rlimit open_files = {};
  getrlimit(RLIMIT_NOFILE, &open_files);
  return std::clamp<rlim_t>(open_files.rlim_cur / 4, 1, most_shards_open);
}

class Merger {
 public:
  Merger(const MergePlan& plan, StagedFile& staged) : plan_(plan), out_(staged, plan.layout()) {}

  void copy_constants(const ResultFile& file) {
    for (const Column& column : plan_.layout().columns) {
      if (column.role == Role::ends) write_offset(column, 0, 0);
      if (column.role != Role::constant) continue;
      ColumnReader reader(file, column, column.type);
      copy_rows(reader, column, 0, column.rows());
    }
  }

  void copy_wave(const std::vector<ResultFile>& wave) {
    for (const Column& column : plan_.layout().columns) {
      if (belongs_to_shots(column)) interleave(wave, column);
      if (column.role != Role::sum) continue;
      std::vector<std::int64_t>& totals = sums_[&column];
      totals.resize(column.rows() * column.row_values());
      for (const ResultFile& file : wave) {
        ColumnReader reader(file, column, result::Type::i64);
        for (std::int64_t& total : totals) total += reader.next<std::int64_t>();
      }
    }
  }

  void close(const result::Record& record, const StopRequest& stop) {
    for (const auto& [column, totals] : sums_)
      result::write_sum(plan_.layout(), *column, totals, out_.writer());
    std::vector<std::int64_t> rows;
    for (const Column& column : plan_.layout().columns) rows.push_back(column.rows());
    out_.close(rows, record, stop);
  }

 private:
  /// One shard's part of a column, read from start to end.
  struct Source {
    ColumnReader reader;
    result::Shard shard;
    std::int64_t slices_passed = 0;
  };

  /// Neighbouring shards hold neighbouring shots, so taking a shot from each in turn writes in long runs.
  void interleave(const std::vector<ResultFile>& wave, const Column& column) {
    std::vector<Source> sources;
    for (const ResultFile& file : wave) {
      sources.push_back({ColumnReader(file, file.column(column.path), column.type), file.record().shard});
      if (column.role == Role::ends) sources.back().reader.take(1);
    }
    const std::vector<std::int64_t>& starts = plan_.starts(column);
    for (std::int64_t local = 0;; ++local) {
      for (Source& source : sources) {
        const std::int64_t shot = source.shard.shot(local);
        if (shot >= plan_.shots()) return;
        if (column.role == Role::offsets || column.role == Role::ends) {
          copy_offsets(source, column, shot);
        } else {
          copy_rows(source.reader, column, starts[shot], starts[shot + 1] - starts[shot]);
        }
      }
    }
  }

  void copy_rows(ColumnReader& reader, const Column& column, std::int64_t first, std::int64_t rows) {
    std::int64_t offset = first * column.row_bytes();
    reader.pass(rows * column.row_values(), [&](std::span<const std::byte> values) {
      out_.write(column, offset, values);
      offset += std::ssize(values);
    });
  }

  void copy_offsets(Source& source, const Column& column, std::int64_t shot) {
    const std::vector<std::int64_t>& rows = plan_.starts(column);
    const std::vector<std::int64_t>& slices = plan_.starts(plan_.layout().slices_of(column));
    const std::int64_t shift = slices[shot] - source.slices_passed;
    for (std::int64_t row = rows[shot]; row < rows[shot + 1]; ++row) {
      write_offset(column, column.role == Role::ends ? row + 1 : row,
                   source.reader.next<std::int64_t>() + shift);
    }
    source.slices_passed += slices[shot + 1] - slices[shot];
  }

  void write_offset(const Column& column, std::int64_t row, std::int64_t value) {
    out_.write(column, row * column.row_bytes(), std::as_bytes(std::span(&value, 1)));
  }

  const MergePlan& plan_;
  Container out_;
  std::map<const Column*, std::vector<std::int64_t>> sums_;
};

}  // namespace

bool merge_shards(const Context& context, const std::vector<std::filesystem::path>& files,
                  const std::filesystem::path& output, bool force) {
  refuse_to_replace(files, output);
  const ShardSet shards = gather_shards(context.stop, files);
  const Destination destination = {.file = output, .fingerprint = shards.whole.fingerprint, .force = force};
  if (already_done(context, destination)) return false;
  StagedFile staged(context, output);
  refuse_other_content(destination);
  const MergePlan plan(context.stop, shards);
  Merger merger(plan, staged);
  merger.copy_constants(shards.open(0, context.stop));
  for (std::size_t next = 0; next < shards.files.size();) {
    std::vector<ResultFile> wave;
    while (next < shards.files.size() && wave.size() < wave_size())
      wave.push_back(shards.open(next++, context.stop));
    merger.copy_wave(wave);
  }
  merger.close(shards.whole, context.stop);
  staged.publish();
  return true;
}

}  // namespace raytrace::store
