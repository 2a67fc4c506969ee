#include "formats/tables/point_table.hpp"

#include <algorithm>
#include <cmath>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/nulls.hpp"
#include "formats/tables/table.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {
namespace {

constexpr std::int64_t max_table_rows = 100'000'000;  // some GB once read; more is a grid, named by mistake

bool names_horizontal(const Headings& headings) {
  return any_names(headings, Role::x) || any_names(headings, Role::offset);
}

/// From the survey's `columns`, else the header, else `assumed` if the table is no wider than that.
Headings choose_headings(const Log& log, const Table& table, const std::vector<std::string>& columns,
                         const Cells& assumed) {
  const TableLayout& layout = table.layout();
  if (table.rows() > max_table_rows)
    refuse("file", table.file(), "has {} rows; the limit is {}", table.rows(), max_table_rows);
  if (layout.doubtful_title > 0) {
    log.warning("{}:{}: taken for a title, though it is like the rows below; mend it, or put # before it",
                table.file().string(), layout.doubtful_title);
  }
  if (!columns.empty()) return given_headings(table, columns);
  const auto tells = [](const Heading& heading) { return !heading.unit.empty() || is_coordinate(heading); };
  if (layout.header_known || std::any_of(layout.header.begin(), layout.header.end(), tells))
    return layout.header;
  const std::string all =
      fmt::format("{} and {}", text::joined(Cells(assumed.begin(), assumed.end() - 1), ", "), assumed.back());
  if (layout.width > assumed.size()) {
    refuse("columns", table.file(),
           "has {} columns and no header that names {}; add one, or name each as in `columns: [name, {}{}]`",
           layout.width, all, text::joined(assumed, ", "),
           layout.width > assumed.size() + 1 ? ", skip, ..." : "");
  }
  if (const std::int64_t line = std::max(layout.header_line, layout.doubtful_comment); line > 0) {
    log.warning("{}:{}: taken for a title; the columns are read as {} unless `columns` says otherwise",
                table.file().string(), line, all);
  }
  Headings headings;
  for (std::size_t i = 0; i < layout.width; ++i) headings.push_back(parse_heading(assumed[i]));
  return headings;
}

std::size_t require_column(const Table& table, const Headings& headings, Role role, std::string_view wanted,
                           bool is_3d = false) {
  if (const auto column = find_column(headings, role, table.file())) return *column;
  const bool y_may_be_it = !is_3d && role == Role::z && any_names(headings, Role::y);
  refuse("columns", table.file(),
         "has no {} column among '{}'; add one, or name the columns in order with `columns`{}", wanted,
         listed(headings),
         y_may_be_it ? ", where a y that points up is `elevation`, and one that points down `z`" : "");
}

/// In 3-D an offset has two parts, headed as offset_x, x_offset or dx.
bool names_offset_along(const Heading& heading, std::string_view axis) {
  return heading.name == fmt::format("offset{}", axis) || heading.name == fmt::format("{}offset", axis) ||
         heading.name == fmt::format("d{}", axis);
}

/// Whether the table gives offsets in the place of x and y, whose headings they then take.
bool take_offsets_3d(Headings& headings) {
  const auto x =
      std::ranges::find_if(headings, [](const Heading& heading) { return names_offset_along(heading, "x"); });
  const auto y =
      std::ranges::find_if(headings, [](const Heading& heading) { return names_offset_along(heading, "y"); });
  if (any_names(headings, Role::x) || x == headings.end() || y == headings.end()) return false;
  x->name = "x";
  y->name = "y";
  return true;
}

/// A column of lengths.
struct LengthColumn {
  std::size_t index = 0;
  LengthUnit unit = LengthUnit::m;
  double sign = 1;
  std::string description;

  LengthColumn(const Table& table, const Headings& headings, std::size_t column, LengthUnit survey_units,
               bool as_written = false)
      : index(column), sign(points_up(headings[column]) ? -1 : 1) {
    const std::optional<LengthUnit> stated = length_unit_of(headings[column], table.file());
    unit = stated.value_or(survey_units);
    if (as_written) unit = survey_units;
    description = fmt::format(
        "column {} ('{}'{}) {}", column + 1, headings[column].written, sign < 0 ? ", negated" : "",
        as_written ? "on the map" : fmt::format("in {} ({})", name_of(unit), stated ? "stated" : "default"));
  }

  double converted(double written, LengthUnit survey_units) const {
    return sign * convert_length(written, unit, survey_units) + 0.0;  // no -0
  }

  double read(const Table& table, const Row& row, LengthUnit survey_units) const {
    const double length = converted(table.finite_number(row, index), survey_units);
    if (!std::isfinite(length))
      refuse_line(table.file(), row.line, "'{}' is too large", text::excerpt(row[index]));
    return length;
  }
};

void refuse_total(const Table& table, const Row& row) {
  const std::string first = text::lower(row[0]);
  if (first != "total" && first != "total:" && first != "sum" && first != "mean" && first != "average")
    return;
  refuse_line(table.file(), row.line,
              "'{}' looks like a summary of the rows above; remove the row, or rename the point", row[0]);
}

/// Once a table: a spreadsheet's plain CSV is in a code page, and all its accented letters are escaped.
void warn_of_escapes(const PointTable& points, const PointRequest& request) {
  const auto name = std::find_if(points.names.begin(), points.names.end(), text::has_escape);
  if (name == points.names.end()) return;
  request.log.warning("{}:{}: {}", request.file.string(), points.lines[name - points.names.begin()],
                      text::escaped_name_warning(*name));
}

}  // namespace

