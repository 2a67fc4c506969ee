#include "result/memory_sink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <stdexcept>
#include <utility>

#include "base/error.hpp"
#include "result/residuals.hpp"

namespace raytrace::result {
namespace {

void resize(Values& values, std::size_t bytes) {
  void* block = std::realloc(values.data.get(), std::max<std::size_t>(bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  std::ignore = values.data.release();
  values.data.reset(static_cast<std::byte*>(block));
  values.bytes = bytes;
}

Message too_large(std::int64_t bytes, std::int64_t most_bytes) {
  return fmt::format(
             "the result takes at least {}, and this machine has {} of memory; stream it to a file with ",
             size_text(bytes), size_text(most_bytes)) +
         Setting{Option::output} + ", or ask for less";
}

}  // namespace

const Values& MemoryResult::at(std::string_view path) const {
  const Column* column = layout.find(path);
  if (column == nullptr) throw std::out_of_range(fmt::format("the result has no /{}", path));
  return values[layout.index_of(*column)];
}

MemorySink::MemorySink(const StopRequest& stop, const Layout& layout, Record record, std::int64_t most_bytes)
    : layout_(layout),
      most_bytes_(most_bytes),
      held_bytes_(layout.certain_bytes()),
      committed_{std::move(record)},
      assembler_(layout, committed_, std::bind_front(&MemorySink::write, this)) {
  if (held_bytes_ > most_bytes_) throw InputError(too_large(held_bytes_, most_bytes_));
  for (const Column& column : layout.columns)
    resize(values_.emplace_back(), column.grows() ? 0 : column.rows() * column.row_bytes());
  assembler_.start(stop);
}

void MemorySink::write(const Column& column, std::int64_t offset, std::span<const std::byte> values) {
  Values& room = values_.at(layout_.index_of(column));
  const std::size_t end = offset + values.size();
  if (column.grows()) {
    held_bytes_ += std::ssize(values);
    if (held_bytes_ > most_bytes_) throw RunError(too_large(held_bytes_, most_bytes_));
    if (end > room.bytes) resize(room, end + end / 2);
  }
  if (end > room.bytes) throw std::logic_error("more values than /" + column.path + " can hold");
  std::copy(values.begin(), values.end(), room.data.get() + offset);
}

MemoryResult MemorySink::finish() && {
  const std::vector<std::int64_t> rows = assembler_.finish();
  const auto read = [&](const Column& column, std::int64_t offset, std::span<std::byte> values) {
    std::copy_n(values_[layout_.index_of(column)].data.get() + offset, values.size(), values.begin());
  };
  Attributes misfit = derive_residuals(layout_, rows, committed_.record.shard, read,
                                       std::bind_front(&MemorySink::write, this));
  MemoryResult result = {layout_, std::move(values_)};
  result.layout.attributes.merge(misfit);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Column& column = result.layout.columns[i];
    if (column.grows()) resize(result.values[i], rows[i] * column.row_bytes());
    column.dimensions.front().size = rows[i];
    column.read_row = nullptr;
  }
  result.layout.attributes.merge(closing_attributes(layout_, rows, committed_.record));
  return result;
}

}  // namespace raytrace::result
