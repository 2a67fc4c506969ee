#include "run/scene.hpp"

#include <algorithm>

#include "model/interfaces.hpp"
#include "run/placed_layers.hpp"
#include "survey/scales.hpp"

namespace raytrace::run {
namespace {

/// Whether the model is one smooth field in a rectangle, and all that the survey asks of it is direct P
/// waves.
template <class T>
bool fits_a_box(const survey::Survey& survey, const PlacedLayers<T>& placed) {
  const auto is_direct_p = [](const survey::Phase& phase) {
    return phase.wave == physics::Wave::p && phase.events.empty();
  };
  const physics::Field<T>& vp = placed.first_block.vp;
  return placed.block_count == 1 && !model::has_interfaces(survey.model) && !placed.has_wedges &&
         vp.storage == physics::Storage::patches && vp.scale == 1 &&
         std::all_of(survey.phases.begin(), survey.phases.end(), is_direct_p);
}

}  // namespace

Scene::Scene(const Context& context, const survey::Survey& survey, kernels::Backend& backend,
             bool also_in_double)
    : data_(backend, context.stop), step_(survey.trace.step) {
  if (!survey.traces_rays()) return;
  const bool single = survey.trace.precision == survey::Precision::float32;
  if (single) add_engines<float>(context.log, survey);
  if (!single || also_in_double) add_engines<double>(context.log, survey);
}

template <class T>
void Scene::add_engines(const Log& log, const survey::Survey& survey) {
  constexpr double overshoot = 1.25;  // of a spline between the nodes at which its speed was measured
  const auto longest_step = static_cast<T>(overshoot * survey::scales_of(survey).fastest * step_);
  const PlacedLayers<T> placed = place_layers<T>(survey, data_);
  const auto add = [&]<class Medium>(const Medium& medium) {
    engines_.emplace_back(physics::Tracer<Medium, physics::Rk4<T>>{medium, physics::Rk4<T>(step_)});
  };

  // A job that one engine lacks goes to the next, so all must be of the same law.
  using Law = physics::Isotropic<2>;
  const bool box = fits_a_box(survey, placed);
  if (box) {
    const physics::Field<T>& vp = placed.first_block.vp;
    add(physics::BoxMedium<Law, T>::of(static_cast<const Patch<T>*>(vp.data), vp.lattice, placed.earth.size,
                                       placed.earth.slack, longest_step));
  }
  add(physics::LayeredMedium<Law, T>{placed.earth, longest_step, placed.has_grids, placed.has_wedges});
  if constexpr (std::is_same_v<T, double>) {
    earth_ = placed.earth;
    if (placed.attenuates) attenuating_blocks_ = placed.earth.blocks;
  }
  log.debug("float{} medium: {}, {} blocks, {} grid cells as patches", 8 * sizeof(T), box ? "box" : "layered",
            placed.block_count, placed.patch_count);
}

}  // namespace raytrace::run
