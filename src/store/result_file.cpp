#include "store/result_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "store/checksum.hpp"
#include "store/hdf5_objects.hpp"
#include "store/layout_storage.hpp"
#include "store/seal.hpp"
#include "store/shard.hpp"

namespace raytrace::store {
namespace {

namespace fs = std::filesystem;
using hdf5::Handle;

/// A pipe would hang whoever opens it.
bool is_readable_file(const fs::path& file) {
  std::error_code absent;
  return fs::is_regular_file(file, absent) && access(file.c_str(), R_OK) == 0;
}

bool is_complete(const result::Record& record) {
  const result::Shard& shard = record.shard;
  return !record.fingerprint.empty() && shard.index >= 0 && shard.index < shard.count &&
         shard.count <= most_shards;
}

std::string why_unreadable(const fs::path& file) {
  const std::error_code cause(errno, std::generic_category());
  std::error_code unknown;
  if (fs::is_regular_file(file, unknown)) return "cannot be read: " + cause.message();
  if (fs::exists(file, unknown)) return "not a file";
  if (fs::exists(file.string() + ".partial", unknown))
    return "not finished yet; run its survey again to go on from where it stopped";
  return "no such file";
}

Message remedy_for_damage() {
  return "copy the file again, or repeat the run or merge that made it, with " + Setting{Option::force};
}

/// Selects the largest box that starts at a flat position and holds at most `most` values. Returns its size.
hsize_t select_box(hid_t space, const std::vector<hsize_t>& sizes, hsize_t position, hsize_t most) {
  std::vector<hsize_t> corner(sizes.size());
  std::vector<hsize_t> counts(sizes.size(), 1);
  hsize_t values = 1;
  bool whole_so_far = true;
  for (std::size_t axis = sizes.size(); axis-- > 0;) {
    corner[axis] = position % sizes[axis];
    position /= sizes[axis];
    if (whole_so_far) counts[axis] = std::min(sizes[axis] - corner[axis], most / values);
    whole_so_far = whole_so_far && counts[axis] == sizes[axis];
    values *= counts[axis];
  }
  checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, corner.data(), nullptr, counts.data(), nullptr));
  return values;
}

}  // namespace

UnusableFile::UnusableFile(const fs::path& file, const std::string& fault)
    : InputError(file.string() + ": " + fault) {}

std::optional<result::Record> peek_record(const fs::path& file) {
  if (!is_readable_file(file)) return std::nullopt;
  const Handle opened = hdf5::open_for_reading(file);
  if (!opened.valid()) return std::nullopt;
  try {
    result::Record record = result::record_from(read_attributes(opened));
    record.tally = {};
    if (is_complete(record)) return record;
    return std::nullopt;
  } catch (const Hdf5Error&) {
    return std::nullopt;
  }
}

ResultFile::ResultFile(fs::path path, const StopRequest* stop) : path_(std::move(path)), stop_(stop) {
  open_file();
  try {
    refuse_newer_format();  // first, as a newer format may have another layout
    layout_ = read_layout(file_);
  } catch (const Hdf5Error& error) {
    fail_as_damaged(error.what());
  }
  record_ = result::record_from(layout_.attributes);
  if (!is_complete(record_)) throw UnusableFile(path_, "not a finished raytrace result, or a damaged one");
}

void ResultFile::open_file() {
  if (!is_readable_file(path_))
    throw InputError(fmt::format("{}: {}", path_.string(), why_unreadable(path_)));
  if (const auto fault = fault_under_seal(path_, *stop_)) fail_as_damaged(*fault);
  file_ = hdf5::open_for_reading(path_);
  if (!file_.valid())
    throw UnusableFile(path_,
                       fmt::format("not a raytrace result, or a damaged one ({})", hdf5::last_error()));
}

void ResultFile::refuse_newer_format() const {
  const result::Attributes root = read_attributes(file_);
  const auto format = result::value_of<std::int64_t>(root, "format_version");
  if (format <= result::format_version) return;
  throw UnusableFile(path_,
                     fmt::format("written in the newer format {} by raytrace {}; use that version or a "
                                 "later one",
                                 format, result::value_of<std::string>(root, "version")));
}

