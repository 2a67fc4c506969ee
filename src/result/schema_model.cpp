#include "result/schema_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/interfaces.hpp"
#include "model/reflector.hpp"
#include "result/schema_setting.hpp"

namespace raytrace::result {
namespace {

void add_picture(Layout& layout, const survey::Survey& survey) {
  const model::Picture& picture = *survey.model.picture;
  const std::string length = length_unit(survey);
  std::vector<Dimension> axes;
  const auto add_axis = [&](const char* path, const std::string& meaning, const model::Axis& axis) {
    layout.columns.push_back(
        axis_column(path, axis.count, length, meaning, [axis](auto i) { return axis.at(i); }));
    axes.push_back(layout.columns.back().dimensions.front());
  };
  add_axis("model/x", x_meaning(survey), picture.x());
  if (survey.model.is_3d()) add_axis("model/y", y_meaning, picture.y());
  add_axis("model/z", "depth", picture.z());
  layout.columns.push_back({.path = "model/vp",
                            .type = real_type(survey),
                            .role = Role::constant,
                            .dimensions = axes,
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
  // More could not be told apart, and every interface stores them all.
  constexpr std::size_t most_joins = 4000;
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

/// The group /model/KINDs of a 2-D model. `depth(row, x)` takes the model's x, and gives the survey's z.
void add_curves(Layout& layout, const survey::Survey& survey, const std::string& kind,
                std::vector<std::string> names, const std::vector<double>& nodes, const std::string& meaning,
                const std::function<double(std::int64_t, double)>& depth) {
  const physics::Frame& frame = survey.model.frame;
  const std::string group = "model/" + kind + "s/";
  const Dimension each = {kind, std::ssize(names)}, along = {kind + "_node", std::ssize(nodes)};
  layout.texts.push_back({group + "name", kind, std::move(names)});
  layout.columns.push_back(index_column(group + kind, each.size));
  layout.columns.push_back(listed_column(group + "x", along, length_unit(survey), x_meaning(survey),
                                         [&frame, nodes](auto i) { return frame.survey_x(nodes[i]); }));
  layout.columns.push_back({.path = group + "z",
                            .role = Role::constant,
                            .dimensions = {each, along},
                            .units = length_unit(survey),
                            .meaning = meaning,
                            .read_row = [nodes, depth](std::int64_t row, std::span<double> depths) {
                              auto out = depths.begin();
                              for (const double x : nodes) *out++ = depth(row, x);
                            }});
}

void add_interfaces(Layout& layout, const survey::Survey& survey) {
  const model::Model& model = survey.model;
  std::vector<const model::Top*> tops;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < model.layers.size(); ++i) {
    if (i > 0 && model.layers[i].formation == model.layers[i - 1].formation) continue;
    tops.push_back(&model.layers[i].top);
    names.push_back(model.formations[model.layers[i].formation]);
  }
  add_curves(layout, survey, "interface", std::move(names), interface_nodes(model, tops),
             "depth of the layer's top", [&model, tops](std::int64_t row, double x) {
               const double depth = physics::depth_at(tops[row]->view(), x).value;
               return model.frame.survey_z(std::min(depth, model.height));
             });
}

void add_reflectors(Layout& layout, const survey::Survey& survey) {
  const model::Model& model = survey.model;
  std::vector<const model::Top*> curves;
  std::vector<std::string> names;
  for (const model::Reflector& reflector : model.reflectors) {
    curves.push_back(&reflector.curve);
    names.push_back(reflector.name);
  }
  add_curves(layout, survey, "reflector", std::move(names), interface_nodes(model, curves),
             "depth of the reflector", [&model](std::int64_t row, double x) {
               const std::optional<double> depth = model::depth_in(model, model.reflectors[row], x);
               return depth ? model.frame.survey_z(*depth) : std::nan("");
             });
}

/// Lines of the map across a side of the model, in its coordinates. They take in a gridded surface's own
/// nodes where those are few and span the side.
std::vector<double> map_lines(double side, double longer_side, double finest_spacing) {
  constexpr double least_steps = 64;  // along the longer side: enough to show where planes meet
  constexpr double most_steps = 400;  // 1.3 MB a surface
  const double cells = std::max(std::round(side / finest_spacing), 1.0);
  const double steps = std::min(cells * std::ceil(least_steps * side / longer_side / cells), most_steps);
  std::vector<double> lines;
  for (int i = 0; i < steps; ++i) lines.push_back(side * i / steps);
  lines.push_back(side);
  return lines;
}

/// The nodes at which a group's surfaces are stored.
struct MapNodes {
  std::vector<double> x, y;

  MapNodes(const model::Model& model, const std::vector<const model::Surface*>& surfaces) {
    Vec<double, 2> finest = {model.width, model.breadth};
    for (const model::Surface* surface : surfaces) {
      if (const model::Grid* grid = surface->depth.grid)
        finest = {std::min(finest.x, grid->x.spacing), std::min(finest.z, grid->z.spacing)};
    }
    const double longer = std::max(model.width, model.breadth);
    x = map_lines(model.width, longer, finest.x);
    y = map_lines(model.breadth, longer, finest.z);
  }

  /// Adds the two lines through a point, unless they are there to within rounding.
  void pass_through(const Vec<double, 2>& point, double rounding) {
    for (const auto& [lines, at] : {std::pair(&x, point.x), std::pair(&y, point.z)}) {
      if (at <= rounding || at >= lines->back() - rounding) continue;
      const auto next = std::lower_bound(lines->begin(), lines->end(), at - rounding);
      if (*next > at + rounding) lines->insert(next, at);
    }
  }
};

/// The group /model/KINDs of a 3-D model. `depth(row, x, y)` is in the model's coordinates.
void add_surfaces(Layout& layout, const survey::Survey& survey, const std::string& kind,
                  std::vector<std::string> names, const MapNodes& nodes, const std::string& meaning,
                  const std::function<double(std::int64_t, double, double)>& depth) {
  const physics::Frame& frame = survey.model.frame;
  const std::string group = "model/" + kind + "s/";
  const Dimension each =
      layout.columns.emplace_back(index_column(group + kind, std::ssize(names))).dimensions[0];
  // Not plain x and y, which xarray would take for those of /model.
  const Dimension along_x = {kind + "_x", std::ssize(nodes.x)}, along_y = {kind + "_y", std::ssize(nodes.y)};
  const std::string length = length_unit(survey);
  layout.texts.push_back({group + "name", kind, std::move(names)});
  layout.columns.push_back(listed_column(group + "x", along_x, length, x_meaning(survey),
                                         [&frame, x = nodes.x](auto i) { return frame.survey_x(x[i]); }));
  layout.columns.push_back(listed_column(group + "y", along_y, length, y_meaning,
                                         [&frame, y = nodes.y](auto i) { return frame.survey_y(y[i]); }));
  layout.columns.push_back({.path = group + "z",
                            .role = Role::constant,
                            .dimensions = {each, along_x, along_y},
                            .units = length,
                            .meaning = meaning,
                            .read_row = [&frame, nodes, depth](std::int64_t row, std::span<double> depths) {
                              auto out = depths.begin();
                              for (const double x : nodes.x) {
                                for (const double y : nodes.y) *out++ = frame.survey_z(depth(row, x, y));
                              }
                            }});
}

void add_interfaces_3d(Layout& layout, const survey::Survey& survey) {
  const model::Model& model = survey.model;
  std::vector<const model::Surface*> tops;
  tops.reserve(model.layers3d.size());
  for (const model::Layer3d& layer : model.layers3d) tops.push_back(&layer.top);
  add_surfaces(layout, survey, "interface", model.formations, MapNodes(model, tops),
               "depth of the layer's top", [&model](std::int64_t layer, double x, double y) {
                 return std::min(model.top_at(static_cast<int>(layer), x, y), model.height);
               });
}

void add_reflectors_3d(Layout& layout, const survey::Survey& survey) {
  const model::Model& model = survey.model;
  std::vector<const model::Surface*> surfaces;
  std::vector<std::string> names;
  for (const model::Reflector& reflector : model.reflectors) {
    surfaces.push_back(&reflector.surface);
    names.push_back(reflector.name);
  }
  MapNodes nodes(model, surfaces);
  for (const model::Reflector& reflector : model.reflectors) {
    for (const Vec<double, 2>& corner : {reflector.low, reflector.high})
      nodes.pass_through(corner, model.rounding());
  }
  add_surfaces(layout, survey, "reflector", std::move(names), nodes, "depth of the reflector",
               [&model](std::int64_t row, double x, double y) {
                 const model::Reflector& reflector = model.reflectors[row];
                 const auto within = [&](double at, double low, double high) {
                   return at >= low - model.rounding() && at <= high + model.rounding();
                 };
                 const double depth = reflector.surface.at(x, y);
                 const bool is_there = within(x, reflector.low.x, reflector.high.x) &&
                                       within(y, reflector.low.z, reflector.high.z) &&
                                       within(depth, model.top_at(0, x, y), model.height);
                 return is_there ? depth : std::nan("");
               });
}

}  // namespace

void add_model(Layout& layout, const survey::Survey& survey) {
  const model::Model& model = survey.model;
  add_picture(layout, survey);
  if (model::has_interfaces(model)) (model.is_3d() ? add_interfaces_3d : add_interfaces)(layout, survey);
  if (!model.reflectors.empty()) (model.is_3d() ? add_reflectors_3d : add_reflectors)(layout, survey);
}

}  // namespace raytrace::result
