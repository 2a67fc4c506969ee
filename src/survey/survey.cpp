#include "survey/survey.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "model/scales.hpp"
#include "survey/limits.hpp"
#include "survey/overrides.hpp"
#include "survey/resolved.hpp"
#include "survey/sections.hpp"
#include "survey/sequence.hpp"
#include "survey/yaml_reader.hpp"

namespace raytrace::survey {
namespace {

using physics::Wave;

/// Text pasted from a web page or a word processor has no-break spaces, which YAML takes for letters.
std::string with_plain_spaces(const std::string& yaml) {
  std::string plain;
  for (std::size_t i = 0; i < yaml.size(); ++i) {
    const bool no_break = yaml[i] == no_break_space[0] && yaml[i + 1] == no_break_space[1];
    plain += no_break ? ' ' : yaml[i];
    if (no_break) ++i;
  }
  return plain;
}

Node read_tree(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  const std::string yaml = with_plain_spaces(text::read_file(file, limits::survey_bytes));
  Node root = parse_yaml(yaml, std::make_shared<const Source>(
                                   Source{file.string(), std::filesystem::absolute(file).parent_path()}));
  if (root.kind != Node::Kind::map)
    Value(root, "").refuse("a YAML map with at least the keys model and shots");
  for (const std::string& assignment : overrides) apply_override(root, assignment);
  return root;
}

Sequence read_angles(const Value& value) {
  constexpr double most_degrees = 3600;
  Sequence angles = read_sequence(value, limits::angles);
  for (const double angle : angles.listed.empty() ? std::vector{angles.first, angles.last} : angles.listed) {
    if (std::abs(angle) > most_degrees) {
      value.fail(fmt::format("{} is past the limit of +-{}; angles are degrees from straight down", angle,
                             most_degrees));
    }
  }
  return angles;
}

void check_ray_count(const Value& angles, const Survey& survey) {
  const double rays = static_cast<double>(survey.shots.size()) * static_cast<double>(survey.rays_per_shot());
  if (rays <= limits::rays) return;
  angles.fail(
      fmt::format("a count of {} for {} shots and {} phases makes {:.3g} rays, past the limit of {:g}; use "
                  "fewer",
                  survey.angles.count, survey.shots.size(), survey.phases.size(), rays, limits::rays));
}

void measure_s_waves(const Value& phases, model::Model& model) {
  // Where a grid of vs falls to zero, the last hundredth counts as fluid.
  model.s_scales = model::measure(model, Wave::s, 0.01 * model.p_scales.slowest);
  if (model.s_scales.fastest > 0) return;
  phases.warn("a phase travels as S, but the model is fluid throughout; give it a vs");
  model.s_scales = model.p_scales;
}

bool meets_interfaces(const Survey& survey) {
  return survey.model.units.size() > 1 ||
         std::any_of(survey.phases.begin(), survey.phases.end(), [](const Phase& phase) {
           return std::any_of(phase.events.begin(), phase.events.end(), [](const physics::Event& event) {
             return event.action == physics::Action::reflect;
           });
         });
}

bool attenuates(const model::Model& model) {
  return std::any_of(model.layers.begin(), model.layers.end(),
                     [](const model::Layer& layer) { return layer.blocks.front().q.view.data != nullptr; });
}

void log_defaults_that_matter(const Earth& earth, const Survey& survey) {
  const Output& output = survey.output;
  const bool amplitudes = output.arrivals || (output.tables && output.tables->strongest);
  const bool s_waves = survey.travels_as(Wave::s);
  if (earth.default_vs && (s_waves || (amplitudes && meets_interfaces(survey)))) {
    log::info("model: where vs is not given it is vp/sqrt(3), which {} depend on",
              s_waves ? "S waves" : "amplitudes");
  }
  if (earth.default_density && amplitudes) {
    log::info("model: where density is not given it is {} kg/m3, which amplitudes depend on",
              default_density);
  }
  if (output.arrivals && !attenuates(survey.model))
    log::info("model: no q is given, so there is no attenuation");
  if (output.arrivals && s_waves && earth.q_is_for_p) {
    log::warning("model: q is the file's Qp for S waves too, so their t_star is too small");
  }
}

void list_inputs(const Node& node, std::vector<std::filesystem::path>& inputs) {
  if (node.key == "file") inputs.emplace_back(node.text);
  inputs.insert(inputs.end(), node.files.begin(), node.files.end());
  for (const Node& child : node.children) {
    if (child.key != "output") list_inputs(child, inputs);
  }
}

}  // namespace

bool Survey::travels_as(Wave wave) const {
  return std::any_of(phases.begin(), phases.end(), [&](const Phase& phase) {
    return phase.wave == wave || std::any_of(phase.events.begin(), phase.events.end(),
                                             [&](const physics::Event& event) { return event.wave == wave; });
  });
}

std::pair<double, double> Survey::angles_to_search() const {
  const std::vector<double> ends = {angles.first, angles.last};
  const std::vector<double>& values = angles.listed.empty() ? ends : angles.listed;
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  if (*most - *least >= 359 - 1e-9) return {-180, 180};
  return {*least, *most};
}

Survey load(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  Node tree = read_tree(file, overrides);
  const Section root = Value(tree, "").section(
      {"units", "model", "shots", "receivers", "pairs", "phases", "angles", "trace", "output"});
  Survey survey;
  survey.units = static_cast<LengthUnit>(root.get_or("units", "m").choice({"m", "km", "ft"}));
  const Value angles = root.get_or("angles", "{from: -179, to: 180, count: 360}");
  survey.angles = read_angles(angles);

  const Earth earth = read_model(root.get("model", "{x: [0, 5000], z: [0, 1000], vp: 2000}"), survey.units);
  survey.model = earth.model;
  survey.shots = read_shots(root.get("shots", "{x: 100, z: 0}"), earth, survey.units);
  if (const auto receivers = root.find("receivers"))
    survey.receivers = read_receivers(*receivers, earth, survey.units);
  if (const auto pairs = root.find("pairs")) survey.pairs = read_pairs(*pairs, survey);

  const Value phases = root.get_or("phases", "[{name: P}]");
  survey.phases = read_phases(phases, earth);
  check_ray_count(angles, survey);
  if (survey.travels_as(Wave::s)) measure_s_waves(phases, survey.model);
  survey.trace = read_trace(root.get_or("trace", "{}"), survey);
  survey.output = read_output(root.get_or("output", "{}"), survey);
  log_defaults_that_matter(earth, survey);

  survey.inputs = {file};
  list_inputs(tree, survey.inputs);
  survey.resolved = to_yaml(tree);
  survey.fingerprint = fingerprint_of(tree);
  return survey;
}

}  // namespace raytrace::survey
