#pragma once

#include <cstdint>

/// The header fields that are read, from the tables of the SEG-Y standard, revision 2.
namespace raytrace::formats {

template <class T>
struct HeaderField {
  int byte;  ///< the first, counted from 1 as the standard does
};

/// The binary file header. Bytes count from the start of the file.
namespace file_field {
inline constexpr HeaderField<std::uint16_t> sample_interval{3217};
inline constexpr HeaderField<std::uint16_t> samples{3221};
inline constexpr HeaderField<std::uint16_t> sample_format{3225};
inline constexpr HeaderField<std::int16_t> measurement_system{3255};  ///< 1: metres; 2: feet
inline constexpr HeaderField<std::uint32_t> extended_samples{3269};
inline constexpr HeaderField<double> extended_sample_interval{3273};
inline constexpr HeaderField<std::int8_t> major_revision{3501};
inline constexpr HeaderField<std::int8_t> minor_revision{3502};
inline constexpr HeaderField<std::int16_t> extended_text_headers{3505};  ///< -1: up to an end stanza
inline constexpr HeaderField<std::uint32_t> extra_trace_headers_2_0{3507};
inline constexpr HeaderField<std::uint16_t> extra_trace_headers_2_1{3507};
inline constexpr HeaderField<std::int64_t> traces{3513};
inline constexpr HeaderField<std::int64_t> first_trace_offset{3521};
inline constexpr HeaderField<std::int32_t> trailers{3529};  ///< -1: an unknown number
}  // namespace file_field

namespace trace_field {
struct MapPosition {
  HeaderField<std::int32_t> x, y;
};

inline constexpr HeaderField<std::uint32_t> sequence_number{1};
inline constexpr HeaderField<std::int32_t> field_record{9};
inline constexpr HeaderField<std::int32_t> ensemble{21};
inline constexpr HeaderField<std::int16_t> coordinate_scalar{71};
inline constexpr MapPosition source{{73}, {77}};
inline constexpr MapPosition group{{81}, {85}};
inline constexpr HeaderField<std::int16_t> coordinate_units{89};  ///< 1: a length; 2 to 4: angles
inline constexpr HeaderField<std::int16_t> delay{109};
inline constexpr HeaderField<std::uint16_t> samples{115};
inline constexpr HeaderField<std::uint16_t> sample_interval{117};
inline constexpr MapPosition cdp{{181}, {185}};
inline constexpr HeaderField<std::int32_t> inline_number{189};
inline constexpr HeaderField<std::int32_t> crossline_number{193};
}  // namespace trace_field

/// Seismic Unix's own use of bytes 181 to 196: spacing and origin along a trace (1) and across traces (2).
namespace su_field {
inline constexpr HeaderField<float> d1{181};
inline constexpr HeaderField<float> f1{185};
inline constexpr HeaderField<float> d2{189};
inline constexpr HeaderField<float> f2{193};
}  // namespace su_field

}  // namespace raytrace::formats
