#include "store/container.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <thread>

#include "result/residuals.hpp"
#include "store/hdf5_objects.hpp"
#include "store/layout_storage.hpp"

namespace raytrace::store {
namespace {

using result::Column;

/// For each column. A write of half this much costs little more than its copy, and goes straight to the file.
constexpr std::size_t most_gathered = 128 << 10;
/// The checksum of so large a write takes longer than starting a thread, on which it then overlaps the write.
constexpr std::size_t least_checked_beside = 1 << 20;

}  // namespace

template <class Action>
void Container::naming_file(const Action& action) {
  if (failed_) fail_to_write(staged_.name(), "an earlier write failed");
  staged_.lock().confirm();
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
  staged.lock().confirm();
  staged.file().resize(saved.file_size);
  for (const Structure::Piece& piece : saved.pieces)
    staged.write(piece.offset, std::as_bytes(std::span(piece.bytes)));
  naming_file([&] {
    file_ = owned(H5Fopen(staged.paths().partial.c_str(), H5F_ACC_RDWR, write_access()));
    find_rooms();
  });
}

// The library writes as it closes a file, which must not reach one that another process has taken over.
Container::~Container() {
  void* descriptor = nullptr;
  if (!file_.valid() || staged_.lock().held() || H5Fget_vfd_handle(file_, H5P_DEFAULT, &descriptor) < 0)
    return;
  const int nowhere = memfd_create("abandoned", MFD_CLOEXEC);
  dup2(nowhere, *static_cast<int*>(descriptor));
  ::close(nowhere);
}

ByteRange Container::Room::piece_at(std::int64_t offset, std::int64_t most) const {
  const std::int64_t within = offset % block_bytes;
  return {blocks.at(offset / block_bytes) + within, std::min(most, block_bytes - within)};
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
    const ByteRange piece = room.piece_at(offset, end - offset);
    staged_.write(piece.offset, values.first(piece.size));
    values = values.subspan(piece.size);
    offset += piece.size;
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
  std::jthread beside;
  if (offset == room.checksum.size()) {
    if (values.size() >= least_checked_beside) {
      beside = std::jthread([&] { room.checksum.add(values); });
    } else {
      room.checksum.add(values);
    }
  }
  const bool follows = offset == room.gathered_at + std::ssize(room.gathered);
  const bool large = values.size() >= most_gathered / 2;
  if (!follows || large || room.gathered.size() + values.size() > most_gathered) drain(column);
  if (large) return put(column, offset, values);
  if (room.gathered.empty()) room.gathered_at = offset;
  room.gathered.insert(room.gathered.end(), values.begin(), values.end());
}

std::vector<std::int64_t> Container::checksums() const {
  std::vector<std::int64_t> values;
  values.reserve(rooms_.size());
  for (const Room& room : rooms_) values.push_back(room.checksum.value());
  return values;
}

void Container::read(const Column& column, std::int64_t offset, std::span<std::byte> values) {
  drain(column);
  while (!values.empty()) {
    const ByteRange piece = room_of(column).piece_at(offset, std::ssize(values));
    const std::string bytes = staged_.file().read(piece.offset, piece.size);
    if (std::ssize(bytes) < piece.size)
      fail_to_write(staged_.name(), "it was cut short while it was written");
    std::memcpy(values.data(), bytes.data(), bytes.size());
    values = values.subspan(piece.size);
    offset += piece.size;
  }
}

void Container::read_back(const Column& column, std::int64_t bytes, const StopRequest& stop) {
  drain(column);
  Room& room = room_of(column);
  for (std::int64_t offset = room.checksum.size(); offset < bytes;) {
    stop.throw_if_made();
    const ByteRange piece = room.piece_at(offset, std::min(checked_at_once, bytes - offset));
    room.checksum.add(staged_.file().read(piece.offset, piece.size));
    offset += piece.size;
  }
}

/// All of the file but so many bytes at the start of each column.
std::vector<ByteRange> Container::ranges_around(const std::vector<std::int64_t>& bytes) const {
  std::vector<ByteRange> taken = {{staged_.file().size(), 0}};
  for (std::size_t i = 0; i < rooms_.size(); ++i) {
    for (std::int64_t offset = 0; offset < bytes[i]; offset += taken.back().size)
      taken.push_back(rooms_[i].piece_at(offset, bytes[i] - offset));
  }
  std::sort(taken.begin(), taken.end(),
            [](const ByteRange& a, const ByteRange& b) { return a.offset < b.offset; });
  std::vector<ByteRange> gaps;
  std::int64_t gap = 0;
  for (const auto& [offset, size] : taken) {
    if (offset > gap) gaps.push_back({gap, offset - gap});
    gap = offset + size;
  }
  return gaps;
}

Structure Container::capture() {
  for (const Column& column : layout_.columns) drain(column);
  naming_file([&] { checked(H5Fflush(file_, H5F_SCOPE_LOCAL)); });
  std::vector<std::int64_t> bytes;
  bytes.reserve(rooms_.size());
  for (const Room& room : rooms_) bytes.push_back(std::ssize(room.blocks) * room.block_bytes);
  Structure structure = {.file_size = staged_.file().size()};
  for (const auto& [offset, size] : ranges_around(bytes))
    structure.pieces.push_back({offset, staged_.file().read(offset, size)});
  return structure;
}

result::Attributes Container::close(const std::vector<std::int64_t>& rows, const result::Record& record,
                                    const StopRequest& stop) {
  const auto reader = [&](const Column& column, std::int64_t offset, std::span<std::byte> values) {
    stop.throw_if_made();
    read(column, offset, values);
  };
  result::Attributes attributes = result::derive_residuals(layout_, rows, record.shard, reader, writer());
  attributes.merge(result::closing_attributes(layout_, rows, record));
  std::vector<std::int64_t> bytes;
  for (const Column& column : layout_.columns) {
    bytes.push_back(rows[layout_.index_of(column)] * column.row_bytes());
    read_back(column, bytes.back(), stop);  // only a merge of many shards writes out of order
  }
  naming_file([&] {
    for (const Column& column : layout_.columns) {
      if (column.grows()) set_rows(column, rows[layout_.index_of(column)]);
      write_attribute(room_of(column).dataset, checksum_attribute, room_of(column).checksum.text());
    }
    write_attributes(file_, attributes);
    // A close that fails leaves the library in a bad state, so any failure had better show here.
    checked(H5Fflush(file_, H5F_SCOPE_LOCAL));
    for (Room& room : rooms_) room.dataset.close();
    if (!file_.close()) throw Hdf5Error();
  });
  const std::string seal = seal_for(staged_.paths().partial, ranges_around(bytes));
  staged_.write(staged_.file().size(), std::as_bytes(std::span(seal)));
  return attributes;
}

}  // namespace raytrace::store
