#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "base/text.hpp"
#include "formats/picks/pick_columns.hpp"
#include "formats/picks/pick_file.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/cells.hpp"
#include "formats/text_lines.hpp"
#include "formats/unit_names.hpp"

// The unified data format, as pyGIMLi's DataContainer::load reads it: sensors, data and perhaps topography.
// Each block is a count, a comment that names the columns, and so many rows.
namespace raytrace::formats {
namespace {

Headings sgt_headings(const Cells& words) {
  Headings headings;
  for (const std::string_view word : words) headings.push_back(parse_heading(word));
  return headings;
}

/// The rows of the file, and the comments that stand before each.
class SgtRows {
 public:
  explicit SgtRows(const std::filesystem::path& file) : file_(file), lines_(file) {}

  /// False at the end.
  bool next() {
    constexpr std::size_t most_comments = 100;  // the headings are among the first, or the last
    comments_.clear();
    while (lines_.next()) {
      const std::string_view line = lines_.line();
      if (const std::optional<std::string_view> comment = comment_in(line)) {
        if (comments_.size() == most_comments) comments_.pop_back();
        comments_.emplace_back(comment->substr(0, long_excerpt));
      } else if (!is_empty_row(line)) {
        split_cells(line.substr(0, line.find('#')), blanks, cells_);
        if (!cells_.empty()) return true;
      }
    }
    return false;
  }

  std::int64_t line() const { return lines_.number(); }
  std::size_t width() const { return cells_.size(); }
  std::string_view cell(std::size_t column) const { return cells_[column]; }

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> text, Args&&... args) const {
    refuse_line(file_, line(), text, std::forward<Args>(args)...);
  }

  /// The last comment before this row that passes as its header; or none.
  Headings headings(bool (*is_header)(const Headings&)) const {
    Cells words;
    for (auto comment = comments_.rbegin(); comment != comments_.rend(); ++comment) {
      split_cells(*comment, blanks, words);
      Headings found = sgt_headings(words);
      if (is_header(found)) return found;
    }
    return {};
  }

  /// This row, as the count of a block. `remedy` is for a row that is something else.
  std::int64_t count(std::string_view noun, std::int64_t least, std::string_view remedy) const {
    const std::int64_t rows = width() == 1 ? text::parse_integer(cells_[0]).value_or(-1) : -1;
    if (rows < 0)
      fail("the count of {} belongs here, not '{}'; {}", noun, text::excerpt(lines_.line()), remedy);
    if (rows < least) fail("the file has no {}; check that it is the right one", noun);
    if (rows > most_picks) fail("{} {} are past the limit of {}; split the survey", rows, noun, most_picks);
    return rows;
  }

  /// Moves to the next row of a block.
  void advance(std::string_view noun, std::int64_t done, std::int64_t count) {
    if (next()) return;
    refuse("file", file_,
           "ends after {} of its {} {}; correct the count, or copy the file again if it was cut short", done,
           count, noun);
  }

  void check_width(const Headings& columns) const {
    if (width() == columns.size()) return;
    fail("has {}, but the columns are '{}'; mend the row, or the count or the headings above it",
         text::counted(width(), "cell"), listed(columns));
  }

  /// Perhaps NaN or infinite.
  double number(std::size_t column) const {
    if (const std::optional<double> value = read_point_number(cells_[column])) return *value;
    fail("column {} holds '{}', which is not a number; write one there, with a point for decimals",
         column + 1, text::excerpt(cells_[column]));
  }

  double finite_number(std::size_t column) const {
    if (const double value = number(column); std::isfinite(value)) return value;
    fail("column {} holds '{}'; write a finite number there", column + 1, text::excerpt(cells_[column]));
  }

