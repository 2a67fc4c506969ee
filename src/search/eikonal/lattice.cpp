#include "search/eikonal/lattice.hpp"

#include <algorithm>

#include "search/eikonal/cutting.hpp"
#include "search/eikonal/visit_order.hpp"
#include "survey/lattice.hpp"

namespace raytrace::search {
namespace {

/// An interface can hold a wave up by any amount. So can the air or a fluid, but that matters only behind a
/// gap near the source, and in a gradient the pace is the smoother factor by far.
template <int D>
float held_up_pace(const Strata<D>& strata, const LatticeArrays<D>& arrays) {
  constexpr float behind_a_gap = 2;
  if (strata.formations() > 1) return 0;
  std::int64_t nodes = 1;
  for (int axis = 0; axis < D; ++axis) nodes *= strata.cells()[axis] + 1;
  const bool has_gaps = std::ranges::count_if(arrays.slowness, kernels::is_passable) < nodes;
  return has_gaps ? behind_a_gap : huge<float>;
}

}  // namespace

template <int D>
Lattice<D>::Lattice(const Context& context, const model::Model& model, physics::Wave wave, double spacing,
                    kernels::Backend& backend)
    : speed_(model, wave),
      strata_(model, vec_cast<int>(from_space<D>(survey::lattice_size(model, spacing).cells)), context.stop),
      length_(std::max({strata_.cell_size().x, in_space(strata_.cell_size()).y, strata_.cell_size().z})),
      placed_(backend, context.stop) {
  const auto shape =
      kernels::LatticeShape<D>::of(strata_.cells(), vec_cast<float>(strata_.cell_size() / length_));
  arrays_ = cut_lattice(context, shape, strata_, speed_);
  order_visits(arrays_, context.stop);

  view_ = {.shape = shape,
           .node_count = arrays_.node_count,
           .slowness = placed_.share(arrays_.slowness),
           .held_up_pace = held_up_pace(strata_, arrays_),
           .first_piece = placed_.share(arrays_.first_piece),
           .pieces = placed_.share(arrays_.pieces),
           .faces = placed_.share(arrays_.faces),
           .vertices = placed_.share(arrays_.vertices),
           .first_link = placed_.share(arrays_.first_link),
           .links = placed_.share(arrays_.links),
           .tile_visits = placed_.share(arrays_.tile_visits),
           .visits = placed_.share(arrays_.visits),
           .visit_count = arrays_.visit_count,
           .node_sheets = placed_.share(arrays_.node_sheets),
           .vertex_sheets = placed_.share(arrays_.vertex_sheets)};
  context.log.debug("lattice: {} nodes, and {} pieces of cut cells",
                    survey::LatticeSize{in_space(vec_cast<double>(strata_.cells()))}.text(),
                    arrays_.pieces.size());
}

template <int D>
Site<D> Lattice<D>::site_of(const survey::Station& station) const {
  const std::optional<int> formation = speed_.formation_at(station.layer, station.at<D>());
  if (!formation) return {};
  return {from_cells(strata_.into(*formation, strata_.to_cells(station.at<D>()))), *formation};
}

template class Lattice<2>;
template class Lattice<3>;

}  // namespace raytrace::search
