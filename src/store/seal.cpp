#include "store/seal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <string_view>

#include "store/checksum.hpp"

// A seal is a run of little-endian int64 (each range's offset and size, the number of ranges, and the
// checksum of the ranges' bytes and the numbers before it) and then the signature. Later formats must keep it
// so, or be taken for damaged. The Python package reads it too, in integrity.py.
namespace raytrace::store {
namespace {

constexpr std::string_view seal_signature = "raytrace seal 1\n";
constexpr std::int64_t word_bytes = sizeof(std::int64_t);
constexpr std::int64_t range_bytes = 2 * word_bytes;
constexpr std::int64_t closing_bytes = 2 * word_bytes + std::ssize(seal_signature);

class SealedFile {
 public:
  explicit SealedFile(const std::filesystem::path& file)
      : stream_(file, std::ios::binary | std::ios::ate), size_(stream_.tellg()) {}

  /// Negative if the file cannot be opened.
  std::int64_t size() const { return size_; }

  /// Zeros stand for what cannot be read.
  std::string read(const ByteRange& range) {
    std::string bytes(range.size, '\0');
    stream_.clear();
    stream_.seekg(range.offset).read(bytes.data(), range.size);
    return bytes;
  }

  bool has_signature() {
    return size_ >= closing_bytes && read({size_ - closing_bytes, closing_bytes}).ends_with(seal_signature);
  }

  std::int64_t word_at(std::int64_t offset) {
    std::int64_t word = 0;
    std::memcpy(&word, read({offset, word_bytes}).data(), word_bytes);
    return word;
  }

  std::string seal(const std::vector<ByteRange>& ranges, const StopRequest& stop) {
    std::string words;
    const auto append = [&](std::int64_t word) {
      words.append(reinterpret_cast<const char*>(&word), word_bytes);
    };
    Checksum checksum;
    for (const auto& [offset, size] : ranges) {
      for (std::int64_t done = 0; done < size; done += checked_at_once) {
        stop.throw_if_made();
        checksum.add(read({offset + done, std::min(checked_at_once, size - done)}));
      }
      append(offset);
      append(size);
    }
    append(std::ssize(ranges));
    append(checksum.add(words).value());
    return words.append(seal_signature);
  }

 private:
  std::ifstream stream_;
  std::int64_t size_;
};

/// As the superblock states it, if that is of the kind that a result has.
std::optional<std::int64_t> hdf5_length(SealedFile& file) {
  using namespace std::string_view_literals;
  constexpr std::string_view start = "\x89HDF\r\n\x1a\n\0"sv;  // the signature, and version 0
  constexpr std::int64_t length_at = 40;
  if (file.read({0, std::ssize(start)}) != start) return std::nullopt;
  return file.word_at(length_at);
}

bool matches_seal(SealedFile& file, const StopRequest& stop) {
  const std::int64_t count = file.word_at(file.size() - closing_bytes);
  if (count < 0 || count > (file.size() - closing_bytes) / range_bytes) return false;
  const std::int64_t start = file.size() - closing_bytes - count * range_bytes;
  std::vector<ByteRange> ranges;
  for (std::int64_t i = 0, end = 0; i < count; ++i) {
    const std::int64_t at = start + i * range_bytes;
    const ByteRange range = {file.word_at(at), file.word_at(at + word_bytes)};
    if (range.offset < end || range.size <= 0 || range.size > start - range.offset) return false;
    end = range.offset + range.size;
    ranges.push_back(range);
  }
  return file.seal(ranges, stop) == file.read({start, file.size() - start});
}

}  // namespace

std::string seal_for(const std::filesystem::path& file, const std::vector<ByteRange>& ranges) {
  return SealedFile(file).seal(ranges, never_stop);  // it is brief, and a stop now would lose finished work
}

bool is_sealed(const std::filesystem::path& path) { return SealedFile(path).has_signature(); }

std::optional<std::string> fault_under_seal(const std::filesystem::path& path, const StopRequest& stop) {
  SealedFile file(path);
  if (file.has_signature()) {
    if (matches_seal(file, stop)) return std::nullopt;
    return "its HDF5 structure fails its checksum";
  }
  const std::int64_t length = hdf5_length(file).value_or(file.size());
  if (length > file.size()) return fmt::format("truncated to {} of {} bytes", file.size(), length);
  if (length < file.size()) return "its end is overwritten or truncated";
  return std::nullopt;
}

}  // namespace raytrace::store
