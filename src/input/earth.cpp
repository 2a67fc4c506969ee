#include "input/earth.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/binary_file.hpp"
#include "formats/profiles/profile.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/perturbation.hpp"
#include "model/picture.hpp"
#include "model/scales.hpp"

namespace raytrace::input {
namespace {

std::string format_of(const Section& section) {
  const std::filesystem::path file = section.get("file", "v.in").file();
  const std::string extension = text::extension_of(file);
  if (extension == ".tvel" || extension == ".nd") return extension.substr(1);
  if (extension == ".in") return "rayinvr";
  if (formats::is_profile(file)) return formats::is_las(file) ? "las" : "text";
  if (section.has("columns")) return "text";
  read_input(section,
             [&] { return formats::BinaryFile(file).size(); });  // a missing file is the likelier fault
  section.fail(
      "say what the file is, with format: rayinvr, tvel or nd, or for a table with columns, as in "
      "columns: [depth, vp, vs]. A grid goes under vp, as in model: {vp: {file: ...}}");
}

Earth read_model_file(const Value& value, LengthUnit units) {
  if (value.has("shape") || value.has("spacing")) {
    value.fail("a grid goes under vp, as in model: {vp: {file: ...}}");
  }
  const Section section = value.section({"file", "format", "columns", "x", "y", "z", "earth", "radius",
                                         "smooth", "reflectors", "perturbation"});
  const Value format =
      section.has("format") ? section.blame("format") : section.get_or("format", format_of(section));
  const auto chosen = static_cast<ModelFormat>(format.choice({"rayinvr", "tvel", "nd", "text", "las"}));
  if (section.has("columns") && chosen != ModelFormat::text)
    section.blame("columns").fail("only a table takes this; remove it, or set format: text");
  if (section.has("smooth") && chosen != ModelFormat::rayinvr) {
    section.blame("smooth").fail(
        "a 1-D earth has no corners to round; remove it. A grid or a profile goes under vp, as in "
        "model: {vp: {file: ..., smooth: ...}}");
  }
  if (chosen != ModelFormat::rayinvr) return read_earth_table_model(section, chosen, units);
  if (section.has("y")) {
    section.blame("y").fail(
        "a rayinvr model is 2-D; remove y, or give a 3-D model as layers whose tops are formulas or files");
  }
  if (section.has("radius")) section.blame("radius").fail("a rayinvr model is flat; remove it");
  return read_rayinvr_model(section, units);
}

void check_speeds(const Value& value, const model::Scales& scales, LengthUnit units) {
  if (scales.fastest == 0) value.fail("the surface lies below the bottom edge throughout; deepen model.z");
  const std::string span =
      fmt::format("vp runs from {:.6g} to {:.6g} {}/s", scales.slowest, scales.fastest, name_of(units));
  if (scales.slowest < limits::least_speed || scales.fastest > limits::most_speed) {
    value.fail(fmt::format("{}, past the limits of {:g} and {:g}; check it and the survey's units", span,
                           limits::least_speed, limits::most_speed));
  }
  // In m/s: slower than the loosest soil, and faster than the lower mantle.
  constexpr model::Range rocks = {20, 20'000};
  if (scales.fastest * metres_in(units) < rocks.low || scales.slowest * metres_in(units) > rocks.high) {
    value.warn(
        fmt::format("{}, unlike any rock; if that is not meant, set the survey's units (m, km or ft)", span));
  }
}

}  // namespace

std::optional<int> Earth::find_formation(std::string_view name) const {
  const auto found = formation_of_name.find(name);
  return found == formation_of_name.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> Earth::usual_names() const {
  std::vector<std::string> names(model.formations.size());
  for (const char* name : {"moho", "cmb", "icb"}) {
    const int formation = find_formation(name).value_or(cropped);
    if (formation != cropped && model.formations[formation] != name) names[formation] = name;
  }
  return names;
}

int Earth::formation_named(const Value& name) const {
  const std::string wanted = name.name();
  const std::optional<int> formation = find_formation(wanted);
  if (formation.value_or(cropped) != cropped) return *formation;
  if (wanted == "surface") return 0;
  if (formation)
    name.fail(fmt::format("'{}' lies outside the model's extent; widen model.z to reach past it", wanted));
  Words known(model.formations.begin(), model.formations.end());
  known.emplace_back("surface");
  for (const auto& [other, index] : formation_of_name) {
    if (index == cropped || model.formations[index] != other) known.push_back(other);
  }
  if (reflector_named(name)) {
    name.fail(
        fmt::format("'{}' is a reflector, which only the event reflect can name; name a layer, or make it a "
                    "layer's top",
                    wanted));
  }
  for (const model::Reflector& reflector : model.reflectors) known.push_back(reflector.name);
  name.fail(fmt::format("no layer {}is called '{}'; {}", model.reflectors.empty() ? "" : "or reflector ",
                        wanted, suggest(wanted, known)));
}

std::optional<int> Earth::reflector_named(const Value& name) const {
  const std::string wanted = name.name();
  if (std::ranges::count(cropped_reflectors, wanted) > 0)
    name.fail(
        fmt::format("the reflector '{}' lies outside the model; widen model.x{} or model.z to take it in",
                    wanted, model.is_3d() ? ", model.y" : ""));
  const auto found = std::ranges::find(model.reflectors, wanted, &model::Reflector::name);
  if (found == model.reflectors.end()) return std::nullopt;
  return static_cast<int>(found - model.reflectors.begin());
}

Earth read_model(const Value& value, LengthUnit units) {
  Earth earth = value.has("file")     ? read_model_file(value, units)
                : value.has("layers") ? read_layered_model(value, units)
                                      : read_plain_model(value, units);
  model::Model& model = earth.model;
  // A formation's own name outranks another's further one, and an upper formation a lower.
  for (auto i = static_cast<int>(model.formations.size()); i-- > 0;)
    earth.formation_of_name[model.formations[i]] = i;
  if (Node* perturbation = value.node().child("perturbation"))
    read_perturbations({value.reading(), *perturbation, value.path() + ".perturbation"}, earth);
  model.p_scales = model::measure(model, physics::Wave::p, value.context());
  check_speeds(value, model.p_scales, units);
  if (Node* reflectors = value.node().child("reflectors"))
    read_reflectors({value.reading(), *reflectors, value.path() + ".reflectors"}, units, earth);
  if (!model.picture) model.picture = model::sampled_picture(model);
  return earth;
}

}  // namespace raytrace::input
