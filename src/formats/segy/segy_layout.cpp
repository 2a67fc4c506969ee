#include <cmath>
#include <vector>

#include "base/encoding.hpp"
#include "formats/grids/stored_grid.hpp"
#include "formats/refuse.hpp"
#include "formats/segy/traces.hpp"

namespace raytrace::formats {
namespace {

constexpr std::int64_t text_header_bytes = 3200;
constexpr std::int64_t file_header_bytes = 3600;

/// By the standard's sample format code; empty where it has none.
constexpr std::string_view segy_types[] = {"",        "ibm",   "int32", "int16",  "fixed point", "float32",
                                           "float64", "int24", "int8",  "int64",  "uint32",      "uint16",
                                           "uint64",  "",      "",      "uint24", "uint8"};

struct FileHeader {
  std::string bytes;
  std::endian order = std::endian::big;

  template <class T>
  T at(HeaderField<T> field) const {
    return load<T>(&bytes[field.byte - 1], order);
  }

  std::string_view type() const {
    const std::size_t code = at(file_field::sample_format);
    return code < std::size(segy_types) ? segy_types[code] : "";
  }
  /// The revision is two single bytes, which some little-endian writers swap.
  bool revision_2() const {
    const auto first = at(file_field::major_revision);
    return first == 2 || (first < 2 && at(file_field::minor_revision) == 2 && order == std::endian::little);
  }
  /// Revision 1 is written as 0x0100 or as 1. Anything else was left in bytes that were spare.
  int revision() const {
    if (revision_2()) return 2;
    return at(file_field::major_revision) + at(file_field::minor_revision) == 1 ? 1 : 0;
  }
};

/// Of a count of -1 extended text headers, the last holds the stanza ((SEG: EndText)).
std::int64_t end_of_text(const BinaryFile& file) {
  const std::string spellings[] = {"EndText", "ENDTEXT", text::to_ebcdic("EndText"),
                                   text::to_ebcdic("ENDTEXT")};
  constexpr std::int64_t most_bytes = INT16_MAX * text_header_bytes;
  for (std::int64_t offset = file_header_bytes; offset < std::min(file.size(), most_bytes);
       offset += text_header_bytes) {
    const std::string block = file.read_up_to(offset, text_header_bytes);
    for (const std::string& stanza : spellings) {
      if (block.find(stanza) != std::string::npos) return offset + text_header_bytes;
    }
  }
  return file_header_bytes;
}

std::int64_t stated_begin(const BinaryFile& file, const FileHeader& header) {
  const auto offset = header.at(file_field::first_trace_offset);
  if (header.revision_2() && offset >= file_header_bytes && offset < file.size()) return offset;
  const std::int64_t extended = header.at(file_field::extended_text_headers);
  return extended < 0 ? end_of_text(file) : file_header_bytes + extended * text_header_bytes;
}

/// Revision 2's extra trace headers, and its trailers after the traces.
void add_revision_2(TraceLayout& layout, const FileHeader& header) {
  // The count has four bytes in revision 2.0 and two in 2.1.
  const auto wide = header.at(file_field::extra_trace_headers_2_0);
  layout.header_bytes *= 1 + (wide <= UINT16_MAX && header.at(file_field::minor_revision) != 1
                                  ? wide
                                  : header.at(file_field::extra_trace_headers_2_1));
  const auto trailers = header.at(file_field::trailers);
  const auto traces = header.at(file_field::traces);
  if (trailers >= 0) {
    layout.end -= trailers * text_header_bytes;
  } else if (traces > 0 && traces <= layout.count()) {
    layout.end = layout.begin + traces * layout.trace_bytes();
  }
}

/// Readings of the headers, the most literal first. Older files may hold anything in bytes that were spare.
std::vector<TraceLayout> candidate_layouts(const BinaryFile& file, const FileHeader& header,
                                           const GridRequest& request) {
  const Encoding encoding = choose_encoding(request, header.type(), header.order);
  std::vector<TraceLayout> layouts;
  for (const std::int64_t begin : {stated_begin(file, header), file_header_bytes}) {
    if (begin + TraceHeader::size > file.size()) continue;
    const std::int64_t extended = header.at(file_field::extended_samples);
    std::vector<std::int64_t> counts = {header.revision_2() ? extended : 0, header.at(file_field::samples),
                                        TraceHeader(file, begin, header.order).samples(), extended};
    if (const auto requested = requested_samples(request)) counts = {*requested};
    for (const std::int64_t samples : counts) {
      if (samples < 1 || samples > file.size()) continue;
      TraceLayout& layout =
          layouts.emplace_back(TraceLayout{encoding, samples, begin, file.size(), header.order});
      if (header.revision_2()) add_revision_2(layout, header);
    }
  }
  return layouts;
}

/// The headers' byte order is the one in which the sample format code is valid; `endian` is the samples'.
std::vector<FileHeader> possible_headers(const BinaryFile& file, const GridRequest& request) {
  const std::string bytes = file.read_up_to(0, file_header_bytes);
  if (file.size() < file_header_bytes + TraceHeader::size) {
    refuse("file", file.path(), "has {} bytes, too few for SEG-Y; copy it again if it was cut short",
           file.size());
  }
  std::vector<FileHeader> headers = {{bytes, std::endian::big}, {bytes, std::endian::little}};
  for (const FileHeader& header : headers) {
    if (!header.type().empty()) return {header};
  }
  if (!request.dtype) {
    refuse("dtype", file.path(),
           "its SEG-Y sample format code, {}, is unknown; give `dtype` (ibm, float32, int16, ...), or "
           "correct `format`",
           headers[0].at(file_field::sample_format));
  }
  return headers;
}

SegyLayout describe_segy(const TraceLayout& traces, const FileHeader& header) {
  const auto extended_interval = header.at(file_field::extended_sample_interval);
  const auto measure = header.at(file_field::measurement_system);
  return {.traces = traces,
          .revision = header.revision(),
          .interval = header.revision_2() && extended_interval > 0 ? extended_interval
                                                                   : header.at(file_field::sample_interval),
          .feet = measure == 2,
          .metres = measure == 1};
}

}  // namespace

SegyLayout find_segy_layout(const BinaryFile& file, const GridRequest& request) {
  std::vector<TraceLayout> tried;
  for (const FileHeader& header : possible_headers(file, request)) {
    for (const TraceLayout& layout : candidate_layouts(file, header, request)) {
      if (layout.fits(file)) return describe_segy(layout, header);
      tried.push_back(layout);
    }
  }
  if (tried.empty())
    refuse("shape", file.path(), "its headers give no usable number of samples a trace; give `shape`");
  refuse(
      "file", file.path(),
      "its {} bytes are no whole number of equal SEG-Y traces of {} {} samples; copy it again if it was cut "
      "short, or override its headers with `shape` or `dtype`",
      file.size(), tried[0].samples, tried[0].encoding.type->name);
}

bool looks_like_segy(const BinaryFile& file) {
  if (file.size() < file_header_bytes + TraceHeader::size) return false;
  const std::string bytes = file.read_up_to(0, file_header_bytes);
  const FileHeader big{bytes, std::endian::big};
  const FileHeader little{bytes, std::endian::little};
  // Text, in ASCII or EBCDIC, is mostly blanks; some writers leave it all zero.
  const auto share = [&](char blank) {
    return std::count(bytes.begin(), bytes.begin() + text_header_bytes, blank);
  };
  constexpr char ebcdic_blank = 0x40;
  constexpr std::int64_t least_blanks = text_header_bytes / 3;  // no byte is as common in floats
  const bool text =
      std::max(share(' '), share(ebcdic_blank)) > least_blanks || share('\0') == text_header_bytes;
  return text && !(big.type().empty() && little.type().empty());
}

}  // namespace raytrace::formats
