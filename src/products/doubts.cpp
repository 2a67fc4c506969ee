#include "products/doubts.hpp"

#include <algorithm>

#include "products/late_pairs.hpp"
#include "products/missing.hpp"
#include "products/rays.hpp"
#include "survey/lattice.hpp"

namespace raytrace::products {
namespace {

void warn_of_earlier_waves(const Log& log, const survey::Survey& survey) {
  const auto is_doubtful = [&](const survey::Phase& phase) { return may_be_late(survey.model, phase); };
  if (std::none_of(survey.phases.begin(), survey.phases.end(), is_doubtful)) return;
  const survey::Output& output = survey.output;
  const char* risk = "the first ray, and in this model a head wave or a diffraction may come sooner";
  if (output.has_tables_by(survey::Method::rays) && output.tables->first && !output.tables->fill) {
    log.warning("tables/first holds {}: for first breaks, give the tables method: eikonal or fill: true",
                risk);
  }
  // In 3-D the late pairs are counted.
  if (output.has_arrivals_by(survey::Method::rays) && output.arrivals->first_only &&
      !output.arrivals->picked && !survey.model.is_3d())
    log.warning("keep: first keeps {}: for first breaks, give the arrivals method: eikonal", risk);
}

void warn_of_unknown_amplitudes(const Log& log, const survey::Survey& survey, std::int64_t arrivals) {
  const char* why = "coefficients are not computed at an interface with an anisotropic side";
  if (arrivals > 0) {
    log.warning("{} arrivals have an amplitude and a phase_shift of NaN{}: {}", arrivals,
                survey.output.seismograms ? ", and are left out of the seismograms" : "", why);
  }
  const std::optional<survey::Tables>& tables = survey.output.tables;
  if (survey.model.is_anisotropic() && tables && (tables->strongest || tables->has("amplitude")) &&
      (survey.model.layer_count() > 1 || survey.has_events()))
    log.warning("{}, so past one the tables' amplitudes are NaN{}", why,
                tables->strongest ? ", like all of tables/strongest" : "");
}

/// The section of a sphere is unrolled, and its two ends are not joined.
void warn_of_the_long_way_round(const Log& log, const survey::Survey& survey) {
  const model::Model& model = survey.model;
  if (model.frame.radius == 0 || survey::solved_waves(survey).empty()) return;
  constexpr double past_rounding = 1.001;  // users type half the circumference in a few digits
  const double antipode = pi * model.frame.radius;
  const auto [west, east] = std::minmax_element(survey.shots.x.begin(), survey.shots.x.end());
  if (std::max(model.frame.model_x(*east), model.width - model.frame.model_x(*west)) <=
      past_rounding * antipode)
    return;
  log.warning(
      "first breaks more than {:.0f} {} from their shot go the long way round the sphere, and are not the "
      "least times: put those stations at their distances the short way",
      antipode, name_of(survey.units));
}

}  // namespace

bool may_be_late(const model::Model& model, const survey::Phase& phase) {
  const auto has_corners = [&] {
    if (model.layer_count() > 1) return true;
    if (model.is_3d()) return model.layers3d.front().top.bend > 0;
    const model::Layer& first = model.layers.front();
    return first.blocks.size() > 1 || first.top.bend > 0 || first.top.kink > 0;
  };
  return phase.events.empty() &&
         (has_corners() || model.scales(phase.wave).focusing < sum_of(model.extent<3>()));
}

void warn_of_doubts(const Log& log, const survey::Survey& survey, result::Tally tally) {
  const survey::Trace& settings = survey.trace;
  if (const auto rays = tally.counts["rays/drifting"] + tally.counts["rays/unstable_count"]; rays > 0) {
    log.warning(
        "{} rays have a drift above {:g} (up to {:.2g}), so their paths are inexact: {}, or smooth the model "
        "more",
        rays, large_drift, tally.peaks["rays/largest_drift"],
        settings.tolerance > 0 ? fmt::format("lower trace.tolerance ({:g})", settings.tolerance)
                               : fmt::format("shorten trace.step ({:g} s)", settings.step));
  }
  warn_of_missing_arrivals(log, survey, tally);
  warn_of_late_pairs(log, tally);
  if (const auto waves = tally.counts["silent_head_waves"]; waves > 0) {
    log.warning("{} head waves are left out of the seismograms: ray theory gives them no amplitude", waves);
  }
  warn_of_unknown_amplitudes(log, survey, tally.counts["unknown_amplitudes"]);
  if (const auto paths = tally.counts["lost_paths"]; paths > 0) {
    log.warning(
        "{} least-time paths could not be followed to their ends, so their angles and paths are wrong, "
        "though their times are not: change trace.spacing ({:g})",
        paths, settings.spacing.length);
  }
  warn_of_earlier_waves(log, survey);
  warn_of_the_long_way_round(log, survey);
}

}  // namespace raytrace::products
