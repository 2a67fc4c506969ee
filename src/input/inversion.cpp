#include "input/inversion.hpp"

#include <algorithm>
#include <cmath>

#include "base/memory.hpp"
#include "input/limits.hpp"
#include "input/perturbation.hpp"
#include "input/resolved.hpp"
#include "model/formation_ranges.hpp"
#include "model/formations.hpp"
#include "survey/nodes.hpp"

namespace raytrace::input {
namespace {

void refuse_what_is_not_inverted(const Value& value, const survey::Survey& survey) {
  if (!survey.picks)
    value.fail(
        "there are no observed times to fit; add them, as in picks: {file: picks.csv}, or remove invert");
  if (survey.model.frame.radius != 0) value.fail("only a flat earth is inverted; set model.earth: flat");
  for (const std::vector<int>& group : survey.picks->groups) {
    for (const int index : group) {
      const survey::Phase& phase = survey.phases[index];
      const auto is_s = [](const physics::Event& event) { return event.wave != physics::Wave::p; };
      if (phase.wave == physics::Wave::p && std::ranges::none_of(phase.events, is_s)) continue;
      value.fail(fmt::format(
          "only vp is inverted, and the picks' phase '{}' travels as S; leave those picks out. To invert S "
          "times alone, give vs as vp and pick them as P",
          phase.name));
    }
  }
}

/// Those that have some thickness.
std::vector<int> read_inverted_formations(const Section& section, const Earth& earth) {
  std::vector<int> formations;
  if (const std::optional<Value> names = section.find("layers")) {
    for (const Value& name : names->one_or_more(limits::layers))
      formations.push_back(earth.formation_named(name));
    std::sort(formations.begin(), formations.end());
    formations.erase(std::unique(formations.begin(), formations.end()), formations.end());
  } else {
    for (int i = 0; i < model::formation_count(earth.model); ++i) formations.push_back(i);
  }
  std::erase_if(formations,
                [&](int formation) { return model::bounding_box(earth.model, formation).x.empty(); });
  if (formations.empty())
    section.blame("layers").fail("these have no thickness within the model; name others");
  return formations;
}

void read_nodes(const Section& section, const survey::Survey& survey, const std::vector<int>& formations,
                survey::Inversion& inversion) {
  if (!section.has("spacing")) section.get_or("spacing", survey::default_node_spacing(survey, formations));
  const Value spacing = section.blame("spacing");
  const Vec<double, 3> wanted = read_node_spacings(spacing, survey.model);
  if (const double count = survey::count_nodes(survey.model, formations, wanted); count > limits::unknowns) {
    spacing.fail(
        fmt::format("it makes {:.3g} nodes, past the limit of {}; make it larger", count, limits::unknowns));
  }
  inversion.grids = survey::node_grids(survey.model, formations, wanted);
  const model::NodeGrid& grid = inversion.grids.front();
  inversion.spacing = {grid.x.spacing, survey.model.is_3d() ? grid.y.spacing : huge<double>, grid.z.spacing};
}

void read_vp_bounds(const Value& value, const survey::Survey& survey, survey::Inversion& inversion) {
  const model::Range bounds = read_bounds(value);
  model::Range start;
  for (const model::NodeGrid& grid : inversion.grids)
    start.take(model::ranges_of(survey.model, grid.formation, grid.formation + 1).vp);
  if (start.within(bounds).empty()) {
    value.fail(fmt::format(
        "they leave out all of the starting vp, which runs from {:.6g} to {:.6g} {}/s; check their units",
        start.low, start.high, name_of(survey.units)));
  }
  constexpr double rounding = 1e-9;  // of a spline that was cut to these same bounds
  inversion.bounds = bounds;
  inversion.cuts_start = start.low < bounds.low * (1 - rounding) || start.high > bounds.high * (1 + rounding);
}

}  // namespace

survey::Inversion read_inversion(const Value& value, const Earth& earth, const survey::Survey& survey) {
  const Section section = value.section({"spacing", "smoothing", "chi2", "iterations", "bounds", "layers"});
  refuse_what_is_not_inverted(section, survey);
  survey::Inversion inversion;
  read_nodes(section, survey, read_inverted_formations(section, earth), inversion);
  if (const std::optional<Value> smoothing = section.find("smoothing"))
    inversion.smoothing = smoothing->positive();
  inversion.chi2 = section.get_or("chi2", 1).positive();
  inversion.iterations = static_cast<int>(section.get_or("iterations", 20).integer(0, limits::iterations));
  if (const std::optional<Value> bounds = section.find("bounds")) read_vp_bounds(*bounds, survey, inversion);
  return inversion;
}

}  // namespace raytrace::input
