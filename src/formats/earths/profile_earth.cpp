#include "formats/earths/profile_earth.hpp"

#include <algorithm>
#include <cmath>

#include "formats/refuse.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {
namespace {

/// Fills the nulls among the rows from `first` to before `end`: linearly, and level beyond the outer values.
/// False if all are null.
bool bridge_nulls(const std::vector<double>& depths, std::vector<double>& values, std::size_t first,
                  std::size_t end) {
  std::optional<std::size_t> above;
  for (std::size_t below = first; below < end; ++below) {
    if (std::isnan(values[below])) continue;
    for (std::size_t i = above ? *above + 1 : first; i < below; ++i) {
      values[i] = !above ? values[below]
                         : std::lerp(values[*above], values[below],
                                     (depths[i] - depths[*above]) / (depths[below] - depths[*above]));
    }
    above = below;
  }
  if (!above) return false;
  for (std::size_t i = *above + 1; i < end; ++i) values[i] = values[*above];
  return true;
}

/// Empty if there is no such column. No null is bridged across an interface.
std::vector<double> read_property(const Profile& profile, Quantity quantity, const ProfileRequest& request) {
  const Headings& headings = profile.headings();
  const std::vector<std::size_t> columns = find_curves(headings, quantity);
  if (columns.empty() && quantity != Quantity::vp) return {};
  if (columns.size() != 1) {
    refuse("columns", request.file,
           "has {} column for {} among '{}'; rename them, or in a table name them with `columns`",
           columns.empty() ? "no" : "more than one", name_of(quantity), listed(headings));
  }
  if (quantity != Quantity::vp && profile.is_null_throughout(columns[0])) {
    request.log.warning("{}: '{}' is null in every row, and is left out", request.file.string(),
                        headings[columns[0]].written);
    return {};
  }
  std::vector<double> values = profile.read(columns[0], quantity, std::nullopt, false);
  const std::vector<double>& depths = profile.depths();
  for (std::size_t first = 0, end = 1; end <= depths.size(); ++end) {
    if (end < depths.size() && depths[end] != depths[end - 1]) continue;
    if (!bridge_nulls(depths, values, first, end)) {
      refuse_line(request.file, profile.lines()[first], "'{}' is null in all of this layer; fill it in{}",
                  headings[columns[0]].written, quantity == Quantity::vs ? ", with 0 for a fluid" : "");
    }
    first = end;
  }
  return values;
}

/// A misspelt heading would leave its property at the default without a word.
void log_unread_columns(const Profile& profile, const Log& log) {
  Headings unread;
  for (const Heading& heading : profile.beside_depth()) {
    if (!names_a_quantity(heading)) unread.push_back(heading);
  }
  if (!unread.empty()) log.info("  not read: {}", listed(unread));
}

}  // namespace

ProfileEarth read_profile_earth(const ProfileRequest& request, double vs_per_vp) {
  const Profile profile(request);
  const std::vector<double> vp = read_property(profile, Quantity::vp, request);
  const std::vector<double> vs = read_property(profile, Quantity::vs, request);
  const std::vector<double> density = read_property(profile, Quantity::density, request);
  const std::vector<double> q = read_property(profile, Quantity::q, request);
  const bool has_qs = std::ranges::count(profile.headings(), "qs", &Heading::name) > 0;
  log_unread_columns(profile, request.log);

  const auto in_km = [&](double length) {
    return convert_length(length, request.survey_units, LengthUnit::km);
  };
  EarthRows rows(request.file, request.log);
  auto name = profile.names().begin();
  for (std::size_t i = 0; i < vp.size(); ++i) {
    EarthRow row = {in_km(profile.depths()[i]), in_km(vp[i]), in_km(vs.empty() ? vs_per_vp * vp[i] : vs[i])};
    row.line = profile.lines()[i];
    if (!density.empty()) row.density = density[i] / 1000;
    if (!q.empty()) row.qp = q[i];
    if (!q.empty() && has_qs) row.qs = 0;  // only its presence matters: Qp serves both waves
    for (; name != profile.names().end() && name->first == i; ++name) rows.add_name(name->second, row.line);
    rows.add(std::move(row));
  }
  return {rows.finish(), !vs.empty()};
}

}  // namespace raytrace::formats
