#include "model/model.hpp"

#include <algorithm>

#include "model/fields.hpp"
#include "model/top.hpp"

namespace raytrace::model {

int Model::layer_at(double x, double z) const {
  // A top on the bottom edge has nothing below it.
  const double deepest = std::min(z + rounding(), height - rounding());
  const auto below = std::partition_point(layers.begin() + 1, layers.end(), [&](const Layer& layer) {
    return depth_at(layer.top, x) <= deepest;
  });
  return static_cast<int>(below - layers.begin()) - 1;
}

const Block& Model::block_at(int layer, double x) const {
  const std::vector<Block>& blocks = layers[layer].blocks;
  return blocks[physics::strip_at(blocks.data(), static_cast<int>(blocks.size()), x)];
}

double Model::velocity(physics::Wave wave, int layer, double x, double z) const {
  return sample(block_at(layer, x).velocity(wave), x, z).value;
}

}  // namespace raytrace::model
