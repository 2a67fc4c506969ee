#include "products/eikonal/solver.hpp"

#include <algorithm>

#include "products/mesh.hpp"
#include "survey/lattice.hpp"

namespace raytrace::products {
namespace {

/// A packet takes as long as this many sources one at a time.
constexpr int packet_cost = 3;

std::int64_t parts_of(std::int64_t count, std::int64_t size) { return (count + size - 1) / size; }

}  // namespace

Solver::Solver(const run::Run& run, kernels::Backend& backend)
    : run_(run), backend_(backend), waves_(survey::solved_waves(run.survey)) {
  if (waves_.empty()) return;
  const survey::Survey& survey = run.survey;
  const survey::LatticeSize size = survey::lattice_size(survey.model, survey.trace.spacing.length);
  for (const physics::Wave wave : waves_) {
    lattices_.make(wave, run.context, survey.model, wave, survey.trace.spacing.length, backend);
    lattice_bytes_ += size.bytes();
    bytes_a_source_ += static_cast<double>(sizeof(float)) * lattices_[wave].view().node_count;
    if (const auto& tables = survey.output.tables;
        tables && (tables->fill || tables->method == survey::Method::eikonal)) {
      const ModelMesh mesh(survey.model, tables->nodes);
      table_sites_.make(wave, run.context, lattices_[wave], mesh.x, mesh.z, backend);
    }
  }
  const double bytes = run.on_host()
                           ? survey::solver_share * static_cast<double>(run.memory.bytes) - lattice_bytes_
                           : survey::solver_share * run.kernel_bytes() * run.capacity.workers;
  room_ = std::max<std::int64_t>(1, static_cast<std::int64_t>(bytes / bytes_a_source_));
}

Groups Solver::share_out(std::int64_t sources) const {
  const std::int64_t lanes = run_.capacity.sources_a_sweep;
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

double Solver::scratch_bytes(int workers) const {
  const auto bytes = static_cast<double>(run_.memory.bytes);
  if (run_.on_host()) return (1 - survey::solver_share) / 2 * bytes / workers;
  // A GPU holds the times itself, and needs thousands of paths to follow at once. So by default each of its
  // streams has what a CPU's whole run has, as in a search.
  const bool follows_paths = run_.survey.output.arrivals && run_.survey.output.follows_arrivals();
  return bytes / 2 / (run_.memory.is_default && follows_paths ? 1 : workers);
}

void Solver::solve(std::span<const survey::Station> sources, const Groups& groups,
                   Solutions& solutions) const {
  const int count = static_cast<int>(sources.size());
  const int width = groups.in_packets && count >= packet_cost ? run_.capacity.sources_a_sweep : count;
  for (const physics::Wave wave : waves_) {
    std::vector<search::Site> sites;
    for (const survey::Station& source : sources) sites.push_back(lattices_[wave].site_of(source));
    solutions.make(wave, lattices_[wave], std::move(sites), width, backend_, run_.context.stop);
    run_.context.log.debug("{} sources settled in {} sweeps", count, solutions[wave].sweeps());
  }
}

}  // namespace raytrace::products
