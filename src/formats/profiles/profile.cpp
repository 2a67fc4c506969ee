#include "formats/profiles/profile.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "formats/grids/grid_format.hpp"
#include "formats/grids/plausibility.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/nulls.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {
namespace {

/// A damaged number, such as 1OO, is no name.
bool is_name_row(const Row& row) {
  return row.cells.size() == 1 && !read_number(row[0]) && row[0].find_first_of("0123456789+-.#") > 0;
}

Curves open_curves(const ProfileRequest& request) {
  if (!(request.las ? *request.las : is_las(request.file)))
    return open_depth_table(request.file, request.columns);
  if (!request.columns.empty())
    refuse("columns", request.file, "is a LAS log, which names its own curves; remove `columns`");
  return open_las(request.file, request.log);
}

/// A 1-D earth has several quantities, and so no `units`.
[[noreturn]] void refuse_unit(const std::filesystem::path& file, const std::string& fault, Quantity quantity,
                              bool takes_units) {
  refuse(takes_units ? "units" : "file", file, "{}; {} {}", fault,
         takes_units ? "set `units` to" : "give it a unit in its heading or in `columns`:",
         value_unit_choices(quantity));
}

ValueUnit curve_unit(const std::filesystem::path& file, const Heading& heading, Quantity quantity,
                     LengthUnit survey_units, const std::optional<std::string>& units, bool takes_units) {
  const std::string name = units.value_or(heeds_stated_unit(quantity, heading.unit) ? heading.unit : "");
  if (name.empty() && !is_slowness(heading)) return survey_value_unit(quantity, survey_units);
  if (const std::optional<ValueUnit> unit = parse_value_unit(name, quantity, survey_units)) return *unit;
  refuse_unit(file,
              fmt::format("'{}' is {}", heading.written,
                          name.empty() ? "a slowness with no unit"
                                       : fmt::format("in '{}', which is no unit of {}", text::excerpt(name),
                                                     name_of(quantity))),
              quantity, takes_units);
}

}  // namespace

bool is_profile(const std::filesystem::path& file) {
  try {
    // An RSF or SEG-Y header is text too, and may speak of depth.
    if (choose_format({.file = file}).name != "text") return text::extension_of(file) == ".las";
    return is_las(file) || has_depth_header(file);
  } catch (const KeyError&) {
    return false;  // it is no text or no table, which the reader of grids will explain
  }
}

Profile::Profile(const ProfileRequest& request) : request_(request), curves_(open_curves(request)) {
  read_depths();
  order_depths();
}

void Profile::read_depths() {
  constexpr std::size_t most_rows = 10'000'000;  // 10 km at every millimetre
  const Heading& heading = curves_.headings[curves_.depth];
  const std::optional<LengthUnit> stated = length_unit_of(heading, curves_.file);
  const LengthUnit unit = stated.value_or(request_.survey_units);
  const double sign = points_up(heading) ? -1 : 1;
  curves_.for_each_row([&](const Row& row) {
    if (depths_.size() + names_.size() == most_rows)
      refuse("file", curves_.file, "is past the limit of {} rows; thin them", most_rows);
    if (is_name_row(row)) return names_.push_back({depths_.size(), cell_text(row[0])});
    const double depth =
        sign * convert_length(curves_.number(row, curves_.depth), unit, request_.survey_units) + 0.0;
    if (!std::isfinite(depth))
      refuse_line(curves_.file, row.line, "has no depth; give one, or put # before the line");
    depths_.push_back(depth);
    lines_.push_back(row.line);
  });
  if (depths_.empty()) refuse("file", curves_.file, "has no rows of data; copy it again if it was cut short");
  request_.log.info("read a profile of {} from {} ({}): depth from '{}'{} in {} ({})",
                    text::counted(depths_.size(), "row"), curves_.file.string(), curves_.description,
                    heading.written, sign < 0 ? ", negated," : "", name_of(unit),
                    stated ? "stated" : "default");
}

void Profile::order_depths() {
  reversed_ = depths_.back() < depths_.front();
  if (reversed_) {
    std::ranges::reverse(depths_);
    std::ranges::reverse(lines_);
    std::ranges::reverse(names_);
    for (auto& [row, name] : names_) row = depths_.size() - row;
  }
  for (std::size_t i = 1; i < depths_.size(); ++i) {
    if (depths_[i] < depths_[i - 1]) {
      refuse_line(
          curves_.file, std::max(lines_[i], lines_[i - 1]),
          "the depths turn back here; sort the rows by depth, or if this is a grid, name its x column");
    }
    if (i > 1 && depths_[i] == depths_[i - 2]) {
      refuse_line(
          curves_.file, std::max(lines_[i], lines_[i - 2]),
          "this depth comes a third time; keep the rows just above and just below the step, or if this is "
          "a grid, name its x column");
    }
  }
}

