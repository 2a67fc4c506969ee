#include "input/load.hpp"

#include <algorithm>

#include "input/arrays.hpp"
#include "input/cusps.hpp"
#include "input/inversion.hpp"
#include "input/picks.hpp"
#include "input/resolved.hpp"
#include "input/sections.hpp"
#include "input/station_top.hpp"
#include "model/scales.hpp"

namespace raytrace::input {
namespace {

using physics::Wave;

void read_geometry(const Section& root, const Earth& earth, const formats::PickFile* picks,
                   survey::Survey& survey) {
  const bool picks_have_stations = picks != nullptr && picks->stations;
  if (root.has("shots") || !picks_have_stations) {
    const Value shots = root.get("shots", "{x: 100, z: 0}");
    survey.shots = shots.read_once([&] { return read_shots(shots, earth, survey.units); });
  }
  if (const auto receivers = root.find("receivers"))
    survey.receivers = receivers->read_once([&] { return read_receivers(*receivers, earth, survey.units); });
  if (picks_have_stations) take_stations(root, *picks->stations, earth, survey);
  if (const auto pairs = root.find("pairs"))
    survey.pairs = pairs->read_once([&] { return read_pairs(*pairs, survey); });
}

void measure_s_waves(const Value& phases, Wave wave, model::Model& model) {
  // Where a grid of vs falls to zero, the last hundredth counts as fluid.
  constexpr double fluid_share_of_vp = 0.01;
  model::Scales& scales = wave == Wave::s ? model.s_scales : model.sh_scales;
  scales = model::measure(model, wave, phases.context(), fluid_share_of_vp * model.p_scales.slowest);
  if (scales.fastest > 0) return;
  phases.warn("a phase travels as S, but the model is fluid throughout; give it a vs");
  scales = model.p_scales;
}

void check_head_waves(const Value& phases, const survey::Survey& survey) {
  for (const survey::Phase& phase : survey.phases) {
    for (const physics::Event& event : phase.events) {
      if (event.action == physics::Action::head)
        refuse_cusps(phases, survey.model, event.wave,
                     fmt::format("remove the head event of '{}'", phase.name));
    }
  }
}

bool meets_interfaces(const survey::Survey& survey) {
  return survey.model.formations.size() > 1 ||
         std::any_of(survey.phases.begin(), survey.phases.end(), [](const survey::Phase& phase) {
           return std::any_of(phase.events.begin(), phase.events.end(), [](const physics::Event& event) {
             return event.action == physics::Action::reflect;
           });
         });
}

void log_defaults_that_matter(const Log& log, const Earth& earth, const survey::Survey& survey) {
  const survey::Output& output = survey.output;
  const bool amplitudes = output.has_arrivals_by(survey::Method::rays) ||
                          (output.has_tables_by(survey::Method::rays) &&
                           (output.tables->strongest || output.tables->has("amplitude")));
  const bool s_waves = survey.travels_as(Wave::s) || survey.travels_as(Wave::sh);
  if (std::ranges::any_of(earth.defaults, &survey::Defaults::vs) &&
      (s_waves || (amplitudes && meets_interfaces(survey)))) {
    log.info("model: where vs is not given it is vp/sqrt(3), which {} depend on",
             s_waves ? "S waves" : "amplitudes");
  }
  if (std::ranges::any_of(earth.defaults, &survey::Defaults::density) && amplitudes) {
    log.info("model: where density is not given it is {} kg/m3, which amplitudes depend on", default_density);
  }
  if (output.has_arrivals_by(survey::Method::rays) && !survey.model.attenuates())
    log.info("model: no q is given, so there is no attenuation");
  if (output.arrivals && s_waves && earth.q_is_for_p) {
    log.warning("model: q is the file's Qp for S waves too, so their t_star is too small");
  }
}

void list_inputs(const Node& node, std::vector<std::filesystem::path>& inputs) {
  if (node.key == "file") inputs.emplace_back(node.text);
  inputs.insert(inputs.end(), node.files.begin(), node.files.end());
  for (const Node& child : node.children) {
    if (node.key != "output" || child.key != "file") list_inputs(child, inputs);
  }
}

}  // namespace

survey::Survey load(const Context& context, Node tree, Memo* memo) {
  Reading reading = {context, memo};
  const Value whole(reading, tree, "");
  if (!whole.is_map())
    whole.refuse(tree.source->is_file ? "a YAML map with at least the keys model and shots"
                                      : "a map with at least the keys model and shots");
  spell_out_arrays(whole);
  const Section root = whole.section({"units", "model", "shots", "receivers", "pairs", "picks", "phases",
                                      "angles", "azimuths", "trace", "invert", "output"});
  const auto units = static_cast<LengthUnit>(root.get_or("units", "m").choice({"m", "km", "ft"}));
  const Value output = root.get_or("output", "{}");

  // The model says whether the picks' stations are on a line, unless its surface is drawn through them.
  std::shared_ptr<const formats::PickFile> picks;
  reading.stations = [&] {
    picks = open_picks(root, units, false);
    return stations_with_depths(root, picks.get(), units);
  };
  const Value model = root.get("model", "{x: [0, 5000], z: [0, 1000], vp: 2000}");
  reading.is_3d = model.has("y");
  const Earth earth = model.read_once([&] { return read_model(model, units); });
  survey::Survey survey = {.units = units,
                           .model = earth.model,
                           .defaults = earth.defaults,
                           .usual_names = earth.usual_names(),
                           .to_map = earth.to_map,
                           .is_perturbed = model.has("perturbation")};
  reading.is_3d = survey.model.is_3d();
  read_take_offs(root, survey);
  if (!picks) picks = open_picks(root, survey.units, survey.model.is_3d());
  read_geometry(root, earth, picks.get(), survey);

  const Value phases = root.get_or("phases", "[{name: P}]");
  survey.phases = read_phases(phases, earth);
  if (picks) read_picks(root.blame("picks"), *picks, survey);
  check_ray_count(root.blame("angles"), survey);
  for (const Wave wave : survey.waves()) {
    if (wave != Wave::p) measure_s_waves(phases, wave, survey.model);
  }
  check_head_waves(phases, survey);
  warn_of_split_waves(phases, survey);
  const Value trace = root.get_or("trace", "{}");
  survey.trace = read_trace(trace, survey);
  if (const auto invert = root.find("invert")) survey.inversion = read_inversion(*invert, earth, survey);
  survey.output = read_output(output, survey);
  survey.trace.spacing = read_spacing(trace_section(trace), survey);
  log_defaults_that_matter(context.log, earth, survey);

  if (tree.source->is_file) survey.inputs = {tree.source->name};
  list_inputs(tree, survey.inputs);
  survey.resolved = to_yaml(tree);
  survey.fingerprint = fingerprint_of(tree);
  return survey;
}

}  // namespace raytrace::input
