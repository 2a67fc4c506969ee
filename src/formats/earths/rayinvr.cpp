#include "formats/earths/rayinvr.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/cells.hpp"
#include "formats/text_lines.hpp"

namespace raytrace::formats {
namespace {

/// Of Fortran's (i2, 1x, 10f7.2) and (i2, 1x, 10f8.3).
constexpr std::size_t margin = 3;
constexpr std::size_t fields_a_line = 10;

/// The numbers in one line of the file. A blank margin before numbers with points is a 0, as to Fortran.
struct Record {
  std::int64_t line = 0;
  std::vector<double> numbers;
  bool has_point = false;
  bool indented = false;  ///< its margin is blank
};

std::optional<std::vector<double>> all_numbers(const Cells& cells) {
  std::vector<double> numbers;
  for (const std::string_view cell : cells) {
    const std::optional<double> number = read_point_number(cell);
    if (!number || !std::isfinite(*number)) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

/// Wide numbers touch: "1000.001100.00". Every field must hold one point, or the width is wrong. Fortran
/// reads nothing right of the last field, and writes ** for a layer's number past 99.
std::optional<std::vector<double>> fixed_columns(std::string_view line, std::size_t width) {
  const std::size_t end = margin + fields_a_line * width;
  if (line.size() > end && line.find('.', end) == std::string_view::npos) line = line.substr(0, end);
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  if (line.size() <= margin || (line.size() - margin) % width != 0) return std::nullopt;
  const std::string_view label = text::trim(line.substr(0, margin));
  Cells cells = {label.empty() || label == "**" ? "0" : label};
  for (std::size_t start = margin; start < line.size(); start += width) {
    const std::string_view field = line.substr(start, width);
    if (field.find('.') == std::string_view::npos) return std::nullopt;
    cells.push_back(text::trim(field));
  }
  return all_numbers(cells);
}

/// rayinvr's tools fill lines out to ten fields, with zeros or with the last node again. Values that are all
/// left blank are zeros.
void drop_padding(Record& x, Record& values) {
  std::vector<double>& xs = x.numbers;
  std::vector<double>& vs = values.numbers;
  if (vs.size() == 1 && !values.indented) vs.resize(xs.size());
  std::size_t end = std::min<std::size_t>(2, xs.size());
  while (end < xs.size() && xs[end] > xs[end - 1]) ++end;
  const auto padded = [end](const std::vector<double>& all) {
    return all.size() >= end && std::all_of(all.begin() + std::ptrdiff_t(end), all.end(), [&](double number) {
             return number == 0 || number == all[end - 1];
           });
  };
  if (!padded(xs) || !padded(vs) || vs.front() != 0) return;
  xs.resize(end);
  vs.resize(end);
}

std::vector<Record> read_records(const std::filesystem::path& file) {
  constexpr std::size_t most_records = 1'000'000;  // bounds the memory that a wrong file can take
  constexpr std::size_t field_widths[] = {7, 8};   // f7.2 and f8.3
  std::vector<Record> records;
  Cells cells;
  for (TextLines lines(file); lines.next();) {
    if (is_empty_row(lines.line()) || comment_in(lines.line())) continue;
    split_cells(lines.line(), blanks, cells);
    if (cells.empty()) continue;
    const auto has_point = [](std::string_view cell) { return cell.find('.') != std::string_view::npos; };
    const bool indented = lines.line().find_first_not_of(' ') >= margin;
    if (indented && has_point(cells.front())) cells.insert(cells.begin(), "0");
    auto numbers = all_numbers(cells);
    for (const std::size_t width : field_widths) {
      if (!numbers) numbers = fixed_columns(lines.line(), width);
    }
    if (!numbers) {
      refuse_line(file, lines.number(),
                  "'{}' is not numbers in columns 7 or 8 characters wide; put a space between them",
                  text::excerpt(text::trim(lines.line())));
    }
    if (records.size() == most_records) refuse("file", file, "is past the limit of {} lines", most_records);
    records.push_back({lines.number(), std::move(*numbers), std::ranges::any_of(cells, has_point), indented});
  }
  return records;
}

/// A line of x is told from one of inversion flags by its points, or by a number that is no flag.
bool holds_flags(const Record& record) {
  return !record.has_point &&
         std::ranges::all_of(record.numbers, [](double flag) { return std::abs(flag) <= 1; });
}

void add_node(const std::filesystem::path& file, std::int64_t line, double x, double value,
              RayinvrNodes& nodes) {
  if (!nodes.x.empty() && x <= nodes.x.back())
    refuse_line(file, line, "x = {} follows x = {}; list the nodes from left to right", x, nodes.x.back());
  nodes.x.push_back(x);
  nodes.values.push_back(value);
}

/// Takes groups of lines in threes: the layer's number and x; a continuation flag and values; inversion
/// flags.
class GroupReader {
 public:
  explicit GroupReader(const std::filesystem::path& file) : file_(file), records_(read_records(file)) {}

  bool done() const { return next_ == records_.size(); }

  RayinvrNodes read(std::size_t layer, std::string_view what) {
    RayinvrNodes nodes;
    for (bool more = true; more;) {
      if (records_.size() - next_ < 2)
        refuse("file", file_, "ends before the {} of layer {}; copy it again if it was cut short", what,
               layer);
      Record& x = records_[next_++];
      Record& values = records_[next_++];
      drop_padding(x, values);
      check(x, values, layer, what);
      if (nodes.x.empty()) nodes.line = x.line;
      for (std::size_t i = 1; i < x.numbers.size(); ++i)
        add_node(file_, x.line, x.numbers[i], values.numbers[i], nodes);
      more = values.numbers.front() == 1;
      skip_flags();
    }
    return nodes;
  }

  RayinvrNodes read_velocity(std::size_t layer, std::string_view what) {
    RayinvrNodes nodes = read(layer, what);
    const double least = *std::min_element(nodes.values.begin(), nodes.values.end());
    if (least < 0)
      refuse_line(file_, nodes.line + 1, "the {} of layer {} is {}; it cannot be negative", what, layer,
                  least);
    return nodes;
  }

 private:
  void check(const Record& x, const Record& values, std::size_t layer, std::string_view what) const {
    // The number in the margin has two digits, and is only a label to rayinvr.
    if (x.numbers.size() < 2 || x.numbers.front() < 0 || x.numbers.front() != std::floor(x.numbers.front())) {
      refuse_line(file_, x.line,
                  "expected the layer's number and the x of the {} of layer {}; check for a missing line",
                  what, layer);
    }
    if (values.numbers.size() != x.numbers.size() ||
        (values.numbers.front() != 0 && values.numbers.front() != 1)) {
      refuse_line(file_, values.line,
                  "expected a continuation flag, 0 or 1, and {} for the {} of layer {}, one for each "
                  "x in line {}",
                  text::counted(x.numbers.size() - 1, "value"), what, layer, x.line);
    }
  }

  /// The bottom of the model has no flags, and Fortran reads a blank line as zeros.
  void skip_flags() {
    if (!done() && holds_flags(records_[next_])) ++next_;
  }

  std::filesystem::path file_;
  std::vector<Record> records_;
  std::size_t next_ = 0;
};

/// Takes a reflector's lines: its count of nodes; its number and x; depths; inversion flags. rayinvr itself
/// allows ten nodes. Versions that allow more write them on one line, or in groups of such three lines.
class ReflectorReader {
 public:
  explicit ReflectorReader(const std::filesystem::path& file) : file_(file), records_(read_records(file)) {}

  bool done() const { return next_ == records_.size(); }

  RayinvrNodes read(std::size_t number) {
    const Record& head = records_[next_++];
    const double count = head.numbers.front();
    if (head.numbers.size() != 1 || head.has_point || count < 2 || count != std::floor(count)) {
      refuse_line(file_, head.line,
                  "expected the count of the nodes of reflector {}, 2 or more, alone on its line; check that "
                  "this is an f.in, and the count before it",
                  number);
    }
    RayinvrNodes nodes = {.line = head.line};
    while (static_cast<double>(nodes.x.size()) < count) read_group(number, count, nodes);
    return nodes;
  }

 private:
  void read_group(std::size_t number, double count, RayinvrNodes& nodes) {
    if (records_.size() - next_ < 2) {
      refuse("file", file_, "ends before the last node of reflector {}; copy it again if it was cut short",
             number);
    }
    const Record& x = records_[next_++];
    const Record& z = records_[next_++];
    const std::size_t found = x.numbers.size() - 1;
    const double wanted = count - static_cast<double>(nodes.x.size());
    if (found == 0 ||
        (static_cast<double>(found) != wanted && (found != fields_a_line || wanted < fields_a_line))) {
      refuse_line(file_, x.line, "expected the number of reflector {} and {} values of x, as line {} says",
                  number, wanted, nodes.line);
    }
    // The margin before the depths is blank, which is read as a 0 or, where blanks were stripped, not at all.
    if (z.numbers.size() != found + 1 && (z.numbers.size() != found || (z.indented && z.has_point))) {
      refuse_line(file_, z.line, "expected {} depths of reflector {}, one for each x in line {}", found,
                  number, x.line);
    }
    for (std::size_t i = 0; i < found; ++i)
      add_node(file_, x.line, x.numbers[i + 1], z.numbers[z.numbers.size() - found + i], nodes);
    // The next reflector's count is 2 or more, so it is not taken for flags.
    if (!done() && holds_flags(records_[next_])) ++next_;
  }

  std::filesystem::path file_;
  std::vector<Record> records_;
  std::size_t next_ = 0;
};

}  // namespace

std::vector<RayinvrNodes> read_rayinvr_reflectors(const std::filesystem::path& file) {
  ReflectorReader reader(file);
  std::vector<RayinvrNodes> reflectors;
  while (!reader.done()) reflectors.push_back(reader.read(reflectors.size() + 1));
  if (reflectors.empty()) refuse("file", file, "holds no reflector; name rayinvr's f.in");
  return reflectors;
}

RayinvrModel read_rayinvr(const std::filesystem::path& file) {
  GroupReader groups(file);
  RayinvrModel model;
  model.bottom = groups.read(1, "top");
  do {
    const std::size_t number = model.layers.size() + 1;
    RayinvrLayer layer{.top = std::move(model.bottom)};
    layer.upper_velocity = groups.read_velocity(number, "upper velocity");
    layer.lower_velocity = groups.read_velocity(number, "lower velocity");
    model.layers.push_back(std::move(layer));
    model.bottom = groups.read(number, "bottom");
  } while (!groups.done());
  return model;
}

}  // namespace raytrace::formats
