#include "store/checkpoint_v1.hpp"

#include <cstring>
#include <functional>
#include <type_traits>

// After the signature come the fields, then std::hash of all before it. Numbers are as they lie in memory;
// strings, lists and maps start with their count.
namespace raytrace::store {
namespace {

class FieldsV1 {
 public:
  explicit FieldsV1(std::string_view bytes) : rest_(bytes) {}

  template <class... Fields>
  void read(Fields&... fields) {
    (read_one(fields), ...);
  }
  template <class T>
  T next() {
    T value{};
    read_one(value);
    return value;
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_ = rest_.substr(count);  // throws if there are too few, which the checksum rules out
    return taken;
  }
  template <class T>
  requires std::is_arithmetic_v<T>
  void read_one(T& number) { std::memcpy(&number, take(sizeof number).data(), sizeof number); }
  void read_one(std::string& text) { text = take(next<std::size_t>()); }
  void read_one(Structure::Piece& piece) { read(piece.offset, piece.bytes); }
  template <class T>
  void read_one(std::vector<T>& items) {
    for (auto left = next<std::size_t>(); left > 0; --left) items.push_back(next<T>());
  }
  template <class T>
  void read_one(std::map<std::string, T>& items) {
    for (auto left = next<std::size_t>(); left > 0; --left) read_one(items[next<std::string>()]);
  }

  std::string_view rest_;
};

}  // namespace

std::optional<Checkpoint> migrate_checkpoint_v1(std::string_view bytes) {
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(std::size_t));
  const auto checksum = FieldsV1(bytes.substr(body.size())).next<std::size_t>();
  if (checksum != std::hash<std::string_view>()(body)) return std::nullopt;

  Checkpoint saved;
  result::Record& record = saved.record;
  FieldsV1(body.substr(checkpoint_v1_signature.size()))
      .read(record.fingerprint, record.shard.index, record.shard.count, record.version, record.engines,
            record.tally.counts, record.tally.seconds, record.tally.peaks, saved.columns, saved.bytes,
            saved.sums, saved.structure.file_size, saved.structure.pieces);
  return saved;
}

}  // namespace raytrace::store
