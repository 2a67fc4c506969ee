#include <map>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "formats/grids/stored_grid.hpp"
#include "formats/grids/streams.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/cells.hpp"
#include "formats/tables/headings.hpp"
#include "formats/text_lines.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {
namespace {

/// Madagascar's key=value words. Quotes protect spaces, and the last of a repeated key counts.
class RsfHeader {
 public:
  explicit RsfHeader(const BinaryFile& file) : file_(file.path()) {
    constexpr std::int64_t most_bytes = 1 << 20;  // thousands of programs' histories
    std::string bytes = file.read_up_to(0, most_bytes);
    if (const std::size_t mark = bytes.find(rsf_data_mark); mark != std::string::npos) {
      data_offset_ = static_cast<std::int64_t>(mark + rsf_data_mark.size());
      bytes.resize(mark);
    } else if (file.size() > most_bytes) {
      refuse("file", file_, "is too large for an RSF header; name the header, not the data beside it");
    }
    const std::string header = text::decode(bytes);
    if (header.find('\0') != std::string::npos && header.find("n1=") == std::string::npos)
      refuse("file", file_, "is not plain text; name the RSF header, saved as UTF-8");
    parse(header);
  }

  /// Where data that follow the header start.
  std::optional<std::int64_t> data_offset() const { return data_offset_; }

  std::optional<std::string> word(const std::string& key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() || found->second.empty() ? std::nullopt : std::optional(found->second);
  }

  /// `parse_word` gives an optional.
  template <class Parse>
  auto value(const std::string& key, Parse parse_word) const -> decltype(parse_word("")) {
    const std::optional<std::string> written = word(key);
    if (!written) return std::nullopt;
    if (const auto parsed = parse_word(*written)) return parsed;
    refuse("file", file_, "{}={} is not a fitting number; correct it", key, text::excerpt(*written));
  }

 private:
  void parse(const std::string& header) {
    std::string token;
    bool quoted = false;
    for (const char c : header + '\n') {
      if (c == '"') {
        quoted = !quoted;
      } else if (c != '\n' && (quoted || (c != ' ' && c != '\t'))) {
        token += c;
      } else {
        const std::size_t equals = token.find('=');
        if (equals != std::string::npos) entries_[token.substr(0, equals)] = token.substr(equals + 1);
        token.clear();
        quoted = false;
      }
    }
  }

