#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "formats/profiles/curves.hpp"
#include "formats/refuse.hpp"
#include "formats/text_lines.hpp"

namespace raytrace::formats {
namespace {

enum class LasSection { other, version_or_well, curves, data };

/// Up to version 2.0 only the letter after the ~ counts. Version 3.0 names its sets of data, such as
/// ~Core_Definition and ~Core_Data, and only the log's is read.
LasSection las_section(std::string_view title) {
  const std::string name = text::lower(title.substr(1, title.find_first_of(" \t|[") - 1));
  if (name == "log_definition" || name == "curve_definition") return LasSection::curves;
  if (name == "log_data" || name == "ascii_data" || name == "ascii_log_data") return LasSection::data;
  if (name.ends_with("_definition") || name.ends_with("_data") || name.ends_with("_parameter"))
    return LasSection::other;
  if (name.starts_with('v') || name.starts_with('w')) return LasSection::version_or_well;
  return name.starts_with('c')   ? LasSection::curves
         : name.starts_with('a') ? LasSection::data
                                 : LasSection::other;
}

/// "MNEM.UNIT  VALUE : description". The unit follows the first dot, up to a blank.
struct LasItem {
  std::string_view mnemonic, unit, value;

  explicit LasItem(std::string_view line) {
    line = line.substr(0, line.find(':', line.find('.')));
    const std::size_t dot = std::min(line.find('.'), line.size());
    const std::size_t blank = std::min(line.find_first_of(" \t", dot), line.size());
    mnemonic = text::trim(line.substr(0, dot));
    if (dot < blank) unit = line.substr(dot + 1, blank - dot - 1);
    value = text::trim(line.substr(blank));
  }
};

struct LasHeader {
  Headings curves;
  char separator = blanks;
  bool wrapped = false;
  std::optional<double> null, stop;
  std::string depth_unit;      ///< of STRT, which serves a depth curve that has none
  std::int64_t data_line = 0;  ///< of the title ~A

  void take_setting(const LasItem& item) {
    const std::string name = text::lower(item.mnemonic);
    const std::string value = text::lower(item.value);
    if (name == "wrap") wrapped = value == "yes";
    if (name == "dlm") separator = value == "comma" ? ',' : value == "tab" ? '\t' : blanks;
    if (name == "null") null = text::parse_number(value);
    if (name == "stop") stop = text::parse_number(value);
    if (name == "strt") depth_unit = item.unit;
  }
};

bool is_las_filler(std::string_view line) { return line.starts_with('#') || is_empty_row(line); }

LasHeader read_las_header(const std::filesystem::path& file) {
  constexpr std::size_t most_curves = 100'000;  // image logs have hundreds
  LasHeader header;
  LasSection section = LasSection::other;
  for (TextLines lines(file); section != LasSection::data && lines.next();) {
    const std::string_view line = text::trim(lines.line());
    if (is_las_filler(line)) continue;
    if (line.starts_with('~')) {
      section = las_section(line);
      header.data_line = lines.number();
    } else if (section == LasSection::version_or_well) {
      header.take_setting(LasItem(line));
    } else if (section == LasSection::curves) {
      if (header.curves.size() == most_curves)
        refuse("file", file, "is past the limit of {} curves", most_curves);
      const LasItem item(line);
      header.curves.push_back(parse_heading(item.mnemonic));
      header.curves.back().unit = item.unit;
    }
  }
  if (section != LasSection::data || header.curves.size() < 2) {
    refuse(
        "file", file,
        "has no ~Curve section with a depth and a log, followed by ~A and the data; copy it again if it was "
        "cut short, or give its `format`");
  }
  return header;
}

/// A row of a wrapped file takes several lines, and is known by its first.
void for_each_las_row(const std::filesystem::path& file, const LasHeader& header,
                      const std::function<void(const Row&)>& visit) {
  const std::size_t width = header.curves.size();
  const auto refuse_width = [&](const Row& row) {
    refuse_line(file, row.line,
                "has {}, but the ~Curve section lists {}; put a space between numbers that touch, or copy "
                "the file again if it was cut short",
                text::counted(row.cells.size(), "value"), width);
  };
  std::string joined;
  Row row;
  for (TextLines lines(file); lines.next();) {
    const std::string_view line = text::trim(lines.line());
    if (lines.number() <= header.data_line || is_las_filler(line)) continue;
    if (line.starts_with('~')) break;
    if (joined.empty()) row.line = lines.number();
    joined.append(lines.line()).push_back(header.separator);
    split_cells(joined, header.separator, row.cells);
    if (header.wrapped && row.cells.size() < width) continue;
    // Version 3.0 may leave a null's cell empty.
    if (header.separator == blanks ? row.cells.size() != width : row.cells.size() > width) refuse_width(row);
    visit(row);
    joined.clear();
  }
  if (!joined.empty()) refuse_width(row);
}

/// The first curve is measured along the hole, so true vertical depth takes its place if every row has one.
/// Warns of a log that ends early, as its last value would hold below.
void choose_depth(Curves& curves, const LasHeader& header, const Log& log) {
  const auto vertical = static_cast<std::size_t>(std::ranges::find(curves.headings, "tvd", &Heading::name) -
                                                 curves.headings.begin());
  bool complete = vertical < curves.headings.size();
  std::optional<double> first;
  double last = 0;
  curves.for_each_row([&](const Row& row) {
    last = curves.number(row, 0);
    first = first.value_or(last);
    complete = complete && !std::isnan(curves.number(row, vertical));
  });
  curves.depth = complete ? vertical : 0;
  constexpr double rounded_share = 0.01;  // of the log's length; headers are often rounded or stale by a row
  if (first && header.stop && header.stop != header.null &&
      std::abs(last - *first) < (1 - rounded_share) * std::abs(*header.stop - *first)) {
    log.warning("{}: its data end at depth {:g}, but STOP is {:g}; copy it again if it was cut short",
                curves.file.string(), last, *header.stop);
  }
  std::string& unit = curves.headings[curves.depth].unit;
  if (unit.empty()) unit = header.depth_unit;
  unit = text::lower(unit) == "f" ? "ft" : text::lower(unit);
  if (unit.empty())
    refuse("file", curves.file, "its depth has no unit; write DEPT.M or DEPT.F in the ~Curve section");
}

}  // namespace

bool is_las(const std::filesystem::path& file) {
  if (text::extension_of(file) == ".las") return true;
  for (TextLines lines(file); lines.next();) {
    const std::string_view line = text::trim(lines.line());
    if (!is_las_filler(line)) return text::lower(line.substr(0, 2)) == "~v";
  }
  return false;
}

Curves open_las(const std::filesystem::path& file, const Log& log) {
  const LasHeader header = read_las_header(file);
  Curves curves{file, "LAS", header.curves};
  curves.for_each_row = [=](const std::function<void(const Row&)>& visit) {
    for_each_las_row(file, header, visit);
  };
  curves.number = [=](const Row& row, std::size_t column) {
    const std::optional<double> value = read_point_number(row[column]);
    if (row[column].empty() || (value && value == header.null))
      return std::numeric_limits<double>::quiet_NaN();
    if (value) return *value;
    refuse_line(file, row.line, "{} is '{}'; write a number with a decimal point there, or the file's NULL",
                header.curves[column].written, text::excerpt(row[column]));
  };
  choose_depth(curves, header, log);
  return curves;
}

}  // namespace raytrace::formats
