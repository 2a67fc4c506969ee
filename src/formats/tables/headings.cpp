#include "formats/tables/headings.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/cells.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {
namespace {

/// Words are set between spaces. A role's own word outranks the others.
struct Vocabulary {
  Role role;
  std::string_view own, others;
};

constexpr std::string_view upward_words = " elevation elev altitude alt height ";
constexpr Vocabulary vocabularies[] = {
    {Role::x, " x ", " easting east distance dist sx gx rx "},
    {Role::offset, " offset ", ""},
    {Role::y, " y ", " northing north sy gy ry "},
    {Role::z, " z ", " depth tvd sz gz rz "},
    {Role::name, " name ", " id label station shot source receiver point well "},
    {Role::shot, " shot ", " source src "},
    {Role::receiver, " receiver ", " rec rcv station "},
    {Role::vp, " vp ", " v vel velocity speed slowness "},
    {Role::vs, " vs ", " v vel velocity speed slowness "},
    {Role::density, " density ", " rho dens "},
    {Role::q, " q ", " qp "}};

bool among(std::string_view words, std::string_view word) {
  return !word.empty() && words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

/// "sourcex" and "xcoord" become "x"; "shotid" becomes "shot".
std::string_view without_qualifiers(std::string_view name) {
  for (const std::string_view last :
       {"coordinate", "coord", "position", "pos", "number", "no", "index", "id", "utm"}) {
    if (name.size() > last.size() && name.ends_with(last)) name.remove_suffix(last.size());
  }
  for (const std::string_view first :
       {"shot", "source", "src", "receiver", "rec", "rcv", "group", "station", "coord", "pos", "utm"}) {
    if (name == first) break;
    if (name.starts_with(first)) return name.substr(first.size());
    if (name.ends_with(first)) return name.substr(0, name.size() - first.size());
  }
  return name;
}

/// How well a heading names a role.
enum class Match { none, synonym, own_word };

Match match_as(const Heading& heading, Role role) {
  const std::string_view core = without_qualifiers(heading.name);
  for (const Vocabulary& known : vocabularies) {
    if (known.role != role) continue;
    if (among(known.own, heading.name)) return Match::own_word;
    if (among(known.own, core) || among(known.others, heading.name) || among(known.others, core))
      return Match::synonym;
  }
  if (role == Role::z) return points_up(heading) ? Match::synonym : Match::none;
  if (role != Role::shot && role != Role::receiver) return Match::none;
  return heading.name == (role == Role::shot ? "shotname" : "receivername") ? Match::synonym : Match::none;
}

/// Moves the unit, if there is one, out of a lower-case heading.
std::string take_unit(std::string& heading) {
  const std::size_t open = heading.find_first_of("([");
  if (const std::size_t close = heading.find_first_of(")]", open); close != std::string::npos) {
    std::string unit(text::trim(heading.substr(open + 1, close - open - 1)));
    heading.erase(open, close - open + 1);
    return unit;
  }
  for (const char* marks : {" _/", " _"}) {
    const std::size_t start = heading.find_last_of(marks) + 1;  // 0 if there is none
    std::string unit = heading.substr(start);
    const auto measures = [&](Quantity quantity) { return parse_value_unit(unit, quantity, LengthUnit::m); };
    const bool length = parse_length_unit(unit) && !heading.substr(0, start).ends_with("s/");
    if (!length && !measures(Quantity::vp) && !measures(Quantity::density)) continue;
    heading.resize(start);
    for (const std::string_view link : {" in ", "_in_"}) {
      if (heading.ends_with(link)) heading.resize(start - link.size());
    }
    return unit;
  }
  return {};
}

}  // namespace

Heading parse_heading(std::string_view written) {
  constexpr std::size_t longest = 80;  // more than any known name with its unit
  Heading heading{text::excerpt(written), text::lower(text::trim(written.substr(0, longest)))};
  heading.unit = take_unit(heading.name);
  std::erase_if(heading.name,
                [](unsigned char c) { return c < 0x80 && (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return heading;
}

bool names(const Heading& heading, Role role) { return match_as(heading, role) != Match::none; }

bool any_names(const Headings& headings, Role role) {
  return std::any_of(headings.begin(), headings.end(),
                     [&](const Heading& heading) { return names(heading, role); });
}

bool points_up(const Heading& heading) { return among(upward_words, without_qualifiers(heading.name)); }

bool is_geographic(const Heading& heading) {
  return heading.name.starts_with("lat") || heading.name.starts_with("lon");
}

bool is_coordinate(const Heading& heading) {
  return names(heading, Role::x) || names(heading, Role::offset) || names(heading, Role::y) ||
         names(heading, Role::z) || is_geographic(heading);
}

bool is_known(const Heading& heading) {
  constexpr std::string_view unusable_words = " h topo topography el ele t time ";  // none is surely a depth
  return is_coordinate(heading) || among(unusable_words, heading.name) ||
         std::any_of(std::begin(vocabularies), std::end(vocabularies),
                     [&](const Vocabulary& known) { return names(heading, known.role); });
}

std::vector<std::size_t> find_columns(const Headings& headings, Role role) {
  std::vector<std::size_t> columns;
  for (const Match match : {Match::own_word, Match::synonym}) {
    for (std::size_t i = 0; i < headings.size(); ++i) {
      if (match_as(headings[i], role) == match) columns.push_back(i);
    }
    if (!columns.empty()) break;
  }
  return columns;
}

std::optional<std::size_t> find_column(const Headings& headings, Role role, const std::filesystem::path& file,
                                       std::string_view key) {
  const std::vector<std::size_t> columns = find_columns(headings, role);
  if (columns.empty()) return std::nullopt;
  if (columns.size() == 1 || role == Role::name) return columns[0];
  refuse("file", file, "columns '{}' and '{}' could each be the one wanted; rename or remove the other{}",
         headings[columns[0]].written, headings[columns[1]].written,
         key.empty() ? "" : fmt::format(", or choose with `{}`", key));
}

std::string listed(const Headings& headings) {
  std::string list;
  for (const Heading& heading : headings) list += (list.empty() ? "" : ", ") + heading.written;
  return text::excerpt(list, list_excerpt);
}

std::optional<LengthUnit> length_unit_of(const Heading& heading, const std::filesystem::path& file) {
  if (heading.unit.empty()) return std::nullopt;
  std::string_view unit = heading.unit;
  for (const std::string_view datum :
       points_up(heading) ? Cells{"amsl", "asl", "a.s.l."} : Cells{"bsl", "bgl", "tvd"}) {
    if (unit.ends_with(datum)) unit.remove_suffix(datum.size());
  }
  if (const std::optional<LengthUnit> known = parse_length_unit(unit)) return known;
  refuse("file", file, "column '{}' is in '{}'; convert it to m, km or ft, and say so in its heading",
         heading.written, text::excerpt(heading.unit));
}

}  // namespace raytrace::formats
