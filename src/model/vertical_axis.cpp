#include "model/vertical_axis.hpp"

#include "model/fields.hpp"
#include "model/interfaces.hpp"
#include "model/rock.hpp"

namespace raytrace::model {

std::optional<double> shear_about_vertical_axis(const Model& model) {
  constexpr std::int64_t most_nodes = 1 << 20;  // 200 MB of patches
  if (model.is_3d() || has_interfaces(model) || model.layers.front().blocks.size() > 1) return std::nullopt;
  const Block& block = model.layers.front().blocks.front();
  if (block.anisotropy == nullptr) return std::nullopt;
  const auto is_zero = [](const Field& field) { return has_degree(field, -1); };
  const bool is_fixed = block.vs.owner == block.vp.owner || is_zero(block.vs) ||
                        (has_degree(block.vp, 0) && has_degree(block.vs, 0));
  if (!is_fixed || !is_zero(block.anisotropy->tilt)) return std::nullopt;
  const Grid* lattice = nullptr;
  for (const Field* field : {&block.vp, &block.anisotropy->epsilon, &block.anisotropy->delta}) {
    if (has_degree(*field, 1)) continue;
    if (field->grid == nullptr || field->grid->nodes() > most_nodes) return std::nullopt;
    if (lattice != nullptr && !field->grid->has_nodes_of(*lattice)) return std::nullopt;
    lattice = field->grid;
  }
  return shape_at(block, 0.5 * model.extent()).shear;
}

}  // namespace raytrace::model
