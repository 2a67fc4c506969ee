#include "trace/outbox.hpp"

#include <utility>

#include "base/stop.hpp"

namespace raytrace::trace {
namespace {

Parcel converted(const Parcel& parcel, Type type) {
  const std::size_t count = parcel.size / size_of(type);
  const std::size_t size = count * size_of(parcel.column->type);
  Parcel result = {parcel.column, std::make_unique_for_overwrite<std::byte[]>(size), size};
  with_type(type, [&]<class From>(From) {
    with_type(parcel.column->type, [&]<class To>(To) {
      const auto* from = reinterpret_cast<const From*>(parcel.bytes.get());
      std::transform(from, from + count, reinterpret_cast<To*>(result.bytes.get()),
                     [](From value) { return static_cast<To>(value); });
    });
  });
  return result;
}

}  // namespace

void Outbox::send(Parcel parcel, Type type) {
  throw_if_stopped();

  if (type != parcel.column->type) parcel = converted(parcel, type);
  channel_.send(batch_, std::move(parcel));
}

}  // namespace raytrace::trace
