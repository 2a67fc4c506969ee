#include "result/schema_setting.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/interfaces.hpp"
#include "model/reflector.hpp"

namespace raytrace::result {
namespace {

std::string length_unit(const survey::Survey& survey) { return std::string(name_of(survey.units)); }

void add_picture(Layout& layout, const survey::Survey& survey) {
  const model::Picture& picture = *survey.model.picture;
  const model::Axis x = picture.x();
  const model::Axis z = picture.z();
  const std::string length = length_unit(survey);
  layout.columns.push_back(
      axis_column("model/x", x.count, length, "distance", [x](auto i) { return x.at(i); }));
  layout.columns.push_back(axis_column("model/z", z.count, length, "depth", [z](auto i) { return z.at(i); }));
  layout.columns.push_back({.path = "model/vp",
                            .type = real_type(survey),
                            .role = Role::constant,
                            .dimensions = {{"x", x.count}, {"z", z.count}},
                            .units = length + "/s",
                            .meaning = "P velocity",
                            .read_row = [&picture](std::int64_t ix, std::span<double> values) {
                              picture.read_column(ix, values);
                            }});
}

/// Even steps across the model, and the joins of the curves' pieces so that kinks stay sharp. The curves'
/// ends are always among them.
std::vector<double> interface_nodes(const model::Model& model, const std::vector<const model::Top*>& curves) {
  constexpr int steps = 1000;  // about a pixel each in a figure
  constexpr std::size_t most_joins =
      4000;  // more could not be told apart, and every interface stores them all
  std::vector<double> nodes;
  const auto tidy = [&nodes] {
    std::sort(nodes.begin(), nodes.end());
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  };
  for (const model::Top* curve : curves) {
    for (const auto& piece : curve->pieces) nodes.push_back(std::clamp(piece.left, 0.0, model.width));
  }
  tidy();
  if (nodes.size() > most_joins) nodes.clear();
  for (int i = 0; i <= steps; ++i) nodes.push_back(model.width * i / steps);
  for (const model::Top* curve : curves) {
    for (const double end : {curve->pieces.front().left, curve->pieces.back().right}) {
      if (end < model.width) nodes.push_back(end);
    }
  }
  tidy();
  return nodes;
}

void add_interfaces(Layout& layout, const survey::Survey& survey) {
  const model::Model& model = survey.model;
  std::vector<const model::Top*> tops;
  Text names = {"model/interfaces/name", "interface", {}};
  for (std::size_t i = 0; i < model.layers.size(); ++i) {
    if (i > 0 && model.layers[i].formation == model.layers[i - 1].formation) continue;
    tops.push_back(&model.layers[i].top);
    names.values.push_back(model.formations[model.layers[i].formation]);
  }
  const std::vector<double> nodes = interface_nodes(model, tops);
  const Dimension along = {"interface_node", std::ssize(nodes)};
  const auto read_depths = [&model, tops, nodes](std::int64_t row, std::span<double> depths) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const double depth = physics::depth_at(tops[row]->view(), nodes[i]).value;
      depths[i] = model.frame.survey_z(std::min(depth, model.height));
    }
  };
  layout.texts.push_back(std::move(names));
  layout.columns.push_back(index_column("model/interfaces/interface", std::ssize(tops)));
  layout.columns.push_back(listed_column("model/interfaces/x", along, length_unit(survey), "distance",
                                         [&model, nodes](auto i) { return model.frame.survey_x(nodes[i]); }));
  layout.columns.push_back({.path = "model/interfaces/z",
                            .role = Role::constant,
                            .dimensions = {{"interface", std::ssize(tops)}, along},
                            .units = length_unit(survey),
                            .meaning = "depth of the layer's top",
                            .read_row = read_depths});
}

void add_reflectors(Layout& layout, const survey::Survey& survey) {
  const model::Model& model = survey.model;
  std::vector<const model::Top*> curves;
  Text names = {"model/reflectors/name", "reflector", {}};
  for (const model::Reflector& reflector : model.reflectors) {
    curves.push_back(&reflector.curve);
    names.values.push_back(reflector.name);
  }
  const std::vector<double> nodes = interface_nodes(model, curves);
  const Dimension along = {"reflector_node", std::ssize(nodes)};
  const auto read_depths = [&model, nodes](std::int64_t row, std::span<double> depths) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const std::optional<double> depth = model::depth_in(model, model.reflectors[row], nodes[i]);
      depths[i] = depth ? model.frame.survey_z(*depth) : std::nan("");
    }
  };
  layout.texts.push_back(std::move(names));
  layout.columns.push_back(index_column("model/reflectors/reflector", std::ssize(curves)));
  layout.columns.push_back(listed_column("model/reflectors/x", along, length_unit(survey), "distance",
                                         [&model, nodes](auto i) { return model.frame.survey_x(nodes[i]); }));
  layout.columns.push_back({.path = "model/reflectors/z",
                            .role = Role::constant,
                            .dimensions = {{"reflector", std::ssize(curves)}, along},
                            .units = length_unit(survey),
                            .meaning = "depth of the reflector",
                            .read_row = read_depths});
}

void add_points(Layout& layout, const std::string& kind, const survey::Points& points,
                const std::string& length) {
  const std::string group = kind + "s/";
  const Dimension along = {kind, points.size()};
  layout.columns.push_back(index_column(group + kind, points.size()));
  layout.columns.push_back(listed_column(group + (points.moving ? "offset" : "x"), along, length,
                                         points.moving ? "offset from the shot" : "distance",
                                         [&points](auto i) { return points.x[i]; }));
  layout.columns.push_back(
      listed_column(group + "z", along, length, "depth", [&points](auto i) { return points.z[i]; }));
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
  attributes["extent"] = std::vector<double>{frame.x0, frame.survey_x(survey.model.width), frame.z0,
                                             frame.survey_z(survey.model.height)};
  if (frame.radius > 0) attributes["earth_radius"] = frame.radius;
  return attributes;
}

}  // namespace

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
  if (survey.output.model) add_picture(layout, survey);
  if (survey.output.model && model::has_interfaces(survey.model)) add_interfaces(layout, survey);
  if (survey.output.model && !survey.model.reflectors.empty()) add_reflectors(layout, survey);
  add_points(layout, "shot", survey.shots, length_unit(survey));
  if (survey.receivers.size() > 0) add_points(layout, "receiver", survey.receivers, length_unit(survey));
  if (survey.receivers.moving && survey.receivers.following) add_spread_depths(layout, survey);
  add_phases(layout, survey);
  return layout;
}

}  // namespace raytrace::result
