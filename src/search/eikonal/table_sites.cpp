#include "search/eikonal/table_sites.hpp"

#include <cmath>

#include "model/interfaces.hpp"
#include "model/top.hpp"

namespace raytrace::search {

TableSites::TableSites(const Context& context, const Lattice& lattice, const std::vector<double>& x,
                       const std::vector<double>& z, kernels::Backend& backend)
    : placed_(backend, context.stop) {
  const model::Model& model = lattice.speed().model();
  const Vec<double, 2> scale = lattice.from_cells(lattice.strata().to_cells({1, 1}));
  for (const double at : x) x_.push_back(at < 0 || at > model.width ? not_a_number<double> : scale.x * at);
  for (const double at : z) z_.push_back(at < 0 || at > model.height ? not_a_number<double> : scale.z * at);
  if (model::has_interfaces(model) || lattice.speed().may_meet_fluid()) find_shifts(context, lattice, x, z);

  const Vec<int, 2> counts = {static_cast<int>(x.size()), static_cast<int>(z.size())};
  on_host_ = {{x_.data(), z_.data()}, counts, shifts_.empty() ? nullptr : shifts_.data()};
  in_kernels_ = {{placed_.share(x_), placed_.share(z_)}, counts, placed_.share(shifts_)};
}

void TableSites::find_shifts(const Context& context, const Lattice& lattice, const std::vector<double>& x,
                             const std::vector<double>& z) {
  const model::Model& model = lattice.speed().model();
  shifts_.assign(x.size() * z.size(), not_a_number<float>);
  for (std::size_t ix = 0; ix < x.size(); ++ix) {
    context.stop.throw_if_made();
    if (std::isnan(x_[ix])) continue;
    const double surface = model::depth_at(model.layers.front().top, x[ix]);
    for (std::size_t iz = 0; iz < z.size(); ++iz) {
      if (std::isnan(z_[iz]) || z[iz] < surface - model.rounding()) continue;
      const Vec<double, 2> node = {x[ix], z[iz]};
      const Site site = lattice.site_of({node, model.layer_at(node)});
      shifts_[ix * z.size() + iz] = static_cast<float>(site.position.z - z_[iz]);
    }
  }
}

}  // namespace raytrace::search
