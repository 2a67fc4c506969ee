#include "result/schema_setting.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "result/schema_model.hpp"

namespace raytrace::result {
namespace {

void add_points(Layout& layout, const std::string& kind, const survey::Points& points,
                const survey::Survey& survey) {
  const std::string group = kind + "s/";
  const auto add = [&](const char* name, const std::string& meaning, const std::vector<double>& values) {
    layout.columns.push_back(listed_column(group + name, {kind, points.size()}, length_unit(survey), meaning,
                                           [&values](auto i) { return values[i]; }));
  };
  layout.columns.push_back(index_column(group + kind, points.size()));
  if (!points.moving) {
    add("x", x_meaning(survey), points.x);
    if (survey.model.is_3d()) add("y", y_meaning, points.y);
  } else if (survey.model.is_3d()) {
    add("offset_x", "offset from the shot along x", points.x);
    add("offset_y", "offset from the shot along y", points.y);
  } else {
    add("offset", "offset from the shot", points.x);
  }
  add("z", "depth", points.z);
  if (!points.names.empty()) layout.texts.push_back({group + "name", kind, points.names});
}

/// A moving spread that follows an interface lies at other depths for each shot.
void add_spread_depths(Layout& layout, const survey::Survey& survey) {
  const auto read_depths = [&survey](std::int64_t shot, std::span<double> depths) {
    std::fill(depths.begin(), depths.end(), std::nan(""));
    for (const survey::Station& receiver : survey.receivers_of(shot)) {
      depths[receiver.index] = survey.model.frame.survey_z(receiver.position.z);
    }
  };
  layout.columns.push_back(index_column("spread/shot", survey.shots.size()));
  layout.columns.push_back(index_column("spread/receiver", survey.receivers.size()));
  layout.columns.push_back(
      {.path = "spread/z",
       .role = Role::constant,
       .dimensions = {{"shot", survey.shots.size()}, {"receiver", survey.receivers.size()}},
       .units = length_unit(survey),
       .meaning = "depth of the receiver for this shot",
       .read_row = read_depths});
}

void add_phases(Layout& layout, const survey::Survey& survey) {
  Text names = {"phases/name", "phase", {}};
  for (const survey::Phase& phase : survey.phases) names.values.push_back(phase.name);
  layout.texts.push_back(std::move(names));
  layout.columns.push_back(index_column("phases/phase", std::ssize(survey.phases)));
}

Attributes root_attributes(const survey::Survey& survey) {
  const physics::Frame& frame = survey.model.frame;
  Attributes attributes;
  attributes["precision"] = std::string(real_type(survey) == Type::f32 ? "single" : "double");
  attributes["length_unit"] = length_unit(survey);
  std::vector<double> extent = {frame.x0, frame.survey_x(survey.model.width)};
  if (survey.model.is_3d()) extent.insert(extent.end(), {frame.y0, frame.survey_y(survey.model.breadth)});
  extent.insert(extent.end(), {frame.z0, frame.survey_z(survey.model.height)});
  attributes["extent"] = extent;
  if (survey.to_map) attributes["to_map"] = Matrix{3, {survey.to_map->begin(), survey.to_map->end()}};
  if (frame.radius > 0) attributes["earth_radius"] = frame.radius;
  return attributes;
}

}  // namespace

std::string length_unit(const survey::Survey& survey) { return std::string(name_of(survey.units)); }

std::string x_meaning(const survey::Survey& survey) {
  return survey.model.is_3d() ? "x coordinate" : "distance";
}

Type real_type(const survey::Survey& survey) {
  return survey.trace.precision == survey::Precision::float32 ? Type::f32 : Type::f64;
}

Column listed_column(const std::string& path, Dimension dimension, std::string units, std::string meaning,
                     std::function<double(std::int64_t)> value) {
  return {.path = path,
          .role = Role::constant,
          .dimensions = {std::move(dimension)},
          .units = std::move(units),
          .meaning = std::move(meaning),
          .read_row = [at = std::move(value)](std::int64_t row, std::span<double> out) { out[0] = at(row); }};
}

Column axis_column(const std::string& path, std::int64_t size, std::string units, std::string meaning,
                   std::function<double(std::int64_t)> value) {
  return listed_column(path, {leaf_of(path), size}, std::move(units), std::move(meaning), std::move(value));
}

Column index_column(const std::string& path, std::int64_t size) {
  Column column = axis_column(path, size, "1", leaf_of(path) + " number",
                              [](std::int64_t i) { return static_cast<double>(i); });
  column.type = Type::i32;
  return column;
}

Layout setting_of(const survey::Survey& survey) {
  Layout layout;
  layout.attributes = root_attributes(survey);
  layout.texts.push_back({"survey", "", {survey.resolved}});
  if (survey.output.model) add_model(layout, survey);
  add_points(layout, "shot", survey.shots, survey);
  if (survey.receivers.size() > 0) add_points(layout, "receiver", survey.receivers, survey);
  if (survey.receivers.moving && survey.receivers.following) add_spread_depths(layout, survey);
  add_phases(layout, survey);
  return layout;
}

}  // namespace raytrace::result
