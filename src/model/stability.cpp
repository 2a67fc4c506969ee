#include "model/stability.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace raytrace::model {

std::optional<Instability> instability_of(const RockShape& shape) {
  const double c11 = shape.c11(), c66 = shape.c66();
  if (!(c11 > 0)) return Instability::epsilon;
  if (!(shape.of(physics::Wave::p).coupling() > 0)) return Instability::low_delta;
  if (shape.shear < acoustic_shear) return std::nullopt;
  if (!(c66 > 0)) return Instability::gamma;
  if (!(c66 < c11)) return Instability::high_gamma;
  if (!(square(shape.c13()) < c11 - c66)) return Instability::high_delta;
  return std::nullopt;
}

std::optional<ShapeAt> find_unstable_rock(const Model& model, int layer, const Context& context) {
  const bool is_3d = model.is_3d();
  if (is_3d ? !model.layers3d[layer].anisotropy : !model.layers[layer].blocks.front().anisotropy)
    return std::nullopt;
  const std::int64_t slabs = is_3d ? context.threads : 1;
  std::vector<std::optional<ShapeAt>> found(slabs);
  parallel_for(context.threads, slabs, 1, [&](std::int64_t slab, std::int64_t /*end*/) {
    const auto look_at = [&](const ShapeAt& here) {
      if (!found[slab] && instability_of(here.shape)) found[slab] = here;
    };
    for_each_shape(model, layer, context.stop, look_at, {huge<double>, slab, slabs});
  });
  const auto first = std::ranges::find_if(found, [](const auto& one) { return one.has_value(); });
  return first == found.end() ? std::nullopt : *first;
}

}  // namespace raytrace::model
