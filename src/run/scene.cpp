#include "run/scene.hpp"

#include <algorithm>

#include "model/interfaces.hpp"
#include "run/error_control.hpp"
#include "run/placed_layers.hpp"
#include "run/placed_volumes.hpp"
#include "survey/scales.hpp"

namespace raytrace::run {
namespace {

/// Whether all that the survey asks of its model is direct P waves, and nothing but its edges stops them.
bool is_direct_p_in_a_box(const survey::Survey& survey) {
  return !model::has_interfaces(survey.model) && survey.is_all_direct_p();
}

template <class Field>
bool is_plain_patches(const Field& field) {
  return field.storage == physics::Storage::patches && field.scale == 1;
}

/// What BoxMedium::keeps_cells asks. RK4's two middle stages differ by a quarter of the step squared times
/// the ray's acceleration, which is at most v abs(grad v).
template <class T, int D>
bool has_short_steps(const survey::Survey& survey, double step, const physics::Lattice<T, D>& cells) {
  const model::Scales scales = survey::scales_of(survey);
  const double apart = square(step) / 4 * scales.fastest * scales.steepest;
  return on_all_axes(per_axis([&](T spacing) { return apart < spacing / 2; }, cells.spacing));
}

template <class T>
T longest_step_of(const survey::Survey& survey) {
  constexpr double overshoot = 1.25;  // of a spline between the nodes at which its speed was measured
  return static_cast<T>(overshoot * survey::scales_of(survey).fastest * survey.trace.step);
}

}  // namespace

Scene::Scene(const Context& context, const survey::Survey& survey, kernels::Backend& backend, Use use)
    : data_(backend, context.stop), step_(fixed_step_of_search(survey)) {
  if (!survey.traces_rays()) return;
  error_control_ = error_control_of_rays(context, survey, data_);
  if (use == Use::run_with_double || (error_control_ && survey.output.is_by(survey::Method::rays)))
    search_control_ = error_control_of_search(context, survey, data_);
  if (search_control_)
    context.log.debug("the search chooses its steps, for a tolerance of {:.3g}", search_control_->tolerance);
  const bool expands = use != Use::few_rays;
  const bool in_single = survey.trace.in_single() && expands, in_double = !in_single || use != Use::run;
  if (survey.model.is_3d()) {
    if (in_single) add_engines_in_space<float>(context.log, survey, expands);
    if (in_double) add_engines_in_space<double>(context.log, survey, expands);
  } else {
    if (in_single) add_engines<float>(context.log, survey, expands);
    if (in_double) add_engines<double>(context.log, survey, expands);
  }
  data_.queue().finish();
}

template <class Medium>
void Scene::add(const Medium& medium) {
  using Tracer = physics::Tracer<Medium, physics::Rk4<typename Medium::Real>>;
  if (!error_control_) engines_.emplace_back(Tracer{medium, typename Tracer::Stepper(step_)});
  search_engines_.emplace_back(Tracer{medium, typename Tracer::Stepper(step_)});
}

/// Only a general medium in double has error-controlled steps.
template <class Medium>
void Scene::add_general(Medium medium) {
  add(medium);
  if constexpr (std::is_same_v<typename Medium::Real, double>) {
    const auto tracer = [&](const physics::DormandPrince& stepper) {
      medium.longest_step = std::max(medium.longest_step, stepper.strides.longest);
      return physics::Tracer<Medium, physics::DormandPrince>{medium, stepper};
    };
    if (error_control_) engines_.emplace_back(tracer(*error_control_));
    if (search_control_) search_engines_.emplace(search_engines_.begin(), tracer(*search_control_));
  }
}

template <class T>
void Scene::add_engines(const Log& log, const survey::Survey& survey, bool expands) {
  using Law = physics::Isotropic<2>;
  const T longest_step = longest_step_of<T>(survey);
  const bool isotropic = !survey.model.is_anisotropic();
  if constexpr (std::is_same_v<T, float>) {
    if (!isotropic) return add(place_vertical_axis(survey, data_, longest_step));
  }
  const PlacedLayers<T> placed = place_layers<T>(survey, data_, expands);
  const physics::Field<T>& vp = placed.first_block.vp;
  const bool box = isotropic && placed.block_count == 1 && !placed.has_wedges && is_plain_patches(vp) &&
                   is_direct_p_in_a_box(survey) && has_short_steps(survey, step_, vp.lattice);
  if (box) {
    add(physics::BoxMedium<Law, T>::of(static_cast<const Patch<T>*>(vp.data), vp.lattice, placed.earth.size,
                                       placed.earth.slack, longest_step));
  }
  const auto add_under = [&]<class L>(L /*law*/) {
    add_general(physics::LayeredMedium<L, T>{placed.earth, longest_step, placed.grids, placed.constants,
                                             placed.has_wedges});
  };
  if (isotropic) add_under(Law());
  if constexpr (std::is_same_v<T, double>) {
    if (!isotropic) add_under(physics::TransverselyIsotropic<2>());
    earth_ = placed.earth;
    if (placed.attenuates) attenuating_blocks_ = placed.earth.blocks;
  }
  log.debug("float{} medium: {}, {} blocks, {} grid cells as patches", 8 * sizeof(T), box ? "box" : "layered",
            placed.block_count, placed.patch_count);
}

/// A linear velocity is quicker in the general medium, which does not take it for a tricubic.
template <class T>
void Scene::add_engines_in_space(const Log& log, const survey::Survey& survey, bool expands) {
  using Law = physics::Isotropic<3>;
  const T longest_step = longest_step_of<T>(survey);
  const PlacedVolumes<T> placed = place_volumes<T>(survey, data_, expands);
  const physics::Volume<T>& vp = placed.first_vp;
  const bool box = std::is_same_v<T, float> && placed.grids.has(0) && is_plain_patches(vp) &&
                   is_direct_p_in_a_box(survey) && has_short_steps(survey, step_, vp.lattice);
  if constexpr (std::is_same_v<T, double>) {
    earth3d_ = placed.earth;
    if (survey.model.is_anisotropic())
      return add_general(physics::LayeredMedium3d<physics::TransverselyIsotropic<3>, T>{
          placed.earth, longest_step, placed.grids});
  } else if (box) {
    add(physics::BoxMedium<Law, T>::of(static_cast<const Patch<T>*>(vp.data), vp.lattice, placed.earth.size,
                                       placed.earth.slack, longest_step));
  }
  add_general(physics::LayeredMedium3d<Law, T>{placed.earth, longest_step, placed.grids});
  log.debug("float{} medium: {} in space, {} layers", 8 * sizeof(T), box ? "box" : "layered",
            placed.earth.count);
}

}  // namespace raytrace::run