PointTable read_points(const PointRequest& request) {
  const auto is_header = [&](Headings headings) {
    return (names_horizontal(headings) || (request.is_3d && take_offsets_3d(headings))) &&
           (!request.needs_z || any_names(headings, Role::z));
  };
  const std::size_t axes = (request.is_3d ? 2U : 1U) + (request.needs_z ? 1U : 0U);
  // A row that lacks one of three is still a row, so that the missing column can be named.
  const Table table(request.file, {.least_numbers = std::min<std::size_t>(axes, 2), .is_header = is_header});
  Headings headings = choose_headings(request.log, table, request.columns,
                                      request.is_3d ? Cells{"x", "y", "z"} : Cells{"x", "z"});

  PointTable points;
  const bool receivers = request.kind == PointKind::receivers;
  points.offsets = receivers && (request.is_3d ? take_offsets_3d(headings) : !any_names(headings, Role::x));
  const auto across = [&](Role role, std::string_view wanted) {
    const std::size_t column = require_column(table, headings, role, wanted);
    // A map's coordinates keep the unit that they are in.
    return LengthColumn(table, headings, column, request.survey_units, request.on_map);
  };
  const LengthColumn x =
      request.is_3d ? across(Role::x, receivers ? "x or offset_x" : "x")
                    : across(points.offsets ? Role::offset : Role::x, receivers ? "x or offset" : "x");
  std::optional<LengthColumn> y;
  if (request.is_3d) y = across(Role::y, "y");
  std::optional<LengthColumn> z;
  if (request.needs_z)
    z.emplace(table, headings,
              require_column(table, headings, Role::z, "z, depth or elevation", request.is_3d),
              request.survey_units);
  const std::optional<std::size_t> name = find_column(headings, Role::name, request.file);
  ConstantY line(table, request.is_3d ? Headings{} : headings);

  const std::size_t last_read =
      std::max({x.index, z ? z->index : 0, name.value_or(0), y ? y->index : line.column().value_or(0)});
  const std::size_t unshifted = last_read < axes ? last_read + 1 : 0;
  const bool takes_nulls = z && request.kind == PointKind::top;
  std::vector<double> written_z;
  table.for_each_row([&](const Row& row) {
    if (!points.x.empty() && std::ssize(points.x) + 1 == table.rows()) refuse_total(table, row);
    points.x.push_back(x.read(table, row, request.survey_units));
    if (y) points.y.push_back(y->read(table, row, request.survey_units));
    if (takes_nulls) {
      written_z.push_back(is_null_word(row[z->index]) ? std::nan("") : table.number(row, z->index));
      points.z.push_back(z->converted(written_z.back(), request.survey_units));
    } else if (z) {
      points.z.push_back(z->read(table, row, request.survey_units));
    }
    table.check_width(row, headings.size(), unshifted);
    line.check(row);
    if (name) points.names.push_back(cell_text(row[*name]));
    points.lines.push_back(row.line);
  });
  if (takes_nulls) blank_null_depths(points.z, written_z, request.top_edge);
  warn_of_escapes(points, request);
  if (table.layout().count == table.rows() - 1) {
    request.log.warning(
        "{}:{}: read as a point, though it could be a count of the rest; if it is, put # before it",
        request.file.string(), table.layout().first_line);
  }
  request.log.info("read {} from {}, line {} on: {} from {}{}{}", text::counted(points.x.size(), "point"),
                   request.file.string(), table.layout().first_line, points.offsets ? "offset" : "x",
                   x.description, y ? ", y from " + y->description : "",
                   z ? ", z from " + z->description : "");
  return points;
}

std::vector<PairRow> read_pairs(const std::filesystem::path& file, const std::vector<std::string>& columns,
                                const Log& log) {
  const auto is_header = [](const Headings& headings) {
    return any_names(headings, Role::shot) && any_names(headings, Role::receiver);
  };
  const Table table(file, {.least_numbers = 0, .is_header = is_header});
  const Headings headings = choose_headings(log, table, columns, {"shot", "receiver"});
  const std::size_t shot = require_column(table, headings, Role::shot, "shot");
  const std::size_t receiver = require_column(table, headings, Role::receiver, "receiver");
  std::vector<PairRow> pairs;
  table.for_each_row([&](const Row& row) {
    table.check_width(row, headings.size());
    if (row[shot].empty() || row[receiver].empty()) {
      refuse_line(file, row.line, "names no {}; fill it in, or put # before the line",
                  row[shot].empty() ? "shot" : "receiver");
    }
    pairs.push_back({cell_text(row[shot]), cell_text(row[receiver]), row.line});
  });
  log.info("read {} from {}, line {} on", text::counted(pairs.size(), "pair"), file.string(),
           table.layout().first_line);
  return pairs;
}

}  // namespace raytrace::formats