 private:
  std::filesystem::path file_;
  TextLines lines_;
  Cells cells_;
  std::vector<std::string> comments_;
};

/// x, y and z in the survey's units; 0 where the file has no such column.
struct Sensors {
  std::array<std::vector<double>, 3> axes;
  std::vector<std::int64_t> lines;
  std::size_t columns = 0;
};

/// 0, 1 or 2 for x, y or z, of which the last two point up.
std::optional<std::size_t> sensor_axis(const Heading& heading) {
  if (points_up(heading)) return 2;
  const std::size_t axis = heading.name.size() == 1 ? std::string_view("xyz").find(heading.name) : 3;
  return axis < 3 ? std::optional(axis) : std::nullopt;
}

/// For the first row of a block of points.
Headings sensor_headings(const SgtRows& rows) {
  Headings headings = rows.headings([](const Headings& words) {
    // "x/mm" is a heading too, to be refused.
    return std::ranges::any_of(words, [](const Heading& word) {
      return word.name == "x" || word.written.starts_with("x/") || word.written.starts_with("X/");
    });
  });
  if (headings.empty()) {
    headings = sgt_headings({"x", "y", "z"});
    headings.resize(std::min(rows.width(), headings.size()));
  }
  std::array<bool, 3> seen = {};
  for (const Heading& heading : headings) {
    const std::optional<std::size_t> axis = sensor_axis(heading);
    if (!axis || std::exchange(seen.at(*axis), true)) {
      rows.fail("the comment above heads these points '{}'; head them x, y and z, each at most once, in m",
                listed(headings));
    }
  }
  return headings;
}

Sensors read_sensor_rows(SgtRows& rows, std::string_view noun, std::int64_t count,
                         const PickRequest& request) {
  Sensors sensors;
  Headings headings;
  for (std::int64_t i = 0; i < count; ++i) {
    rows.advance(noun, i, count);
    if (i == 0) headings = sensor_headings(rows);
    rows.check_width(headings);
    for (std::vector<double>& axis : sensors.axes) axis.push_back(0);
    for (std::size_t column = 0; column < headings.size(); ++column) {
      const LengthUnit unit = length_unit_of(headings[column], request.file).value_or(LengthUnit::m);
      const double length = convert_length(rows.finite_number(column), unit, request.survey_units);
      if (!std::isfinite(length)) rows.fail("'{}' is too large", text::excerpt(rows.cell(column)));
      sensors.axes.at(sensor_axis(headings[column]).value_or(0)).back() = length;
    }
    sensors.lines.push_back(rows.line());
  }
  sensors.columns = headings.size();
  return sensors;
}

/// pyGIMLi keeps a line's elevation in y, with z = 0; other programs keep it in z, with a constant y.
PointTable sensors_on_line(Sensors sensors, const std::filesystem::path& file) {
  auto& [x, y, z] = sensors.axes;
  const bool is_in_y = std::ranges::count(z, 0.0) == std::ssize(z);
  if (const auto bend = std::ranges::adjacent_find(y, std::not_equal_to()); !is_in_y && bend != y.end()) {
    refuse_line(file, sensors.lines[bend - y.begin() + 1],
                "the sensors vary in y and have a z too, but the model is 2-D; give x as distance along the "
                "line, and the elevation in one other column, or make the model 3-D with model.y");
  }
  PointTable points = {.x = std::move(x), .z = std::move(is_in_y ? y : z), .lines = std::move(sensors.lines)};
  for (double& elevation : points.z) elevation = 0.0 - elevation;
  return points;
}

PointTable sensors_in_space(Sensors sensors, const std::filesystem::path& file) {
  auto& [x, y, z] = sensors.axes;
  if (sensors.columns < sensors.axes.size()) {
    refuse_line(file, sensors.lines.front(),
                "the sensors lie on a line, but the model is 3-D; give each an x, a y and a z, which is its "
                "elevation");
  }
  for (double& elevation : z) elevation = 0.0 - elevation;
  return {.x = std::move(x), .z = std::move(z), .lines = std::move(sensors.lines), .y = std::move(y)};
}

/// For the first row of the data.
Headings data_headings(const SgtRows& rows) {
  Headings headings = rows.headings(PickColumns::is_header);
  if (!headings.empty()) return headings;
  headings = sgt_headings({"s", "g", "t"});
  if (rows.width() != headings.size())
    rows.fail("nothing names these {} columns; add a line such as '# s g t err' above", rows.width());
  return headings;
}

int sensor_number(const SgtRows& rows, std::size_t column, std::int64_t sensors) {
  const std::int64_t number = text::parse_integer(rows.cell(column)).value_or(0);
  if (number >= 1 && number <= sensors) return static_cast<int>(number - 1);
  rows.fail("there is no sensor '{}'; they are numbered from 1 to {}", text::excerpt(rows.cell(column)),
            sensors);
}

void read_sgt_data(SgtRows& rows, std::int64_t count, std::int64_t sensors, const PickRequest& request,
                   PickFile& picks) {
  rows.advance("picks", 0, count);
  const Headings headings = data_headings(rows);
  const PickColumns columns(headings, request.file, request.log);
  LabelCollector phases;
  for (std::int64_t i = 0; i < count; ++i) {
    if (i > 0) rows.advance("picks", i, count);
    rows.check_width(headings);
    if (columns.valid && rows.finite_number(*columns.valid) == 0) continue;
    picks.shots.rows.push_back(sensor_number(rows, columns.shot, sensors));
    picks.receivers.rows.push_back(sensor_number(rows, columns.receiver, sensors));
    picks.times.push_back(columns.seconds(rows.finite_number(columns.time)));
    picks.lines.push_back(rows.line());
    if (columns.phase) phases.add(std::string(rows.cell(*columns.phase)), rows.line());
    if (columns.error)
      picks.errors.push_back(columns.error_seconds(rows.number(*columns.error), picks.times.back()));
  }
  picks.phases = std::move(phases).take();
  // pyGIMLi saves errors that were never set as 0.
  if (std::ranges::count(picks.errors, 0.0) == std::ssize(picks.errors)) picks.errors.clear();
  report_invalid_rows(request.file, std::ssize(picks.times), count, request.log);
  request.log.info("read {} and {} from {}: {}", text::counted(sensors, "sensor"),
                   text::counted(picks.times.size(), "pick"), request.file.string(), columns.description());
}

/// Reads to the end, so that rows which the counts leave over are never lost unseen.
void pass_topography(SgtRows& rows, const PickRequest& request) {
  if (!rows.next()) return;
  const std::int64_t count =
      rows.count("points of topography", 0, "if this is a pick, correct the count of picks");
  read_sensor_rows(rows, "points of topography", count, request);
  if (rows.next()) rows.fail("this stands after the last block; remove it, or correct the counts above");
  if (count > 0) {
    request.log.warning(
        "{}: its {} not used; a layer's top takes them as nodes", request.file.string(),
        text::counted(count, "further point of topography is", "further points of topography are"));
  }
}

}  // namespace

PickFile read_sgt(const PickRequest& request) {
  SgtRows rows(request.file);
  if (!rows.next()) refuse("file", request.file, "is empty; check that it was saved whole");
  const std::int64_t sensors = rows.count("sensors", 1, "for a table of picks, give format: text");
  const PointTable points = (request.is_3d ? sensors_in_space : sensors_on_line)(
      read_sensor_rows(rows, "sensors", sensors, request), request.file);
  if (!rows.next()) refuse("file", request.file, "ends after its sensors; copy it again if it was cut short");
  PickFile picks = {.stations = PickStations{points, points}};
  read_sgt_data(rows, rows.count("picks", 1, "if this is a sensor, correct the count of sensors"), sensors,
                request, picks);
  pass_topography(rows, request);
  return picks;
}

}  // namespace raytrace::formats
