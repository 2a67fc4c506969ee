#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/picks.hpp"
#include "input/sections.hpp"

// The first stage of reading picks, and the stations that it may give.
namespace raytrace::input {
namespace {

/// As `picks.format` spells them.
enum class PickFormat { text, sgt, rayinvr };

formats::PickFile read_pick_file(const Section& section, PickFormat format,
                                 const formats::PickRequest& request) {
  if (section.has("columns") && format != PickFormat::text)
    section.blame("columns").fail("only a table takes this; remove it, or set format: text");
  if (section.has("by") && format != PickFormat::text)
    section.blame("by").fail("this file numbers its own stations; remove it");
  return read_input(section, [&] {
    return format == PickFormat::sgt       ? formats::read_sgt(request)
           : format == PickFormat::rayinvr ? formats::read_rayinvr_picks(request)
                                           : formats::read_pick_table(request);
  });
}

/// The survey may give the file's stations other depths, and names.
void check_same_stations(const Value& own, const survey::Points& points, const formats::PointTable& table,
                         const model::Model& model) {
  constexpr std::string_view remedy =
      "the file of picks gives these, so remove the key, or give the same x in the same order with other "
      "depths";
  if (points.moving) own.fail(fmt::format("this is a moving spread; {}", remedy));
  if (points.x.size() != table.x.size())
    own.fail(
        fmt::format("{} are listed here, and {} with the picks; {}", points.size(), table.x.size(), remedy));
  for (std::size_t i = 0; i < table.x.size(); ++i) {
    if (std::abs(points.x[i] - table.x[i]) <= model.rounding()) continue;
    own.fail(fmt::format("number {} is at x = {:.12g} here, and at {:.12g} with the picks; {}", i,
                         points.x[i], table.x[i], remedy));
  }
}

}  // namespace

bool is_pick_list(std::string_view path) {
  constexpr std::string_view prefix = "picks.";
  return path.starts_with(prefix) && std::ranges::count(pick_list_keys, path.substr(prefix.size())) > 0;
}

bool only_interprets_picks(std::string_view path) {
  return path.starts_with("picks.error") || path.starts_with("picks.phases") || path.starts_with("picks.by");
}

Section picks_section(const Value& value) {
  if (!value.is_map())
    value.refuse("{file: ...}, or lists as in {shot: [0, 0], receiver: [0, 1], t: [0.1, 0.2]}");
  // `file` is listed with the lists so that a misspelling of it is recognised.
  return value.section(value.has("file")
                           ? Words{"file", "format", "columns", "by", "phase", "phases", "error"}
                           : Words{"shot", "receiver", "phase", "t", "error", "by", "phases", "file"});
}

std::shared_ptr<const formats::PickFile> open_picks(const Section& root, LengthUnit units) {
  const std::optional<Value> value = root.find("picks");
  if (!value) return nullptr;
  if (root.has("pairs")) root.blame("pairs").fail("picks take the place of pairs; remove this");
  const Section section = picks_section(*value);
  Memo* memo = root.reading().memo;
  const auto parse_once = [memo](auto parse) {
    if (memo != nullptr && memo->picks) return memo->picks;
    auto parsed = std::make_shared<const formats::PickFile>(parse());
    if (memo != nullptr) memo->picks = parsed;
    return parsed;
  };
  if (!section.has("file")) return parse_once([&] { return read_pick_lists(section); });

  const formats::PickRequest request = {section.blame("file").file(), units, read_column_names(section),
                                        root.log()};
  const std::string extension = text::lower(request.file.extension().string());
  const char* usual = extension == ".sgt" ? "sgt" : extension == ".in" ? "rayinvr" : "text";
  const auto format =
      static_cast<PickFormat>(section.get_or("format", usual).choice({"text", "sgt", "rayinvr"}));
  return parse_once([&] { return read_pick_file(section, format, request); });
}

void take_stations(const Section& root, const formats::PickStations& stations, const Earth& earth,
                   survey::Survey& survey) {
  const Value file = picks_section(root.blame("picks")).blame("file");
  const auto take = [&](std::string_view key, const formats::PointTable& table, formats::PointKind kind,
                        survey::Points& points) {
    if (std::ssize(table.x) > limits::points)
      file.fail(fmt::format("{} {} are past the limit of {}; split the survey", table.x.size(), key,
                            limits::points));
    if (root.has(key)) return check_same_stations(root.blame(key), points, table, earth.model);
    points = place_points(file, table, earth, kind);
  };
  take("shots", stations.shots, formats::PointKind::shots, survey.shots);
  take("receivers", stations.receivers, formats::PointKind::receivers, survey.receivers);
}

}  // namespace raytrace::input
