#include <algorithm>
#include <cmath>

#include "base/memory.hpp"
#include "base/round_numbers.hpp"
#include "input/sections.hpp"
#include "model/interfaces.hpp"
#include "model/scales.hpp"
#include "survey/lattice.hpp"
#include "survey/nodes.hpp"

namespace raytrace::input {
namespace {

/// These were found to give an error near 1e-4 of the time across the model. A front that an interface has
/// bent errs by a share of one cell's time, so that error follows the cells across the model.
constexpr double cells_across_layers = 1000;
constexpr double cells_across_smooth_rock = 400;
constexpr double least_cells_along = 50;
constexpr double cells_a_detail = 6;
constexpr double cells_a_doubling = 12;   ///< of the velocity
constexpr double cells_a_refractor = 12;  ///< see model::refractor_depth

/// The default is never finer than takes about a second a source, and leaves the default memory room for
/// more.
constexpr double most_default_nodes = 1.5e6;
constexpr double most_default_cells_along = 2e4;
constexpr double most_default_memory = 128 << 20;

/// With fewer cells than these, times may err by a few hundredths of themselves. Nodes h apart can miss the
/// peak speed of a fast bed by (h / detail)^2 / 8 of it, and a crossover is off by about h / refractor / 8.
constexpr double least_cells_a_detail = 3;
constexpr double least_cells_a_doubling = 4;
constexpr double least_cells_a_refractor = 4;
constexpr double least_cells_across_layers = 30;

/// In 3-D half the spacing costs eight times the work, so the default aims at about 1e-4 in smooth rock but
/// at a few times that among layers. It takes no more than so much work, which is a second or two a source.
constexpr double cells_across_a_volume = 200;
constexpr double least_cells_along_a_volume = 25;
constexpr double most_default_work = 4e6;
/// The roughest spot of a volume is a far smaller share of it than that of a section, and few paths meet it.
constexpr double roughest_spot_leeway = 3;
/// A facet of side h strays from its top by h^2 bend / 8, which should be under these shares of h.
constexpr double accurate_stray = 0.02, safe_stray = 0.25;

/// The spacing that the model asks for, and the coarsest that is safe, which is huge in constant rock.
struct Needs {
  double accurate, safe;
};

Needs needs_of_shape(const model::Model& model) {
  const bool is_cut = model::has_interfaces(model);
  Needs needs = {
      .accurate = std::min(model.size() / (is_cut ? cells_across_layers : cells_across_smooth_rock),
                           std::min(model.width, model.height) / least_cells_along),
      .safe = is_cut ? model.size() / least_cells_across_layers : huge<double>};
  if (!model.is_3d()) return needs;
  needs.accurate =
      std::min(model.size() / cells_across_a_volume,
               std::min({model.width, model.breadth, model.height}) / least_cells_along_a_volume);
  for (const model::Layer3d& layer : model.layers3d) {
    if (layer.top.shallowest >= model.height) continue;
    needs.accurate = std::min(needs.accurate, 8 * accurate_stray / layer.top.bend);
    needs.safe = std::min(needs.safe, roughest_spot_leeway * 8 * safe_stray / layer.top.bend);
  }
  return needs;
}

Needs needs_of(const survey::Survey& survey, const Context& context) {
  const model::Model& model = survey.model;
  const double leeway = model.is_3d() ? roughest_spot_leeway : 1;
  Needs needs = needs_of_shape(model);
  for (const physics::Wave wave : survey::solved_waves(survey)) {
    // The model's own S scales leave out the softest sediments, which the solver enters.
    const model::Scales scales =
        wave != physics::Wave::p ? model::measure(model, wave, context, model.fluid_speed()) : model.p_scales;
    if (scales.fastest == 0) continue;
    const double refractor = model::refractor_depth(model, wave);
    needs.accurate =
        std::min({needs.accurate, scales.finest / cells_a_detail,
                  scales.slowest / scales.steepest / cells_a_doubling, refractor / cells_a_refractor});
    needs.safe = std::min({needs.safe, leeway * scales.finest / least_cells_a_detail,
                           scales.doubling / least_cells_a_doubling, refractor / least_cells_a_refractor});
  }
  return needs;
}

void warn_of_missed_detail(const Value& value, const survey::Survey& survey, double spacing, double safe) {
  if (spacing <= safe) return;
  const double advised = down_to_two_digits(safe / 2);
  const bool is_possible = survey::lattice_size(survey.model, advised).is_within_limits();
  value.warn(fmt::format(
      "a spacing of {} misses detail in the model, so first breaks may err by several percent; use {} or "
      "less{}. Smoothing a grid, giving a sharp contrast as a layer's top, or a smaller model eases that",
      spacing, advised,
      is_possible
          ? fmt::format(", which needs {} of memory", memory_setting(survey::least_memory(survey, advised)))
          : ", which is past the limits of a lattice"));
}

double affordable_spacing(const survey::Survey& survey, double wanted) {
  const model::Model& model = survey.model;
  if (model.is_3d()) {
    double spacing = survey::spacing_that_fits(survey, wanted, most_default_memory);
    while (spacing < model.size() && survey::lattice_size(model, spacing).work() > most_default_work)
      spacing = next_of_two_digits(spacing);
    return spacing;
  }
  const double finest = std::max(std::sqrt(model.width * model.height / most_default_nodes),
                                 model.size() / most_default_cells_along);
  return survey::spacing_that_fits(survey, std::max(wanted, finest), most_default_memory);
}

}  // namespace

survey::Spacing read_spacing(const Section& trace, const survey::Survey& survey) {
  if (survey::solved_waves(survey).empty()) {
    if (const std::optional<Value> unused = trace.find("spacing")) {
      trace.log().info(
          "trace.spacing: {} is for the eikonal solver, which nothing listed uses; rays have ray_spacing",
          unused->positive());
    }
    return {};
  }
  const Needs needs = needs_of(survey, trace.context());
  const double accurate = up_to_two_digits(needs.accurate);
  const double chosen = affordable_spacing(survey, accurate);
  if (!trace.has("spacing")) {
    trace.log().info(
        "trace.spacing: {} {}, chosen from the model{}", chosen, name_of(survey.units),
        chosen > accurate ? fmt::format(" and the cost; down to {} it gains accuracy", accurate) : "");
  }
  const Value value = trace.get_or("spacing", chosen);
  const survey::Spacing spacing = {value.positive(), value.number() == chosen, needs.safe, value.located("")};
  if (spacing.is_default) value.identify("");  // as in the results of versions that had no such key
  // An inversion measures the error of its lattice, which is better than this rule of thumb.
  if (!survey::is_lattice_of_inversion(survey, spacing.length))
    warn_of_missed_detail(value, survey, spacing.length, needs.safe);
  return spacing;
}

}  // namespace raytrace::input
