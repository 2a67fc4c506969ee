#include "run/outbox.hpp"

#include <utility>

namespace raytrace::run {
namespace {

Parcel converted(const Parcel& parcel, result::Type type) {
  const std::size_t count = parcel.size / result::size_of(type);
  const std::size_t size = count * result::size_of(parcel.column->type);
  Parcel result = {parcel.column, std::make_unique_for_overwrite<std::byte[]>(size), size};
  result::with_type(type, [&]<class From>(From) {
    result::with_type(parcel.column->type, [&]<class To>(To) {
      const auto* from = reinterpret_cast<const From*>(parcel.bytes.get());
      std::transform(from, from + count, reinterpret_cast<To*>(result.bytes.get()),
                     [](From value) { return static_cast<To>(value); });
    });
  });
  return result;
}

}  // namespace

void Outbox::send(Parcel parcel, result::Type type) {
  stop_.throw_if_made();
  if (type != parcel.column->type) parcel = converted(parcel, type);
  channel_.send(batch_, std::move(parcel));
}

}  // namespace raytrace::run
