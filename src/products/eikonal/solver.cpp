#include "products/eikonal/solver.hpp"

#include <algorithm>

#include "model/interfaces.hpp"
#include "products/mesh.hpp"
#include "survey/lattice.hpp"

namespace raytrace::products {
namespace {

/// A packet takes as long as this many sources one at a time.
constexpr int packet_cost = 3;

std::int64_t parts_of(std::int64_t count, std::int64_t size) { return (count + size - 1) / size; }

}  // namespace

int sources_a_sweep(const survey::Survey& survey, const kernels::Capacity& capacity) {
  const bool fills_lanes_alone =
      capacity.device_bytes == 0 && survey.model.is_3d() && !model::has_interfaces(survey.model);
  return fills_lanes_alone ? 1 : capacity.sources_a_sweep;
}

Solver::Solver(const run::Run& run, kernels::Backend& backend)
    : run_(run), backend_(backend), waves_(survey::solved_waves(run.survey)) {
  if (waves_.empty()) return;
  run.survey.model.is_3d() ? prepare<3>() : prepare<2>();
  const double memory = run.on_host()
                            ? survey::memory_for_solver(run.survey, run.memory.bytes, run.memory.is_default)
                            : run.kernel_bytes() * run.capacity.workers;
  const double bytes = survey::solver_share * memory - lattice_bytes_;
  room_ = std::max<std::int64_t>(1, static_cast<std::int64_t>(bytes / bytes_a_source_));
}

template <int D>
void Solver::prepare() {
  const survey::Survey& survey = run_.survey;
  auto& [lattices, table_sites] = std::get<Lattices<D>>(lattices_);
  const survey::LatticeSize size = survey::lattice_size(survey.model, survey.trace.spacing.length);
  for (const physics::Wave wave : waves_) {
    lattices.make(wave, run_.context, survey.model, wave, survey.trace.spacing.length, backend_);
    lattice_bytes_ += size.bytes();
    bytes_a_source_ += static_cast<double>(sizeof(float)) * lattices[wave].view().node_count;
    if (const auto& tables = survey.output.tables;
        tables && (tables->fill || tables->method == survey::Method::eikonal)) {
      const ModelMesh mesh(survey.model, tables->nodes);
      table_sites.make(wave, run_.context, lattices[wave], mesh.lines<D>(), backend_);
    }
  }
}

Groups Solver::share_out(std::int64_t sources) const {
  const std::int64_t lanes = sources_a_sweep(run_.survey, run_.capacity);
  const auto grouped = [&](std::int64_t width, bool in_packets) {
    const auto workers = std::clamp<std::int64_t>(room_ / width, 1, run_.capacity.workers);
    const auto size = std::clamp<std::int64_t>(parts_of(sources, workers), 1, width);
    return Groups{static_cast<int>(size), static_cast<int>(workers), in_packets};
  };
  if (!run_.on_host())
    return grouped(std::clamp<std::int64_t>(room_ / run_.capacity.workers, 1, lanes), false);

  const Groups singly = grouped(1, false), packed = grouped(lanes, true);
  const auto rounds = [&](const Groups& groups) {
    return parts_of(parts_of(sources, groups.size), groups.workers);
  };
  return room_ >= lanes && packet_cost * rounds(packed) <= rounds(singly) ? packed : singly;
}

double Solver::memory_for(std::int64_t sources) const {
  return (lattice_bytes_ + bytes_a_source_ * static_cast<double>(sources)) / survey::solver_share;
}

double Solver::bytes_beside(std::int64_t sources) const {
  return survey::solver_share * std::max(static_cast<double>(run_.memory.bytes) - memory_for(sources), 0.0);
}

double Solver::scratch_bytes(int workers) const {
  const auto bytes = static_cast<double>(run_.memory.bytes);
  if (run_.on_host()) return (1 - survey::solver_share) / 2 * bytes / workers;
  // A GPU holds the times itself, and needs thousands of paths to follow at once. So by default each of its
  // streams has what a CPU's whole run has, as in a search.
  const bool follows_paths = run_.survey.output.arrivals && run_.survey.output.follows_arrivals();
  return bytes / 2 / (run_.memory.is_default && follows_paths ? 1 : workers);
}

template <int D>
void Solver::solve(std::span<const survey::Station> sources, const Groups& groups,
                   Solutions<D>& solutions) const {
  const int count = static_cast<int>(sources.size());
  const int width = groups.in_packets && count >= packet_cost ? run_.capacity.sources_a_sweep : count;
  for (const physics::Wave wave : waves_) {
    std::vector<search::Site<D>> sites;
    for (const survey::Station& source : sources) sites.push_back(lattice<D>(wave).site_of(source));
    solutions.make(wave, lattice<D>(wave), std::move(sites), width, backend_, run_.context.stop);
    run_.context.log.debug("{} sources settled in {} sweeps", count, solutions[wave].sweeps());
  }
}

template void Solver::solve(std::span<const survey::Station>, const Groups&, Solutions<2>&) const;
template void Solver::solve(std::span<const survey::Station>, const Groups&, Solutions<3>&) const;

}  // namespace raytrace::products
