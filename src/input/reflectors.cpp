#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "formats/earths/rayinvr.hpp"
#include "input/digest.hpp"
#include "input/earth.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/surfaces.hpp"
#include "input/tops.hpp"
#include "model/reflector.hpp"
#include "model/smooth_top.hpp"

namespace raytrace::input {
namespace {

/// A horizon in km that is read as m spans a thousandth of what it should.
void warn_if_tiny(const std::string& name, const TopNodes& nodes, const model::Model& model) {
  constexpr double tiny_share = 0.005;  // of the model's width, which the horizon may well have overshot
  const auto [shallowest, deepest] = std::ranges::minmax(nodes.z);
  const double extent = std::hypot(nodes.x.back() - nodes.x.front(), deepest - shallowest);
  if (extent >= tiny_share * model.width) return;
  nodes.source.warn(
      fmt::format("'{}' spans only {:.6g} of the model's {:.6g}; if that is not meant, check its units", name,
                  extent, model.width));
}

/// Between the model's sides; none if it lies beyond one.
std::optional<model::Reflector> reflector_curve(const std::string& name, TopNodes nodes,
                                                const model::Model& model) {
  const physics::Frame& frame = model.frame;
  const double least = limits::least_reflector_per_size * model.size();
  if (nodes.x.back() - nodes.x.front() < least) {
    nodes.source.fail(
        fmt::format("'{}' is {:.6g} wide, under the limit of {:.6g}, which is {:g} of the model's size; give "
                    "it nodes further apart in x",
                    name, nodes.x.back() - nodes.x.front(), least, limits::least_reflector_per_size));
  }
  const model::Range span =
      model::Range{frame.model_x(nodes.x.front()), frame.model_x(nodes.x.back())}.within({0, model.width});
  if (span.length() <= model.rounding()) return std::nullopt;
  warn_if_tiny(name, nodes, model);
  for (double& x : nodes.x) x = frame.model_x(x) - span.low;
  const model::Top drawn =
      model::smoothed(model::top_through(nodes.x, nodes.z, nodes.shape, span.length()), nodes.smooth);
  const double deepest = model::depths_of(drawn).high;
  if (frame.radius > 0 && deepest > (1 - physics::core_share) * frame.radius) {
    nodes.source.fail(
        fmt::format("'{}' goes down to z = {:.6g}, and the sphere's centre is at {:.6g}; keep it above "
                    "{:g} of that",
                    name, deepest, frame.radius, 1 - physics::core_share));
  }
  return model::Reflector{.curve = model::placed_curve(drawn, span.low, model)};
}

/// `where` is what to blame for the reflector as a whole.
void add_reflector(const Value& where, std::string name, const std::optional<model::Reflector>& shape,
                   double coefficient, Earth& earth) {
  model::Reflector reflector = shape.value_or(model::Reflector{});
  reflector.name = std::move(name);
  reflector.coefficient = coefficient;
  if (shape && model::deepest_formation(earth.model, reflector))
    return earth.model.reflectors.push_back(std::move(reflector));
  where.warn(fmt::format(
      "'{}' lies wholly outside the model, and is left out; check its units, and that z grows downward",
      reflector.name));
  earth.cropped_reflectors.push_back(reflector.name);
}

double read_coefficient(const Section& section) {
  const Value coefficient = section.get_or("coefficient", 1);
  if (std::abs(coefficient.number()) > 1) coefficient.refuse("from -1 to 1");
  return coefficient.number();
}

TopNodes read_reflector_nodes(const Section& section, double smooth, const model::Model& model,
                              LengthUnit units) {
  const Value depth = section.get("depth", "500");
  if (depth.is_number()) {
    return {{model.frame.x0, model.frame.survey_x(model.width)},
            {depth.number(), depth.number()},
            model::Shape::linear,
            0,
            depth};
  }
  TopNodes nodes =
      read_top_nodes(depth, model, units, "split the file there, and give one reflector for each piece");
  nodes.smooth = std::max(nodes.smooth, smooth);
  return nodes;
}

void read_listed_reflectors(const Value& list, LengthUnit units, Earth& earth) {
  std::set<std::string> taken;
  for (const Value& item : list.items(limits::reflectors)) {
    const Section section = item.section({"name", "depth", "smooth", "coefficient"});
    const Value named = section.get_or("name", fmt::format("reflector{}", taken.size() + 1));
    const std::string name = named.name();
    if (!taken.insert(name).second) named.refuse("different from the other reflectors' names");
    if (name == "surface" || earth.find_formation(name))
      named.refuse("different from the names of the model's layers and interfaces");
    const Value depth = section.get("depth", "500");
    const double smooth = read_boundary_smoothing(section, earth.model);
    if (depth.has("smooth") && section.has("smooth"))
      section.blame("smooth").fail("its depth has a smooth too; keep one of the two");
    const std::optional<model::Reflector> shape = depth.read_once([&] {
      if (earth.model.is_3d()) return read_reflector_surface(depth, smooth, earth, units);
      return reflector_curve(name, read_reflector_nodes(section, smooth, earth.model, units), earth.model);
    });
    add_reflector(depth, name, shape, read_coefficient(section), earth);
  }
}

void read_reflector_file(const Value& value, LengthUnit units, Earth& earth) {
  const Section section = value.section({"file", "format", "smooth", "coefficient"});
  const Value file = section.get("file", "f.in");
  if (!section.has("format") && text::extension_of(file.file()) != ".in") {
    section.fail(
        "say what the file is, with format: rayinvr. A table of x and z is one reflector's depth, as in "
        "reflectors: [{name: top, depth: {file: ...}}]");
  }
  section.get_or("format", "rayinvr").choice({"rayinvr"});
  const std::vector<formats::RayinvrNodes> listed = file.read_once([&] {
    auto read = read_input(section, [&] { return formats::read_rayinvr_reflectors(file.file()); });
    Digest digest;
    for (const formats::RayinvrNodes& nodes : read) digest.add(nodes.x).add(nodes.values);
    file.identify(digest.text());
    return read;
  });
  if (std::ssize(listed) > limits::reflectors)
    file.fail(
        fmt::format("{} reflectors are past the limit of {}; keep fewer", listed.size(), limits::reflectors));

  const double per_km = 1000 / metres_in(units);
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const std::string name = fmt::format("reflector{}", i + 1);
    if (earth.find_formation(name))
      file.fail(fmt::format("its reflector '{}' has the name of a layer; rename the layer", name));
    TopNodes nodes = {listed[i].x, listed[i].values, model::Shape::linear,
                      read_boundary_smoothing(section, earth.model), file};
    for (double& x : nodes.x) x *= per_km;
    for (double& z : nodes.z) z *= per_km;
    add_reflector(file, name, reflector_curve(name, std::move(nodes), earth.model), read_coefficient(section),
                  earth);
  }
}

}  // namespace

void read_reflectors(const Value& value, LengthUnit units, Earth& earth) {
  if (earth.model.is_3d() && !value.is_list())
    value.refuse(
        "a list such as [{name: base, depth: {file: base.nc}}], as rayinvr's reflectors are 2-D only");
  if (value.has("file")) return read_reflector_file(value, units, earth);
  if (!value.is_list())
    value.refuse("a list such as [{name: base, depth: 500}], or {file: f.in, format: rayinvr}");
  if (!value.is_empty_list()) read_listed_reflectors(value, units, earth);
}

}  // namespace raytrace::input
