#include "formats/sps/sps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "formats/sps/records.hpp"

namespace raytrace::formats {
namespace {

constexpr std::size_t most_sps_records = 20'000'000;  // some GB once read

/// Gives the layout of each record. That of the first S, R or X holds for the others of its kind, so that a
/// damaged one is refused and not read as the other revision.
class SpsLayouts {
 public:
  const SpsLayout& of(const SpsRecords& records) {
    const std::size_t kind = std::string_view("SRX").find(records.kind());
    if (kind == std::string_view::npos)
      records.fail(
          "an SPS record starts with H, C, S, R or X in column 1; mend the line, or put C before it");
    if (++count_ > most_sps_records)
      records.fail("this is past the limit of {} records; split the survey", most_sps_records);
    if (layouts_.at(kind) == nullptr)
      layouts_.at(kind) = records.is_revision_2() ? &sps_revision_2 : &sps_revision_0;
    last_ = layouts_.at(kind);
    return *last_;
  }

  std::string_view revision() const { return last_ == &sps_revision_2 ? "2.1" : "0"; }

 private:
  std::array<const SpsLayout*, 3> layouts_ = {};
  const SpsLayout* last_ = nullptr;
  std::size_t count_ = 0;
};

std::string shortest_spelling(std::string_view line) {
  const std::optional<double> number = text::parse_number(line);
  // Only digits count, as a line may be called 1E2.
  return number && line.find_first_not_of("0123456789.-") == std::string_view::npos
             ? fmt::format("{}", *number)
             : std::string(line);
}

SpsStation read_sps_station(const SpsRecords& records, const SpsStationColumns& columns) {
  const int index = static_cast<int>(records.number(columns.index, "point's index", 1));
  return {shortest_spelling(records.field(columns.line)), records.number(columns.point, "point's number"),
          std::max(index, 1)};
}

/// The metres in the file's unit. Its feet, whichever they are, are those of a survey in feet.
double metres_in_sps_unit(const SpsRecords& records, LengthUnit survey_units) {
  constexpr double one_foot = metres_in(LengthUnit::ft),
                   feet_differ = 1e-5;  // metres; the US survey foot by 6e-7
  if (survey_units != LengthUnit::ft) return records.metres().value_or(1);
  return std::abs(records.metres().value_or(one_foot) - one_foot) < feet_differ ? one_foot
                                                                                : *records.metres();
}

}  // namespace

std::string SpsStation::name() const {
  return fmt::format("{}:{}{}", line, point, index == 1 ? "" : fmt::format("/{}", index));
}

std::optional<SpsStation> SpsStation::named(std::string_view name) {
  const std::size_t colon = name.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string_view rest = name.substr(colon + 1);
  const std::size_t slash = rest.find('/');
  const std::optional<double> point = text::parse_number(rest.substr(0, slash));
  const std::int64_t index =
      slash == std::string_view::npos ? 1 : text::parse_integer(rest.substr(slash + 1)).value_or(0);
  if (!point || !std::isfinite(*point) || index < 1 || index > 9) return std::nullopt;
  return SpsStation{shortest_spelling(name.substr(0, colon)), *point, static_cast<int>(index)};
}

bool is_sps(const std::filesystem::path& file) {
  SpsRecords records(file);
  const bool has_record = records.next();
  return records.is_declared() || (has_record && records.looks_like_record());
}

PointTable read_sps_points(const PointRequest& request) {
  const char wanted = request.kind == PointKind::shots ? 'S' : 'R';
  SpsRecords records(request.file);
  SpsLayouts layouts;
  PointTable own, others;
  while (records.next()) {
    const SpsLayout& layout = layouts.of(records);
    if (records.kind() == 'X') continue;
    PointTable& points = records.kind() == wanted ? own : others;
    const double metres = metres_in_sps_unit(records, request.survey_units);
    const auto length = [&](double written, bool converts) {
      const double converted = converts && metres != metres_in(request.survey_units)
                                   ? written * metres / metres_in(request.survey_units)
                                   : written;
      if (!std::isfinite(converted)) records.fail("{:g} is too large", written);
      return converted;
    };
    points.names.push_back(read_sps_station(records, layout.station).name());
    points.x.push_back(length(records.number(layout.easting, "easting"), !request.on_map));
    points.y.push_back(length(records.number(layout.northing, "northing"), !request.on_map));
    if (request.needs_z)
      points.z.push_back(length(
          records.number(layout.depth, "depth", 0) - records.number(layout.elevation, "elevation", 0), true));
    points.lines.push_back(records.line());
  }
  if (own.x.empty() && others.x.empty())
    refuse("file", request.file, "has no {} records; an SPS file of X records goes under pairs", wanted);
  if (own.x.empty()) {
    request.log.warning(
        "{}: has no {} records, so its {} are taken as {}; if that is not meant, swap the files",
        request.file.string(), wanted, wanted == 'S' ? "receivers" : "sources",
        wanted == 'S' ? "shots" : "receivers");
    own = std::move(others);
  }
  request.log.info("read {} from {}: SPS revision {}, in units of {} m ({})",
                   text::counted(own.x.size(), "point"), request.file.string(), layouts.revision(),
                   metres_in_sps_unit(records, request.survey_units),
                   records.metres() ? "stated" : "default");
  return own;
}

std::vector<SpsRelation> read_sps_relations(const std::filesystem::path& file, const Log& log) {
  SpsRecords records(file);
  SpsLayouts layouts;
  std::vector<SpsRelation> relations;
  while (records.next()) {
    const SpsLayout& layout = layouts.of(records);
    if (records.kind() != 'X') continue;
    const double first = records.number(layout.first_channel, "first channel", 0);
    const double last = records.number(layout.last_channel, "last channel", 0);
    const double steps =
        std::abs(last - first) / std::max(records.number(layout.channel_step, "channel increment", 1), 1.0);
    constexpr double most_channels = 1e5;  // in five columns
    relations.push_back({read_sps_station(records, layout.shot), read_sps_station(records, layout.receiver),
                         records.number(layout.last_receiver, "last receiver's number"),
                         last > 0 && steps < most_channels ? static_cast<std::int64_t>(steps) + 1 : 0,
                         records.line()});
  }
  if (relations.empty())
    refuse("file", file, "has no X records; an SPS file of S or R records goes under shots or receivers");
  log.info("read {} from {}: SPS revision {}", text::counted(relations.size(), "relation"), file.string(),
           layouts.revision());
  return relations;
}

}  // namespace raytrace::formats
