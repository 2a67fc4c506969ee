#include "formats/sps/records.hpp"

#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"

namespace raytrace::formats {

bool SpsRecords::next() {
  while (lines_.next()) {
    const std::string_view text = text::trim(lines_.line());
    if (text.empty() || text == "EOF" || text == "\x1a" || kind() == 'C' || kind() == '#') continue;
    if (kind() != 'H') return true;
    read_header();
  }
  return false;
}

void SpsRecords::read_header() {
  constexpr SpsColumns type = {2, 4}, value = {33, 80};
  // A type with no modifier may be written with a 0 for one.
  const auto is = [&](std::string_view code) {
    return field(type) == code || field(type) == std::string(code) + "0";
  };
  const std::string words = text::lower(field(value));
  const auto says = [&](std::string_view word) { return words.find(word) != std::string::npos; };
  if (is("00")) {
    is_declared_ = text::lower(lines_.line()).find("sps") != std::string::npos;
    declares_revision_2_ = words.substr(0, words.find(',')).find("2.1") != std::string::npos;
  } else if (is("20") && (says("feet") || says("foot") || words.starts_with("ft"))) {
    named_unit_ = metres_in(LengthUnit::ft);
  } else if (is("20") && (says("metre") || says("meter"))) {
    named_unit_ = 1;
  } else if (field(type) == "201") {
    const double factor =
        text::parse_number(text::trim(std::string_view(words).substr(0, words.find(';')))).value_or(0);
    constexpr double longest_unit = 1e4;  // metres; a blank or a 0 states nothing
    if (factor > 1 / longest_unit && factor < longest_unit) factor_ = factor;
  }
}

std::string_view SpsRecords::field(SpsColumns columns) const {
  const std::string_view text = lines_.line();
  return columns.first > text.size()
             ? ""
             : text::trim(text.substr(columns.first - 1, columns.last - columns.first + 1));
}

bool SpsRecords::holds_number(SpsColumns columns) const {
  return std::isfinite(text::parse_number(field(columns)).value_or(std::nan("")));
}

double SpsRecords::number(SpsColumns columns, std::string_view noun, std::optional<double> blank) const {
  const std::string_view cell = field(columns);
  if (cell.empty() && blank) return *blank;
  if (!holds_number(columns)) {
    fail(
        "the {} belongs in columns {} to {}, which {}; SPS is cut by column, so keep each record's blanks, "
        "and use no tabs",
        noun, columns.first, columns.last,
        cell.empty() ? "are blank" : fmt::format("hold '{}'", text::excerpt(cell)));
  }
  return *text::parse_number(cell);
}

bool SpsRecords::looks_like_record() const {
  if (lines_.line().find_first_of(",;\t") != std::string_view::npos) return false;
  if (kind() == 'X') return holds_number((is_revision_2() ? sps_revision_2 : sps_revision_0).last_receiver);
  const SpsLayout& layout = is_revision_2() ? sps_revision_2 : sps_revision_0;
  return (kind() == 'S' || kind() == 'R') && holds_number(layout.station.point) &&
         holds_number(layout.easting) && holds_number(layout.northing);
}

bool SpsRecords::is_revision_2() const {
  // Its lines and points are numbers that end where their fields do. Revision 0's cannot be read so, and
  // files keep the header of the revision that they were converted from.
  const auto fits = [&](SpsColumns columns) {
    return holds_number(columns) && (declares_revision_2_ || !field({columns.last, columns.last}).empty());
  };
  const auto names_point = [&](const SpsStationColumns& columns) {
    return fits(columns.line) && fits(columns.point);
  };
  return kind() == 'X' ? names_point(sps_revision_2.shot) && names_point(sps_revision_2.receiver)
                       : names_point(sps_revision_2.station);
}

}  // namespace raytrace::formats