void ResultFile::check_values() const {
  if (const std::optional<Message> changed = find_changed_values()) throw InputError(*changed);
}

void ResultFile::check_values_or_warn(const Log& log) const {
  if (const std::optional<Message> changed = find_changed_values()) log.advise(*changed);
}

std::optional<Message> ResultFile::find_changed_values() const {
  std::vector<std::string> changed;
  std::vector<std::byte> buffer(checked_at_once);
  for (const result::Column& column : layout_.columns) {
    std::string expected;
    try {
      const Handle dataset = owned(H5Dopen2(file_, column.path.c_str(), H5P_DEFAULT));
      expected = result::value_of<std::string>(read_attributes(dataset), checksum_attribute);
    } catch (const Hdf5Error& error) {
      fail_as_damaged(error.what());
    }
    if (expected.empty()) continue;
    const std::int64_t bytes = column.rows() * column.row_bytes();
    const auto value_bytes = static_cast<std::int64_t>(result::size_of(column.type));
    Checksum checksum;
    while (checksum.size() < bytes) {
      const auto piece = std::span(buffer).first(std::min(checked_at_once, bytes - checksum.size()));
      read(column, checksum.size() / value_bytes, column.type, piece);
      checksum.add(piece);
    }
    if (checksum.text() == expected) continue;
    if (is_sealed(path_)) fail_as_damaged(fmt::format("/{} fails its checksum", column.path));
    changed.push_back("/" + column.path);
  }
  if (changed.empty()) return std::nullopt;
  return fmt::format(
             "{}: damaged, or changed since it was written, in {}; if the change was meant, delete the "
             "attribute {} there, else ",
             path_.string(), text::joined(changed, ", "), checksum_attribute) +
         remedy_for_damage();
}

void ResultFile::fail_as_damaged(const std::string& detail) const {
  throw InputError(fmt::format("{}: damaged result ({}); ", path_.string(), detail) + remedy_for_damage());
}

const result::Column& ResultFile::column(std::string_view path) const {
  const result::Column* found = layout_.find(path);
  if (found == nullptr) fail_as_damaged(fmt::format("/{} is missing", path));
  return *found;
}

std::vector<const result::Column*> ResultFile::columns_in(std::string_view group) const {
  std::vector<const result::Column*> found;
  for (const result::Column& column : layout_.columns) {
    if (result::group_of(column.path) == group) found.push_back(&column);
  }
  return found;
}

std::vector<std::string> ResultFile::strings(const std::string& path) const {
  const Handle dataset(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
  try {
    return dataset.valid() ? read_strings(dataset) : std::vector<std::string>();
  } catch (const Hdf5Error& error) {
    fail_as_damaged(error.what());
  }
}

void ResultFile::read(const result::Column& column, std::int64_t first, result::Type type,
                      std::span<std::byte> out) const {
  stop_->throw_if_made();
  const std::size_t size = result::size_of(type);
  if (first < 0 ||
      first + std::ssize(out) / static_cast<std::int64_t>(size) > column.rows() * column.row_values()) {
    fail_as_damaged(fmt::format("/{} is too short", column.path));
  }
  try {
    const Handle access = owned(H5Pcreate(H5P_DATASET_ACCESS));
    checked(H5Pset_chunk_cache(access, 0, 0, 1));  // a cache would fetch whole chunks for a few values
    const Handle dataset = owned(H5Dopen2(file_, column.path.c_str(), access));
    const Handle space = owned(H5Dget_space(dataset));
    const std::vector<hsize_t> sizes = sizes_of(dataset);
    while (!out.empty()) {
      const hsize_t count = select_box(space, sizes, first, out.size() / size);
      checked(H5Dread(dataset, native_type(type), make_space({count}), space, H5P_DEFAULT, out.data()));
      first += static_cast<std::int64_t>(count);
      out = out.subspan(count * size);
    }
  } catch (const Hdf5Error& error) {
    fail_as_damaged(error.what());
  }
}

}  // namespace raytrace::store