Headings Profile::beside_depth() const {
  Headings others = curves_.headings;
  others.erase(others.begin() + static_cast<std::ptrdiff_t>(curves_.depth));
  return others;
}

std::size_t Profile::choose(Quantity quantity, const std::optional<std::string>& dataset) const {
  const Headings& all = curves_.headings;
  const Headings others = beside_depth();
  if (others.empty()) refuse("file", curves_.file, "has no column of values beside depth; add one");
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; dataset && i < all.size(); ++i) {
    if (all[i].written == *dataset) return i;
    if (all[i].name == parse_heading(*dataset).name) columns.push_back(i);
  }
  if (!dataset) columns = find_curves(all, quantity);
  if (columns.size() == 1) return columns[0];
  if (!columns.empty()) {
    refuse("dataset", curves_.file, "'{}' and '{}' could each be {}; set `dataset` to one of them",
           all[columns[0]].written, all[columns[1]].written, name_of(quantity));
  }
  const bool any_velocity = quantity == Quantity::vs && any_names(others, Role::vs);
  if (!dataset && others.size() == 1 && (any_velocity || !names_a_quantity(others[0])))
    return 1 - curves_.depth;
  refuse("dataset", curves_.file, "has no column named '{}'; set `dataset` to one of {}",
         dataset ? text::excerpt(*dataset) : std::string(name_of(quantity)), listed(others));
}

bool Profile::is_null_throughout(std::size_t column) const {
  bool null = true;
  curves_.for_each_row(
      [&](const Row& row) { null = null && (is_name_row(row) || is_null(curves_.number(row, column))); });
  return null;
}

std::vector<double> Profile::read(std::size_t column, Quantity quantity,
                                  const std::optional<std::string>& units, bool takes_units) const {
  const std::filesystem::path& file = curves_.file;
  const Heading& heading = curves_.headings[column];
  const ValueUnit unit = curve_unit(file, heading, quantity, request_.survey_units, units, takes_units);
  const bool may_be_zero = (quantity == Quantity::vs && unit.law == ValueUnit::Law::proportional) ||
                           (quantity == Quantity::q && !takes_units);
  std::vector<double> values;
  curves_.for_each_row([&](const Row& row) {
    if (is_name_row(row)) return;
    const double stated = curves_.number(row, column);
    if (is_null(stated)) return values.push_back(std::numeric_limits<double>::quiet_NaN());
    double& value = values.emplace_back(stated);
    unit.convert({&value, 1});
    if (std::isfinite(value) && (value > 0 || is_anisotropy(quantity) || (value == 0 && may_be_zero))) return;
    refuse_line(file, row.line, "{} is {}, which no rock has; correct it, or write NaN to bridge it",
                heading.written, stated);
  });
  if (values.size() != depths_.size()) refuse("file", file, "changed while it was read; run again");
  if (reversed_) std::ranges::reverse(values);

  std::vector<double> known = values;
  const std::size_t nulls = std::erase_if(known, [](double value) { return std::isnan(value); });
  if (known.empty())
    refuse("dataset", file, "'{}' is null in every row; fill it in, or use another column", heading.written);
  std::ranges::sort(known);
  const auto solid = std::ranges::upper_bound(known, 0.0);
  const std::string fault =
      solid == known.end() || is_anisotropy(quantity)
          ? ""
          : median_fault(solid[(known.end() - solid) / 2], quantity, request_.survey_units, unit.name);
  if (!fault.empty() && !units) refuse_unit(file, fault, quantity, takes_units);
  if (!fault.empty()) request_.log.warning("{}: {}; check `units`", file.string(), fault);
  request_.log.info("  {}: from '{}' in {} ({}), range {:g} to {:g} {}, {} null", name_of(quantity),
                    heading.written, unit.name,
                    units                  ? "survey"
                    : heading.unit.empty() ? "default"
                                           : "file",
                    known.front(), known.back(), survey_value_unit(quantity, request_.survey_units).name,
                    nulls);
  return values;
}

}  // namespace raytrace::formats
