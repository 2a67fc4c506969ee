#include "products/eikonal/least_times.hpp"

#include <algorithm>
#include <cmath>

#include "model/interfaces.hpp"
#include "search/eikonal/first_break.hpp"
#include "survey/lattice.hpp"

namespace raytrace::products {
namespace {

double spacing_of_check(const model::Model& model) {
  // Some tenths of a second a shot. An anisotropic node costs about twelve isotropic ones.
  const double most_work = model.is_anisotropic() ? 5e4 : 3e5;
  constexpr double growth = 1.03;  // a tenth of the nodes
  return survey::first_spacing(
      model, std::cbrt(model.width * model.breadth * model.height / most_work),
      [](double spacing) { return spacing * growth; },
      [&](double spacing) { return survey::lattice_size(model, spacing).work() <= most_work; });
}

}  // namespace

LeastTimes::LeastTimes(const run::Run& run, kernels::Backend& backend)
    : run_(run), backend_(backend), spacing_(spacing_of_check(run.survey.model)) {}

const search::Lattice<3>& LeastTimes::lattice(physics::Wave wave) const {
  std::call_once(made_[static_cast<int>(wave)],
                 [&] { lattices_.make(wave, run_.context, run_.survey.model, wave, spacing_, backend_); });
  return lattices_[wave];
}

std::vector<double> LeastTimes::between(physics::Wave wave, const survey::Station& shot,
                                        std::span<const survey::Station> receivers) const {
  constexpr std::size_t paths_at_once = 2048;  // some tens of megabytes
  std::vector<double> times;
  if (receivers.empty()) return times;
  const auto queue = backend_.open_queue(run_.context.stop);
  const search::Lattice<3>& coarse = lattice(wave);
  const search::Solution<3> solution(coarse, {coarse.site_of(shot)}, 1, backend_, run_.context.stop);
  while (times.size() < receivers.size()) {
    std::vector<search::Goal<3>> goals(std::min(paths_at_once, receivers.size() - times.size()));
    for (std::size_t i = 0; i < goals.size(); ++i)
      goals[i] = {coarse.site_of(receivers[times.size() + i]), 0};
    for (const search::FirstBreak<3>& found : first_breaks(*queue, solution, goals, true)) {
      const double along = found.exists() ? time_along(found.path, coarse.speed()) : found.time;
      times.push_back(found.is_lost ? std::max(along, found.time) : along);  // a lost path cuts corners
    }
  }
  return times;
}

double LeastTimes::tolerance(physics::Wave wave, double time) const {
  // The rock is sampled twice a cell along a path, which in a rough model is no exact integral.
  constexpr double share_of_time = 1e-3;
  // A path keeps to the lattice's facets, which stray from their tops by h^2 bend / 8 and are moved onto
  // rows.
  constexpr double least_stray = 0.05;
  const model::Model& model = run_.survey.model;
  if (!model::has_interfaces(model)) return share_of_time * time;
  double stray = least_stray;
  for (const model::Layer3d& layer : model.layers3d) stray += std::min(spacing_ * layer.top.bend / 8, 1.0);
  return share_of_time * time + stray * spacing_ / model.scales(wave).slowest;
}

}  // namespace raytrace::products
