#include "products/peak_memory.hpp"

#include <algorithm>

#include "base/memory.hpp"
#include "products/coverage.hpp"
#include "products/eikonal/solver.hpp"
#include "products/search_budget.hpp"
#include "run/placed_layers.hpp"
#include "run/placed_volumes.hpp"
#include "survey/lattice.hpp"
#include "survey/residuals.hpp"

namespace raytrace::products {
namespace {

/// Picks and their pairs are held throughout. Matching them takes more, once the stages' `work` is freed.
double bytes_of_picks(const survey::Survey& survey, double work) {
  if (!survey.picks) return 0;
  constexpr double held = sizeof(survey::Pick) + sizeof(std::pair<int, int>);
  constexpr double matching = sizeof(survey::Pick) + survey::Matcher::bytes_a_pick;
  const auto picks = static_cast<double>(survey.picks->rows.size());
  return held * picks + std::max(0.0, matching * picks - work);
}

}  // namespace

PeakMemory likely_peak(const survey::Survey& survey, const result::Layout& layout,
                       const kernels::Capacity& capacity, const run::Memory& memory) {
  constexpr double program_bytes = 30e6;  // measured: its code, its libraries and their caches
  const survey::Output& output = survey.output;
  const auto allowed = static_cast<double>(memory.bytes);
  const auto result = static_cast<double>(layout.likely_bytes());
  const double maps = bytes_of_maps(survey);

  // Values are held by their worker, and then on their way to the writer.
  double work = std::min(allowed, 2 * result);
  if (output.illumination) {
    const double ample = (capacity.workers + 1) * maps;
    work = std::max({work, 2 * maps, memory.is_default ? ample : std::min(ample, allowed)});
  }
  bool in_double = !survey.trace.in_single();
  if (output.is_by(survey::Method::rays)) {
    const search::FanSettings settings(survey);
    const SearchBudget budget(survey, settings, capacity_for_search(survey, capacity), memory,
                              survey.shots.size());
    work = std::max(work, budget.likely_bytes + std::min(budget.queued, result));
    in_double = in_double || settings.needs_double;
  }
  if (output.is_by(survey::Method::eikonal)) {
    const survey::LatticeSize size = survey::lattice_size(survey.model, survey.trace.spacing.length);
    const auto sources = static_cast<double>(std::min<std::int64_t>(
        survey.shots.size(), std::int64_t{capacity.workers} * sources_a_sweep(survey, capacity)));
    const double lattices = static_cast<double>(survey::solved_waves(survey).size()) *
                            (size.bytes() + sources * size.bytes_a_source());
    work = std::max(work, std::min(survey::memory_for_solver(survey, memory.bytes, memory.is_default),
                                   lattices + std::min(allowed, result)));
  }
  const double model =
      survey.model.is_3d() ? run::bytes_of_volumes(survey) : run::bytes_of_layers(survey, in_double);
  return {program_bytes + model + bytes_of_picks(survey, work), work};
}

void require_room_for_volumes(const survey::Survey& survey, const kernels::Capacity& capacity) {
  if (!survey.model.is_3d() || !survey.traces_rays()) return;
  const auto refuse = [](const char* what, double needed, double offered, const char* remedy) {
    if (needed <= offered) return;
    throw InputError(fmt::format("{} need {} on the GPU, where {} is free for them; {}, or run with ", what,
                                 size_text(static_cast<std::int64_t>(needed)),
                                 size_text(static_cast<std::int64_t>(offered)), remedy) +
                     Setting{Option::backend, "cpu"});
  };
  // The workers share half of what is free, and the model has the other half.
  const auto a_worker = static_cast<double>(capacity.device_bytes);
  refuse("the model's volumes", run::bytes_of_volumes(survey), a_worker * capacity.workers,
         "use coarser or smaller grids");
  if (survey.output.illumination) {
    constexpr double maps = 2;  // of hits and of lengths
    refuse("the cells of output.illumination",
           maps * sizeof(kernels::Word) * static_cast<double>(survey.output.illumination->edges.cells()),
           a_worker, "make them fewer");
  }
}

void warn_if_memory_is_short(const run::Run& run) {
  constexpr double unremarkable =
      48e6;  // past what was asked for: the least parts of a search, which the manual gives
  const double work = likely_peak(run.survey, run.layout, run.capacity, run.memory).work;
  if (run.memory.is_default || work <= static_cast<double>(run.memory.bytes) + unremarkable) return;
  run.context.log.advise(fmt::format("this survey needs about {} besides its model, which is more than ",
                                     size_text(static_cast<std::int64_t>(work))) +
                         Setting{Option::memory} +
                         " allows; use fewer cells of illumination or a coarser lattice, or allow " +
                         memory_setting(work));
}

}  // namespace raytrace::products
