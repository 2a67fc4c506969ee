#include "input/cusps.hpp"

#include "input/extent.hpp"
#include "model/directionality.hpp"

namespace raytrace::input {

void refuse_cusps(const Value& key, const model::Model& model, physics::Wave wave, std::string_view remedy) {
  const std::optional<Vec<double, 3>>& at = model.scales(wave).cusp_at;
  if (!at) return;
  key.fail(fmt::format("the rock at {} folds the wavefront of {} into cusps, which only rays can follow; {}",
                       position_of(model, {at->x, at->z, 0, at->y}),
                       physics::wave_names[static_cast<int>(wave)], remedy));
}

void warn_of_split_waves(const Value& phases, const survey::Survey& survey) {
  const model::Model& model = survey.model;
  const bool has_boundary = model.layer_count() > 1 || survey.has_events();
  if (!has_boundary || !model::may_split_sv(model)) return;
  phases.warn(
      "an interface here may send two SV waves the same way, as it runs along rays of a cusp. Only one is "
      "followed, so later arrivals may be missing");
}

}  // namespace raytrace::input
