#include "result/assembler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace raytrace::result {
namespace {

/// Narrows doubles in place to the column's type.
std::span<const std::byte> narrowed(std::vector<double>& values, const Column& column) {
  const auto bytes = std::as_writable_bytes(std::span(values));
  const auto narrow_to = [&]<class T>(T /*type*/) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto value = static_cast<T>(values[i]);
      std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
    }
  };
  with_type(column.type, narrow_to);
  return bytes.first(column.row_bytes());
}

void add_into(std::vector<std::int64_t>& totals, std::span<const std::int64_t> values) {
  for (std::size_t i = 0; i < values.size(); ++i) totals[i] += values[i];
}

}  // namespace

Assembler::Assembler(const Layout& layout, Committed& committed, WriteColumn write)
    : layout_(layout),
      committed_(committed),
      write_(std::move(write)),
      bytes_(committed.bytes),
      added_(layout.columns.size()) {}

void Assembler::start(const StopRequest& stop) {
  bytes_.assign(layout_.columns.size(), 0);
  for (const Column& column : layout_.columns) {
    committed_.sums.emplace_back(column.role == Role::sum ? column.rows() * column.row_values() : 0);
    if (column.read_row) fill(column, stop);
    const std::int64_t zero = 0;
    if (column.role == Role::ends) put(column, std::as_bytes(std::span(&zero, 1)));
  }
  committed_.bytes = bytes_;
}

void Assembler::append(const Column& column, std::span<const std::byte> values) {
  if (column.role != Role::offsets && column.role != Role::ends) return put(column, values);
  const Column& slices = layout_.slices_of(column);
  const std::int64_t base = bytes_[layout_.index_of(slices)] / slices.row_bytes();
  offsets_.resize(values.size() / sizeof(std::int64_t));
  std::copy(values.begin(), values.end(), std::as_writable_bytes(std::span(offsets_)).begin());
  for (std::int64_t& offset : offsets_) offset += base;
  put(column, std::as_bytes(std::span(offsets_)));
}

void Assembler::add(const Column& column, std::span<const std::int64_t> values) {
  const std::size_t index = layout_.index_of(column);
  if (values.size() != committed_.sums.at(index).size())
    throw std::logic_error("wrong size for /" + column.path);
  added_[index].resize(values.size());
  add_into(added_[index], values);
}

void Assembler::commit(const Tally& tally) {
  committed_.bytes = bytes_;
  for (std::size_t i = 0; i < added_.size(); ++i) {
    add_into(committed_.sums[i], added_[i]);
    added_[i].clear();
  }
  committed_.record.tally.add(tally);
}

std::vector<std::int64_t> Assembler::finish() {
  std::vector<std::int64_t> rows;
  std::map<std::string, std::int64_t> grown;
  for (const Column& column : layout_.columns) {
    const std::size_t index = layout_.index_of(column);
    if (column.role == Role::sum) write_sum(layout_, column, committed_.sums[index], write_);
    const std::int64_t bytes = bytes_[index];
    rows.push_back(
        column.grows()
            ? grown.try_emplace(column.dimensions.front().name, bytes / column.row_bytes()).first->second
            : column.rows());
    // Room that was never written would read as plausible values, so every column must be just full.
    const bool comes_last =
        column.role == Role::sum || column.role == Role::scaled || column.role == Role::derived;
    if (comes_last || bytes == rows.back() * column.row_bytes()) continue;
    throw std::logic_error(fmt::format("/{} got {} bytes for {} rows", column.path, bytes, rows.back()));
  }
  return rows;
}

void Assembler::put(const Column& column, std::span<const std::byte> values) {
  std::int64_t& written = bytes_.at(layout_.index_of(column));
  write_(column, written, values);
  written += std::ssize(values);
}

void Assembler::fill(const Column& column, const StopRequest& stop) {
  std::vector<double> values(column.row_values());
  for (std::int64_t row = 0; row < column.rows(); ++row) {
    stop.throw_if_made();
    column.read_row(row, values);
    put(column, narrowed(values, column));
  }
}

void write_sum(const Layout& layout, const Column& sum, std::span<const std::int64_t> totals,
               const WriteColumn& write) {
  write(sum, 0, std::as_bytes(totals));
  for (const Column& column : layout.columns) {
    if (column.role != Role::scaled || column.of != sum.path) continue;
    for (std::int64_t i = 0; i < std::ssize(totals); ++i) {
      const double value = column.factor * static_cast<double>(totals[i]);
      write(column, i * std::int64_t{sizeof value}, std::as_bytes(std::span(&value, 1)));
    }
  }
}

Attributes closing_attributes(const Layout& layout, const std::vector<std::int64_t>& rows,
                              const Record& record) {
  Attributes attributes = attributes_of(record);
  for (const Column& column : layout.columns) {
    if (column.role != Role::ends) continue;
    attributes[group_of(column.path) + "/shape"] =
        std::vector<std::int64_t>{rows[layout.index_of(column)] - 1, column.width};
  }
  return attributes;
}

}  // namespace raytrace::result
