#include "model/model.hpp"

#include <algorithm>

#include "model/fields.hpp"
#include "model/top.hpp"

namespace raytrace::model {

// physics::sample is always inlined, as some 10 kB for a volume, so the host's code shares these copies of
// it.
Sample<double, 3> Volume::sample(const Vec<double, 3>& point) const { return physics::sample(view, point); }
double Volume::at(const Vec<double, 3>& point) const { return physics::sample(view, point).value; }
Sample<double, 2> Surface::sample(double x, double y) const { return model::sample(depth, x, y); }
double Surface::at(double x, double y) const { return value_at(depth, x, y); }

int Model::layer_at(const Vec<double, 2>& point) const {
  // A top on the bottom edge has nothing below it.
  const double deepest = std::min(point.z + rounding(), height - rounding());
  const auto below = std::partition_point(layers.begin() + 1, layers.end(), [&](const Layer& layer) {
    return depth_at(layer.top, point.x) <= deepest;
  });
  return static_cast<int>(below - layers.begin()) - 1;
}

const Block& Model::block_at(int layer, double x) const {
  const std::vector<Block>& blocks = layers[layer].blocks;
  return blocks[physics::strip_at(blocks.data(), static_cast<int>(blocks.size()), x)];
}

double Model::velocity(physics::Wave wave, int layer, const Vec<double, 2>& point) const {
  return value_at(block_at(layer, point.x).velocity(wave), point.x, point.z);
}

int Model::layer_at(const Vec<double, 3>& point) const {
  const double deepest = std::min(point.z + rounding(), height - rounding());
  int layer = 0;
  while (layer + 1 < layer_count() && layers3d[layer + 1].top.at(point.x, point.y) <= deepest) ++layer;
  return layer;
}

double Model::velocity(physics::Wave wave, int layer, const Vec<double, 3>& point) const {
  return layers3d[layer].velocity(wave).at(point);
}

double Model::top_at(int layer, double x, double y) const {
  double depth = 0;
  for (int other = layers3d[layer].first_bounding_top; other <= layer; ++other)
    depth = std::max(depth, layers3d[other].top.at(x, y));
  return depth;
}

bool Model::is_anisotropic() const {
  return std::ranges::any_of(layers3d, [](const Layer3d& layer) { return layer.anisotropy != nullptr; }) ||
         std::ranges::any_of(layers,
                             [](const Layer& layer) { return layer.blocks.front().anisotropy != nullptr; });
}

bool Model::attenuates() const {
  if (is_3d())
    return std::ranges::any_of(layers3d, [](const Layer3d& layer) { return layer.quality.grid != nullptr; });
  return std::any_of(layers.begin(), layers.end(),
                     [](const Layer& layer) { return layer.blocks.front().quality.view.data != nullptr; });
}

}  // namespace raytrace::model
