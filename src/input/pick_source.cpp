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
  const std::string remedy = fmt::format(
      "the file of picks gives these, so remove the key, or give the same {} in the same order with other "
      "depths",
      model.is_3d() ? "x and y" : "x");
  if (points.moving) own.fail(fmt::format("this is a moving spread; {}", remedy));
  if (points.x.size() != table.x.size())
    own.fail(fmt::format("{} listed here, and {} with the picks; {}",
                         text::counted(points.size(), "is", "are"), table.x.size(), remedy));
  const auto compare = [&](char axis, const std::vector<double>& here, const std::vector<double>& there) {
    for (std::size_t i = 0; i < there.size(); ++i) {
      if (std::abs(here[i] - there[i]) <= model.rounding()) continue;
      own.fail(fmt::format("number {} is at {} = {:.12g} here, and at {:.12g} with the picks; {}", i, axis,
                           here[i], there[i], remedy));
    }
  };
  compare('x', points.x, table.x);
  compare('y', points.y, table.y);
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

std::shared_ptr<const formats::PickFile> open_picks(const Section& root, LengthUnit units, bool is_3d) {
  const std::optional<Value> value = root.find("picks");
  if (!value) return nullptr;
  if (root.has("pairs")) root.blame("pairs").fail("picks take the place of pairs; remove this");
  const Section section = picks_section(*value);
  Memo* memo = root.reading().memo;
  const auto parse_once = [&](auto parse) {
    if (memo != nullptr && memo->picks && memo->picks_are_3d == is_3d) return memo->picks;
    auto parsed = std::make_shared<const formats::PickFile>(parse());
    if (memo != nullptr) {
      memo->picks = parsed;
      memo->picks_are_3d = is_3d;
    }
    return parsed;
  };
  if (!section.has("file")) return parse_once([&] { return read_pick_lists(section); });

  const formats::PickRequest request = {section.blame("file").file(), units, read_column_names(section),
                                        root.log(), is_3d};
  const std::string extension = text::extension_of(request.file);
  const char* usual = extension == ".sgt" ? "sgt" : extension == ".in" ? "rayinvr" : "text";
  const auto format =
      static_cast<PickFormat>(section.get_or("format", usual).choice({"text", "sgt", "rayinvr"}));
  if (is_3d && format == PickFormat::rayinvr)
    section.blame("file").fail(
        "rayinvr's picks are for 2-D only, and this model is 3-D; give them as a table or a .sgt file");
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
