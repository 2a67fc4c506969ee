#include "model/formations.hpp"

#include "model/region3d.hpp"

namespace raytrace::model {

Vec<Range, 3> bounding_box(const Model& model, int formation) {
  if (model.is_3d()) {
    const Region3d region(model, formation);
    if (!region.empty()) return {region.x(), region.y(), region.z()};
    return {Range{}, Range{}, Range{}};
  }
  Vec<Range, 3> box = {Range{}, Range{0, 0}, Range{}};
  for (int layer = first_layer_of(model, formation); layer < first_layer_of(model, formation + 1); ++layer) {
    const Region region(model, layer);
    box.x.take(region.x());
    box.z.take(region.z());
  }
  return box;
}

}  // namespace raytrace::model
