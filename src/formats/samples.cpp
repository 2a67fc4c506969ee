#include "formats/samples.hpp"

#include <charconv>
#include <vector>

#include "base/text.hpp"
#include "formats/refuse.hpp"

#ifdef RAYTRACE_HAS_SEGYIO
#include <segyio/segy.h>
#endif

namespace raytrace::formats {
namespace {

template <class T>
void decode_as(const char* bytes, std::endian order, std::span<double> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<double>(load<T>(bytes + i * sizeof(T), order));
  }
}

#ifdef RAYTRACE_HAS_SEGYIO
void decode_ibm(const char* bytes, std::endian order, std::span<double> values) {
  std::vector<std::uint32_t> words(values.size());  // segyio takes them big-endian, and converts in place
  const auto swap = order == std::endian::big ? std::endian::native : std::endian::big;
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = load<std::uint32_t>(bytes + 4 * i, swap);
  segy_to_native(SEGY_IBM_FLOAT_4_BYTE, static_cast<long long>(words.size()), words.data());
  for (std::size_t i = 0; i < words.size(); ++i) values[i] = std::bit_cast<float>(words[i]);
}
#endif

template <class T>
constexpr SampleType sample_type(std::string_view name) {
  return {name, sizeof(T), decode_as<T>};
}

constexpr SampleType sample_types[] = {sample_type<float>("float32"),
                                       sample_type<double>("float64"),
#ifdef RAYTRACE_HAS_SEGYIO
                                       {"ibm", 4, decode_ibm},
#endif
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
  if (name == "ibm") {
    refuse("file", request.file,
           "IBM floats need the segyio library, which this build lacks; install it (libsegyio-dev on Debian "
           "and Ubuntu) and build again");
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
