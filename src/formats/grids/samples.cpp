#include "formats/grids/samples.hpp"

#include <charconv>
#include <cmath>
#include <limits>
#include <vector>

#include "base/text.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

template <class T>
void decode_as(const char* bytes, std::endian order, std::span<double> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<double>(load<T>(bytes + i * sizeof(T), order));
  }
}

/// IBM's hexadecimal float, as the SEG-Y standard defines it: a sign bit, 7 bits of exponent and 24 of
/// fraction make sign * 0.fraction * 16^(exponent - 64). The fraction may start with zeros. Grids keep these
/// samples as float32, so one above that range becomes NaN, and one below it 0.
double from_ibm(std::uint32_t word) {
  constexpr int fraction_bits = 24;
  constexpr int exponent_bias = 64;
  const std::uint32_t fraction = word & 0xFF'FFFF;
  const int exponent = static_cast<int>(word >> fraction_bits & 0x7F) - exponent_bias;
  const double magnitude = std::ldexp(fraction, 4 * exponent - fraction_bits);
  using Float32 = std::numeric_limits<float>;
  if (magnitude > Float32::max()) return Float32::quiet_NaN();
  if (magnitude < Float32::min()) return 0;
  return word >> 31 == 1 ? -magnitude : magnitude;
}

void decode_ibm(const char* bytes, std::endian order, std::span<double> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = from_ibm(load<std::uint32_t>(bytes + i * sizeof(std::uint32_t), order));
  }
}

template <class T>
constexpr SampleType sample_type(std::string_view name) {
  return {name, sizeof(T), decode_as<T>};
}

constexpr SampleType sample_types[] = {sample_type<float>("float32"),
                                       sample_type<double>("float64"),
                                       {"ibm", 4, decode_ibm},
                                       sample_type<std::int8_t>("int8"),
                                       sample_type<std::int16_t>("int16"),
                                       sample_type<std::int32_t>("int32"),
                                       sample_type<std::int64_t>("int64"),
                                       sample_type<std::uint8_t>("uint8"),
                                       sample_type<std::uint16_t>("uint16"),
                                       sample_type<std::uint32_t>("uint32"),
                                       sample_type<std::uint64_t>("uint64")};

}  // namespace

const SampleType* find_sample_type(std::string_view name) {
  for (const SampleType& type : sample_types) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

std::string Encoding::description() const {
  return fmt::format("{}-endian {}", order == std::endian::big ? "big" : "little", type->name);
}

std::optional<std::endian> requested_order(const GridRequest& request) {
  if (!request.endian) return std::nullopt;
  if (*request.endian == "little") return std::endian::little;
  if (*request.endian == "big") return std::endian::big;
  refuse("endian", request.file, "endian '{}' is unknown; use little or big", text::excerpt(*request.endian));
}

Encoding choose_encoding(const GridRequest& request, std::string_view stated_type, std::endian stated_order) {
  const std::string_view name = request.dtype ? *request.dtype : stated_type;
  if (const SampleType* type = find_sample_type(name)) {
    return {type, requested_order(request).value_or(stated_order)};
  }
  std::vector<std::string_view> known;
  for (const SampleType& type : sample_types) known.push_back(type.name);
  refuse("dtype", request.file, "samples of type '{}' cannot be read; `dtype` may be {}", text::excerpt(name),
         text::one_of(known));
}

double as_written(float value) {
  std::array<char, 32> digits;
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  return text::parse_number({digits.data(), end}).value_or(value);
}

}  // namespace raytrace::formats
