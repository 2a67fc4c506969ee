#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/stop.hpp"
#include "result/layout.hpp"
#include "run/channel.hpp"

namespace raytrace::run {

/// Where a worker puts the results of one batch. Values go to the writer in pieces, as the type that the
/// layout declares. Those for a column that the layout lacks are never asked for.
class Outbox {
 public:
  Outbox(const result::Layout& layout, const StopRequest& stop, Channel& channel, std::int64_t batch,
         std::size_t piece_bytes)
      : layout_(layout), stop_(stop), channel_(channel), batch_(batch), piece_bytes_(piece_bytes) {}

  const result::Column* find(std::string_view path) const { return layout_.find(path); }

  /// Appends `count` values, which fill(first, span<Value>) supplies a piece at a time. A sum goes whole.
  template <class Value, class Fill>
  void put_pieces(std::string_view path, std::int64_t count, Fill fill) {
    const result::Column* column = find(path);
    if (column == nullptr) return;
    const auto piece =
        column->role == result::Role::sum ? count : static_cast<std::int64_t>(piece_bytes_ / sizeof(Value));
    for (std::int64_t first = 0; first < count; first += piece) {
      const auto size = static_cast<std::size_t>(std::min(piece, count - first));
      Parcel parcel = {column, std::make_unique_for_overwrite<std::byte[]>(size * sizeof(Value)),
                       size * sizeof(Value)};
      fill(first, std::span(reinterpret_cast<Value*>(parcel.bytes.get()), size));
      send(std::move(parcel), type_of<Value>());
    }
  }

  /// Appends value_of(0), ..., value_of(count - 1).
  template <class ValueOf>
  void put_each(std::string_view path, std::int64_t count, ValueOf value_of) {
    using Value = decltype(value_of(count));
    put_pieces<Value>(path, count, [&](std::int64_t first, std::span<Value> values) {
      for (Value& value : values) value = value_of(first++);
    });
  }

  template <class Value>
  void put(std::string_view path, const std::vector<Value>& values) {
    put_each(path, std::ssize(values), [&](std::int64_t i) { return values[i]; });
  }

  result::Tally& tally() { return tally_; }

  void close() { channel_.send(batch_, {.tally = std::move(tally_)}); }

 private:
  template <class Value>
  static constexpr result::Type type_of() {
    if (std::is_floating_point_v<Value>) return sizeof(Value) == 4 ? result::Type::f32 : result::Type::f64;
    return sizeof(Value) == 1   ? result::Type::u8
           : sizeof(Value) == 2 ? result::Type::u16
           : sizeof(Value) == 4 ? result::Type::i32
                                : result::Type::i64;
  }

  void send(Parcel parcel, result::Type type);

  const result::Layout& layout_;
  const StopRequest& stop_;
  Channel& channel_;
  std::int64_t batch_;
  std::size_t piece_bytes_;
  result::Tally tally_;
};

}  // namespace raytrace::run
