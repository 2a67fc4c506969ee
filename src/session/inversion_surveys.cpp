#include "session/inversion_surveys.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "input/digest.hpp"
#include "input/perturbation.hpp"
#include "input/yaml_reader.hpp"
#include "survey/nodes.hpp"

namespace raytrace::session {
namespace {

/// Up to this many picks, a result keeps their paths, which is a few tens of megabytes at most.
constexpr std::size_t most_picks_with_paths = 5000;

std::string illumination_of(const survey::Survey& survey) {
  const model::Model& model = survey.model;
  constexpr double nodes_a_cell = 2;  // a ray constrains the nodes on either side of it
  const auto edges = [](double origin, double extent, double spacing) {
    return fmt::format("{{from: {}, to: {}, count: {}}}", origin, origin + extent,
                       std::lround(std::ceil(extent / (nodes_a_cell * spacing))) + 1);
  };
  const Vec<double, 3>& spacing = survey.inversion->spacing;
  return fmt::format(
      "{{x: {}, {}z: {}, of: arrivals}}", edges(model.frame.x0, model.width, spacing.x),
      model.is_3d() ? fmt::format("y: {}, ", edges(model.frame.y0, model.breadth, spacing.y)) : "",
      edges(model.frame.z0, model.height, spacing.z));
}

/// The surface as nodes.
std::string topography_of(const model::Model& model) {
  const std::vector<model::CurvePiece>& pieces = model.layers.front().top.pieces;
  std::string x, z;
  for (const model::CurvePiece& piece : pieces) {
    x += fmt::format("{}, ", model.frame.survey_x(piece.left));
    z += fmt::format("{}, ", model.frame.survey_z(piece.c0));
  }
  return fmt::format("{{x: [{}{}], z: [{}{}], shape: linear}}", x, model.frame.survey_x(model.width), z,
                     model.frame.survey_z(model::value_at(pieces.back(), model.width)));
}

input::Draft with_defaults_of_inversion(const Context& context, input::Draft draft) {
  const auto fill_in = [&](std::string_view key, const std::string& yaml) {
    if (draft.given(key) == nullptr)
      draft = draft.changed(context, key, input::parse_yaml(yaml, draft.source()));
  };
  // The model must stay as it is when its survey is given other stations.
  if (draft.follows_stations()) {
    draft = draft.changed(context, "model.layers.0.top",
                          input::parse_yaml(topography_of(draft.survey().model), draft.source()));
  }
  fill_in("invert", "{}");
  const bool needs_rays = draft.survey().has_events() || draft.survey().output.seismograms;
  fill_in("output.arrivals.method", needs_rays ? "rays" : "eikonal");
  // Arrivals that no pick is compared with constrain nothing, and must not light up the model.
  if (!draft.survey().output.seismograms) fill_in("output.arrivals.keep", "picked");
  fill_in("output.illumination", illumination_of(draft.survey()));
  if (draft.survey().output.illumination) fill_in("output.illumination.of", "arrivals");
  if (draft.survey().picks->rows.size() <= most_picks_with_paths) fill_in("output.arrivals.paths", "true");
  // One lattice serves every model, or its own error would pass for a change in the fit.
  if (!needs_rays && draft.survey().output.has_arrivals_by(survey::Method::eikonal))
    fill_in("trace.spacing", fmt::format("{}", survey::lattice_spacing_for_inversion(draft.survey())));
  return draft;
}

}  // namespace

InversionSurveys::InversionSurveys(const Context& context, const input::Draft& draft)
    : context_(context), quiet_(context.with_log({})), start_(with_defaults_of_inversion(quiet_, draft)) {}

std::string InversionSurveys::fingerprint() const {
  return input::Digest().add(start().fingerprint).add("invert").text();
}

input::Draft InversionSurveys::with_model(const Context& context, std::span<const double> unknowns) const {
  const survey::Inversion& inversion = *start().inversion;
  if (!inversion.cuts_start && std::ranges::count(unknowns, 0.0) == std::ssize(unknowns)) return start_;

  input::Node list = {.kind = input::Node::Kind::list, .source = input::source_in_memory()};
  if (const input::Node* given = start_.given("model.perturbation"))
    list.children = given->kind == input::Node::Kind::list ? given->children : std::vector{*given};
  for (input::Node& item : list.children) item.key.clear();
  for (const model::NodeGrid& grid : inversion.grids) {
    list.children.push_back(input::perturbation_item(start(), grid, unknowns.first(grid.size())));
    unknowns = unknowns.subspan(grid.size());
  }
  return start_.changed(context, "model.perturbation", std::move(list));
}

survey::Survey InversionSurveys::trial(std::span<const double> unknowns) const {
  survey::Survey survey = with_model(quiet_, unknowns).survey();
  survey::Arrivals arrivals = *survey.output.arrivals;
  arrivals.first_only = true;
  arrivals.paths = false;
  survey.output = {.model = false, .arrivals = arrivals, .jacobian = true};
  survey.inversion = start().inversion;
  return survey;
}

survey::Survey InversionSurveys::outcome(std::span<const double> unknowns,
                                         survey::InversionReport report) const {
  std::set<std::string, std::less<>> known;
  const Context listening =
      context_.with_log([&](Log::Level /*level*/, std::string_view text) { known.emplace(text); });
  start_.changed(listening, "invert", *start_.given("invert"));
  const Context telling = context_.with_log([&](Log::Level level, std::string_view text) {
    if (level == Log::Level::warning && !known.contains(text)) context_.log.write(level, text);
  });
  survey::Survey survey = with_model(telling, unknowns).survey();
  survey.fingerprint = fingerprint();
  survey.report = std::move(report);
  return survey;
}

}  // namespace raytrace::session
