#include "store/container.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "store/hdf5_objects.hpp"
#include "store/layout_storage.hpp"

namespace raytrace::store {
namespace {

using result::Column;

/// For each column. A write of half this much costs little more than its copy, and goes straight to the file.
constexpr std::size_t most_gathered = 128 << 10;

}  // namespace

template <class Action>
void Container::naming_file(const Action& action) {
  if (failed_) fail_to_write(staged_.name(), "an earlier write failed");
  try {
    action();
  } catch (const Hdf5Error& error) {
    failed_ = true;
    fail_to_write(staged_.name(), error.what());
  }
}

Container::Container(StagedFile& staged, const result::Layout& layout) : staged_(staged), layout_(layout) {
  naming_file([&] {
    file_ = owned(H5Fcreate(staged.paths().partial.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, write_access()));
    create_layout(file_, layout);
    find_rooms();
  });
}

Container::Container(StagedFile& staged, const result::Layout& layout, const Structure& saved)
    : staged_(staged), layout_(layout) {
  staged.file().resize(saved.file_size);
  for (const Structure::Piece& piece : saved.pieces) staged.file().write(piece.offset, piece.bytes);
  naming_file([&] {
    file_ = owned(H5Fopen(staged.paths().partial.c_str(), H5F_ACC_RDWR, write_access()));
    find_rooms();
  });
}

void Container::find_rooms() {
  for (const Column& column : layout_.columns) {
    Room& room = rooms_.emplace_back();
    room.dataset = owned(H5Dopen2(file_, column.path.c_str(), H5P_DEFAULT));
    if (column.grows()) {
      std::vector<hsize_t> chunk(column.dimensions.size());
      checked(H5Pget_chunk(owned(H5Dget_create_plist(room.dataset)), static_cast<int>(chunk.size()),
                           chunk.data()));
      room.block_bytes = static_cast<std::int64_t>(chunk.front()) * column.row_bytes();
      find_blocks(column);
    } else if (room.block_bytes = column.rows() * column.row_bytes(); room.block_bytes > 0) {
      room.blocks.push_back(checked(static_cast<std::int64_t>(H5Dget_offset(room.dataset))));
    }
  }
}

void Container::find_blocks(const Column& column) {
  Room& room = room_of(column);
  const hsize_t rows = sizes_of(room.dataset).front();
  const hsize_t block_rows = room.block_bytes / column.row_bytes();
  std::vector<hsize_t> corner(column.dimensions.size());
  for (corner[0] = room.blocks.size() * block_rows; corner[0] < rows; corner[0] += block_rows) {
    unsigned filters = 0;
    haddr_t address = HADDR_UNDEF;
    hsize_t size = 0;
    checked(H5Dget_chunk_info_by_coord(room.dataset, corner.data(), &filters, &address, &size));
    room.blocks.push_back(checked(static_cast<std::int64_t>(address)));
  }
}

void Container::set_rows(const Column& column, std::int64_t rows) {
  const hid_t dataset = room_of(column).dataset;
  std::vector<hsize_t> sizes = sizes_of(dataset);
  sizes.front() = rows;
  checked(H5Dset_extent(dataset, sizes.data()));
}

void Container::put(const Column& column, std::int64_t offset, std::span<const std::byte> values) {
  const Room& room = room_of(column);
  const std::int64_t end = offset + std::ssize(values);
  if (end > std::ssize(room.blocks) * room.block_bytes) {
    if (!column.grows()) throw std::logic_error("more values than /" + column.path + " can hold");
    naming_file([&] {
      set_rows(column, (end - 1) / column.row_bytes() + 1);
      find_blocks(column);
    });
  }
  while (offset < end) {
    const std::int64_t within = offset % room.block_bytes;
    const std::int64_t count = std::min(end - offset, room.block_bytes - within);
    staged_.write(room.blocks[offset / room.block_bytes] + within, values.first(count));
    values = values.subspan(count);
    offset += count;
  }
}

void Container::drain(const Column& column) {
  Room& room = room_of(column);
  if (room.gathered.empty()) return;
  put(column, room.gathered_at, room.gathered);
  room.gathered.clear();
}

void Container::write(const Column& column, std::int64_t offset, std::span<const std::byte> values) {
  Room& room = room_of(column);
  const bool follows = offset == room.gathered_at + std::ssize(room.gathered);
  const bool large = values.size() >= most_gathered / 2;
  if (!follows || large || room.gathered.size() + values.size() > most_gathered) drain(column);
  if (large) return put(column, offset, values);
  if (room.gathered.empty()) room.gathered_at = offset;
  room.gathered.insert(room.gathered.end(), values.begin(), values.end());
}

Structure Container::capture() {
  for (const Column& column : layout_.columns) drain(column);
  naming_file([&] { checked(H5Fflush(file_, H5F_SCOPE_LOCAL)); });
  Structure structure = {.file_size = staged_.file().size()};
  std::vector<std::pair<std::int64_t, std::int64_t>> taken = {{structure.file_size, structure.file_size}};
  for (const Room& room : rooms_) {
    for (const std::int64_t address : room.blocks) taken.emplace_back(address, address + room.block_bytes);
  }
  std::sort(taken.begin(), taken.end());
  std::int64_t gap = 0;
  for (const auto& [start, end] : taken) {
    if (start > gap) structure.pieces.push_back({gap, staged_.file().read(gap, start - gap)});
    gap = end;
  }
  return structure;
}

void Container::close(const std::vector<std::int64_t>& rows, const result::Record& record) {
  for (const Column& column : layout_.columns) drain(column);
  naming_file([&] {
    for (const Column& column : layout_.columns) {
      if (column.grows()) set_rows(column, rows[layout_.index_of(column)]);
    }
    write_attributes(file_, result::closing_attributes(layout_, rows, record));
    // A close that fails leaves the library in a bad state, so any failure had better show here.
    checked(H5Fflush(file_, H5F_SCOPE_LOCAL));
    rooms_.clear();
    if (!file_.close()) throw Hdf5Error();
  });
}

}  // namespace raytrace::store
