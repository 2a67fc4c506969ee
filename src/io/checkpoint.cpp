#include "io/checkpoint.hpp"

#include <cstring>
#include <functional>
#include <string_view>
#include <type_traits>

namespace raytrace::io {
namespace {

/// Changes whenever the fields below do.
constexpr std::string_view signature_line = "raytrace checkpoint 1\n";

/// Lists the fields once, for writing and for reading.
template <class Archive, class Saved>
void visit_fields(Archive& archive, Saved& saved) {
  auto& record = saved.record;
  archive.all(record.fingerprint, record.shard.index, record.shard.count, record.version, record.engines,
              record.tally.counts, record.tally.seconds, record.tally.peaks, saved.columns, saved.bytes,
              saved.sums, saved.structure.file_size, saved.structure.pieces);
}

template <class T>
concept Number = std::is_arithmetic_v<T>;

struct Encoder {
  std::string bytes;

  template <class... Fields>
  void all(const Fields&... fields) {
    (one(fields), ...);
  }
  template <Number T>
  void one(const T& number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  void one(const std::string& text) {
    one(text.size());
    bytes += text;
  }
  void one(const Structure::Piece& piece) { all(piece.offset, piece.bytes); }
  template <class T>
  void one(const std::vector<T>& items) {
    one(items.size());
    for (const T& item : items) one(item);
  }
  template <class T>
  void one(const std::map<std::string, T>& items) {
    one(items.size());
    for (const auto& [name, value] : items) all(name, value);
  }
};

/// Reads bytes whose checksum has been found right.
struct Decoder {
  std::string_view bytes;

  std::string_view take(std::size_t count) {
    const std::string_view taken = bytes.substr(0, count);
    bytes = bytes.substr(count);  // throws if there are too few
    return taken;
  }
  template <class T>
  T next() {
    T value{};
    one(value);
    return value;
  }
  template <class... Fields>
  void all(Fields&... fields) {
    (one(fields), ...);
  }
  template <Number T>
  void one(T& number) {
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
  }
  void one(std::string& text) { text = take(next<std::size_t>()); }
  void one(Structure::Piece& piece) { all(piece.offset, piece.bytes); }
  template <class T>
  void one(std::vector<T>& items) {
    for (auto left = next<std::size_t>(); left > 0; --left) items.push_back(next<T>());
  }
  template <class T>
  void one(std::map<std::string, T>& items) {
    for (auto left = next<std::size_t>(); left > 0; --left) one(items[next<std::string>()]);
  }
};

std::size_t checksum(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

}  // namespace

void write_checkpoint(const StagedFile& staged, const Checkpoint& checkpoint) {
  Encoder encoder = {std::string(signature_line)};
  visit_fields(encoder, checkpoint);
  encoder.one(checksum(encoder.bytes));
  remove_file(staged.paths().next_checkpoint);
  {
    const File file(staged.paths().next_checkpoint, staged.name());
    file.write(0, encoder.bytes);
    file.sync();
  }
  replace_file(staged.paths().next_checkpoint, staged.paths().checkpoint);
}

std::optional<Checkpoint> read_checkpoint(const StagedFile& staged) {
  if (!std::filesystem::exists(staged.paths().checkpoint)) return std::nullopt;
  const File file(staged.paths().checkpoint, staged.name());
  const std::string bytes = file.read(0, file.size());
  if (!bytes.starts_with(signature_line)) return std::nullopt;
  Decoder whole = {bytes};
  const std::string_view body = whole.take(bytes.size() - sizeof(std::size_t));
  if (whole.next<std::size_t>() != checksum(body)) return std::nullopt;
  Decoder decoder = {body.substr(signature_line.size())};
  Checkpoint checkpoint;
  visit_fields(decoder, checkpoint);
  if (staged.file().size() < checkpoint.structure.file_size) return std::nullopt;
  return checkpoint;
}

}  // namespace raytrace::io