  std::filesystem::path file_;
  std::map<std::string, std::string> entries_;
  std::optional<std::int64_t> data_offset_;
};

/// The numbers of the two or three axes that have more than one node, the slowest first.
std::vector<int> grid_axes(const RsfHeader& header, const GridRequest& request) {
  constexpr int most_axes = 9;  // Madagascar's own limit
  std::vector<int> axes;
  for (int axis = most_axes; axis > 0; --axis) {
    if (header.value(fmt::format("n{}", axis), text::parse_integer).value_or(1) != 1) axes.push_back(axis);
  }
  const std::size_t shaped = requested_shape(request).size();
  if (shaped > 0 && shaped != axes.size()) return shaped == 3 ? std::vector{3, 2, 1} : std::vector{2, 1};
  if (axes.size() == 2 || axes.size() == 3) return axes;
  refuse("shape", request.file, "its n1, n2, ... make {}, and a grid has 2 or 3; {}",
         text::counted(axes.size(), "axis", "axes"),
         axes.size() > 3 ? "cut out a section or a volume with sfwindow" : "add them, or give `shape`");
}

/// Axes that their labels leave open are, from the fastest, z, x and y.
std::string rsf_order(const RsfHeader& header, const std::vector<int>& axes, const std::string& directions) {
  std::string labels;
  for (const int axis : axes) {
    const Heading label = parse_heading(header.word(fmt::format("label{}", axis)).value_or(""));
    labels += names(label, Role::z)   ? 'z'
              : directions == "xz"    ? '?'
              : names(label, Role::x) ? 'x'
              : names(label, Role::y) ? 'y'
                                      : '?';
  }
  std::string order = order_by_labels(labels, directions);
  for (const char direction : {'z', 'x', 'y'}) {
    if (directions.find(direction) != std::string::npos && order.find(direction) == std::string::npos)
      order[order.rfind('?')] = direction;
  }
  return order;
}

StoredAxis rsf_axis(const RsfHeader& header, int number, std::optional<std::int64_t> requested) {
  const auto key = [&](const char* stem) { return fmt::format("{}{}", stem, number); };
  StoredAxis axis{.count = requested ? *requested : header.value(key("n"), text::parse_integer).value_or(1),
                  .origin = header.value(key("o"), text::parse_number),
                  .spacing = header.value(key("d"), text::parse_number)};
  axis.set_unit(header.word(key("unit")).value_or(""));
  axis.upward = points_up(parse_heading(header.word(key("label")).value_or("")));
  return axis;
}

/// A relative name is looked for beside the header, then in the working folder. Headers that have been
/// moved keep their old paths, so the bare name is tried last.
std::filesystem::path find_data(const std::filesystem::path& header, const std::filesystem::path& named) {
  const std::filesystem::path folder = header.parent_path();
  for (const std::filesystem::path& candidate : {folder / named, named, folder / named.filename()}) {
    std::error_code unreadable;
    if (exists(candidate, unreadable)) return candidate;
  }
  refuse("file", header, "its data file '{}' is missing; put it beside the header, or correct in=",
         text::excerpt(named.string(), long_excerpt));
}

Encoding rsf_encoding(std::string_view data_format, const GridRequest& request) {
  constexpr std::pair<std::string_view, std::string_view> types[] = {
      {"_float", "float32"}, {"_double", "float64"}, {"_int", "int32"},  {"_short", "int16"},
      {"_long", "int64"},    {"_char", "int8"},      {"_uchar", "uint8"}};
  std::string_view type = data_format;
  for (const auto& [ending, name] : types) {
    if (data_format.ends_with(ending)) type = name;
  }
  return choose_encoding(request, type,
                         data_format.starts_with("xdr_") ? std::endian::big : std::endian::little);
}

void stream_ascii(StoredGrid& grid, const std::filesystem::path& file, std::int64_t offset) {
  const auto for_each_value = [=](const auto& visit) {
    Cells cells;
    for (TextLines lines(file, offset); lines.next();) {
      split_cells(lines.line(), blanks, cells);
      for (const std::string_view cell : cells) {
        const std::optional<double> value = read_point_number(cell);
        if (!value)
          refuse("file", file, "'{}' in line {} of the data is not a number; correct it", text::excerpt(cell),
                 lines.number());
        visit(*value);
      }
    }
  };
  std::int64_t count = 0;
  for_each_value([&](double) { ++count; });
  if (count != grid.size())
    refuse("shape", file, "holds {} values, not {}; correct the header or `shape`", count,
           shape_text(grid.counts()));
  grid.description += ", text";
  stream_list(grid, for_each_value);
}

}  // namespace

StoredGrid open_rsf(const GridRequest& request) {
  auto data = std::make_shared<const BinaryFile>(request.file);
  const RsfHeader header(*data);
  const std::vector<int> axes = grid_axes(header, request);
  StoredGrid grid{.description = "RSF",
                  .order = rsf_order(header, axes, request.directions(axes.size())),
                  .units = header.word("unit"),
                  .name = header.word("label").value_or("")};
  const std::string order = request.axes.size() == axes.size() ? request.axes : grid.order;
  for (std::size_t i = 0; i < axes.size(); ++i)
    grid.axes.push_back(rsf_axis(header, axes[i], request.along(order[i]).count));
  check_counts(request.file, grid.counts());

  const std::string in = header.word("in").value_or("stdin");
  if (in != "stdin") {
    data = std::make_shared<const BinaryFile>(find_data(request.file, in));
    grid.companions = {data->path()};
    grid.description += " with data in " + data->path().string();
  } else if (!header.data_offset()) {
    refuse("file", request.file, "neither holds data nor names a data file; add in=\"FILE\"");
  }
  const std::int64_t offset = in == "stdin" ? header.data_offset().value_or(0) : 0;
  const std::string data_format = header.word("data_format").value_or("native_float");
  if (data_format.starts_with("ascii_") && !request.dtype) {
    stream_ascii(grid, data->path(), offset);
  } else {
    stream_binary_array(grid, data, rsf_encoding(data_format, request), offset);
  }
  return grid;
}

}  // namespace raytrace::formats
