#include "base/text.hpp"
#include "formats/grids/stored_grid.hpp"
#include "formats/grids/streams.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

/// The text after `'key':` in the header, which is a Python dictionary.
std::string_view entry_of(std::string_view header, std::string_view key, const std::filesystem::path& file) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos)
    refuse("file", file, "its NumPy header has no '{}'; save it again with numpy.save", key);
  return text::trim(header.substr(colon + 1));
}

/// From a description such as '<f4'.
Encoding npy_encoding(std::string_view entry, const GridRequest& request) {
  const std::string_view code = entry.substr(0, entry.find_first_of("'\"", 1)).substr(entry.empty() ? 0 : 1);
  std::string type(code);
  if (const auto bytes = code.size() == 3 ? text::parse_integer(code.substr(2)) : std::nullopt) {
    const char* kind = code[1] == 'f' ? "float" : code[1] == 'i' ? "int" : code[1] == 'u' ? "uint" : nullptr;
    if (kind != nullptr) type = fmt::format("{}{}", kind, 8 * *bytes);
  }
  if (!request.dtype && (find_sample_type(type) == nullptr || type == code)) {
    refuse("file", request.file, "holds values of type '{}'; save them with astype('float32')",
           text::excerpt(entry.starts_with('[') ? "record" : type));
  }
  return choose_encoding(request, type, code.starts_with('>') ? std::endian::big : std::endian::little);
}

/// From a tuple such as (87, 281), without its ones.
std::vector<std::int64_t> npy_counts(std::string_view entry, const std::filesystem::path& file) {
  const std::string_view tuple = entry.substr(0, entry.find(')') + 1);
  std::vector<std::int64_t> counts;
  for (std::size_t start = 1, end = 0; start < tuple.size(); start = end + 1) {
    end = tuple.find_first_of(",)", start);
    std::string_view word = text::trim(tuple.substr(start, end - start));
    if (word.ends_with('L')) word.remove_suffix(1);  // Python 2
    if (!word.empty() && word != "1") counts.push_back(text::parse_integer(word).value_or(-1));
  }
  if (counts.empty() || counts.size() > 3 || *std::min_element(counts.begin(), counts.end()) < 0) {
    refuse("file", file, "holds an array of shape {}; save a 2-D section or a 3-D volume",
           text::excerpt(tuple));
  }
  return counts;
}

}  // namespace

StoredGrid open_npy(const GridRequest& request) {
  // The signature, two bytes of version, then the header's size: two bytes in version 1, and four after it.
  constexpr std::int64_t version_at = 6;
  constexpr std::int64_t size_at = 8;
  constexpr std::int64_t longest_preamble = size_at + 4;
  constexpr std::int64_t longest_header = 1 << 16;  // only arrays of records have more
  const auto file = std::make_shared<const BinaryFile>(request.file);
  const std::string start = file->read_up_to(0, longest_preamble);
  if (std::ssize(start) < longest_preamble || !start.starts_with(npy_signature)) {
    refuse("format", request.file, "is not a NumPy file; write it with numpy.save, or correct `format`");
  }
  const bool version_1 = start[version_at] == 1;
  const std::int64_t header_start = version_1 ? size_at + 2 : longest_preamble;
  const std::int64_t header_size = version_1 ? load<std::uint16_t>(&start[size_at], std::endian::little)
                                             : load<std::uint32_t>(&start[size_at], std::endian::little);
  const std::string header = file->read_up_to(header_start, std::min(header_size, longest_header));

  const Encoding encoding = npy_encoding(entry_of(header, "descr", request.file), request);
  const std::vector<std::int64_t> counts = npy_counts(entry_of(header, "shape", request.file), request.file);
  StoredGrid grid;
  if (counts.size() == 1) {
    grid = shape_list(request, counts[0]);
  } else {
    grid.fortran_order = entry_of(header, "fortran_order", request.file).starts_with("True");
    grid.axes = counted_axes(counts);
    if (grid.fortran_order) std::ranges::reverse(grid.axes);
  }
  grid.description = "NumPy";
  stream_binary_array(grid, file, encoding, std::min(header_start + header_size, file->size()));
  return grid;
}

}  // namespace raytrace::formats
