#include "formats/grids/grid_format.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "formats/grids/fortran_records.hpp"
#include "formats/grids/labelled_array.hpp"
#include "formats/refuse.hpp"
#include "formats/segy/traces.hpp"
#include "formats/text_lines.hpp"

namespace raytrace::formats {
namespace {

constexpr GridFormat grid_formats[] = {
    {.name = "raw", .open = open_raw, .takes_encoding = true},
    {.name = "text", .open = open_text, .takes_dataset = true},
    {.name = "npy", .open = open_npy, .takes_encoding = true},
    {.name = "hdf5", .open = open_hdf5, .takes_dataset = true},
    {.name = "netcdf", .open = open_netcdf, .takes_dataset = true},
    {.name = "matlab", .open = open_matlab, .takes_dataset = true},
    {.name = "rsf", .open = open_rsf, .takes_encoding = true},
    {.name = "segy", .open = open_segy, .takes_encoding = true, .takes_line = true},
    {.name = "su", .open = open_su, .takes_encoding = true}};

/// Empty if the extension says nothing, as .dat and .bin do.
std::string_view format_by_extension(const std::filesystem::path& file) {
  constexpr std::pair<std::string_view, std::string_view> extensions[] = {
      {".txt", "text"}, {".csv", "text"},  {".tsv", "text"},  {".xyz", "text"},   {".npy", "npy"},
      {".h5", "hdf5"},  {".hdf5", "hdf5"}, {".nc", "netcdf"}, {".nc4", "netcdf"}, {".rsf", "rsf"},
      {".sgy", "segy"}, {".segy", "segy"}, {".su", "su"}};
  const std::string extension = text::extension_of(file);
  for (const auto& [ending, format] : extensions) {
    if (extension == ending) return format;
  }
  return {};
}

/// From version 5 on: 124 bytes of text and an offset, then the version and "MI" in the file's byte order.
bool has_matlab_header(std::string_view start) {
  using namespace std::string_view_literals;
  constexpr std::size_t version_at = 124;
  const std::string_view mark = start.substr(std::min(version_at, start.size()), 4);
  return start.starts_with("MATLAB") &&
         (mark == "\0\1IM"sv || mark == "\0\2IM"sv || mark == "\1\0MI"sv || mark == "\2\0MI"sv);
}

std::string_view format_by_signature(std::string_view start, const std::filesystem::path& file) {
  if (start.starts_with(npy_signature)) return "npy";
  if (has_matlab_header(start)) return "matlab";
  if (start.starts_with("CDF\x01") || start.starts_with("CDF\x02") || start.starts_with("CDF\x05"))
    return "netcdf";
  if (start.starts_with(hdf5_signature) || start.find(hdf5_signature) == matlab_preamble) {
    return format_by_extension(file) == "netcdf" || written_by_netcdf(file) ? "netcdf" : "hdf5";
  }
  return {};
}

/// Few floats are made of digits, separators and line ends alone, and no long run of them.
bool looks_like_text(std::string_view start) {
  const auto numeral = [](char c) {
    return std::string_view("0123456789 .,;+-\t\n").find(c) != std::string_view::npos;
  };
  constexpr double least_ascii_share = 0.8;  // leaves room for a title in another script
  const auto ascii = std::count_if(start.begin(), start.end(), [](unsigned char c) { return c < 0x80; });
  return is_plain_text(start) && std::any_of(start.begin(), start.end(), numeral) &&
         static_cast<double>(ascii) > least_ascii_share * static_cast<double>(start.size()) &&
         (start.find('\n') != std::string_view::npos || std::all_of(start.begin(), start.end(), numeral));
}

std::string_view detect_format(const GridRequest& request) {
  const BinaryFile file(request.file);
  if (file.size() == 0) refuse("file", request.file, "is empty; copy or write it again");
  constexpr std::int64_t judged_bytes = 1 << 13;  // reaches past titles, or an RSF history, to the numbers
  const std::string start = file.read_up_to(0, judged_bytes);
  if (const auto format = format_by_signature(start, request.file); !format.empty()) return format;
  if (const auto format = format_by_extension(request.file); !format.empty()) return format;

  const std::string as_text =
      text::with_escapes_as(text::decode(start.substr(0, start.find(rsf_data_mark))), "\uFFFD");
  if (is_plain_text(as_text) && as_text.find("n1=") != std::string::npos) return "rsf";
  if (looks_like_text(as_text)) return "text";
  if (is_size_of_raw(file, request) || find_fortran_records(file)) return "raw";
  // Version 4 has no signature, and MATLAB's save -ascii writes text under the same extension.
  if (text::extension_of(request.file) == ".mat") return "matlab";
  constexpr std::string_view gzip_signature = "\x1F\x8B\x08";
  constexpr std::string_view zip_signature = "PK\x03\x04";
  if (start.starts_with(gzip_signature) || start.starts_with(zip_signature)) {
    refuse("file", request.file, "is a compressed archive or a spreadsheet; unpack it, or save it as CSV");
  }
  return looks_like_segy(file) ? "segy" : looks_like_su(file) ? "su" : "raw";
}

void refuse_idle_keys(const GridFormat& format, const GridRequest& request) {
  const std::pair<const char*, bool> idle[] = {{"dtype", request.dtype && !format.takes_encoding},
                                               {"endian", request.endian && !format.takes_encoding},
                                               {"dataset", request.dataset && !format.takes_dataset},
                                               {"columns", !request.columns.empty() && format.name != "text"},
                                               {"inline", request.inline_number && !format.takes_line},
                                               {"crossline", request.crossline_number && !format.takes_line}};
  for (const auto& [key, given] : idle) {
    if (given)
      refuse(key, request.file, "is read as {}, to which `{}` does not apply; remove it, or set `format`",
             format.name, key);
  }
}

}  // namespace

const GridFormat& choose_format(const GridRequest& request) {
  const std::string_view name = request.format ? std::string_view(*request.format) : detect_format(request);
  std::vector<std::string_view> known;
  for (const GridFormat& format : grid_formats) {
    known.push_back(format.name);
    if (format.name != name) continue;
    refuse_idle_keys(format, request);
    return format;
  }
  refuse("format", request.file, "format '{}' is unknown; use {}", text::excerpt(name), text::one_of(known));
}

}  // namespace raytrace::formats
