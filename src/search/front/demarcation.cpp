#include "search/front/demarcation.hpp"

#include <numeric>
#include <optional>

#include "kernels/passes.hpp"

namespace raytrace::search {
namespace {

/// Each round leaves a quarter of the chord. Where one side leaves the model, the last 256th is far under a
/// ray spacing. Where rays graze a boundary, the gap between their ends is the root of what is left. Any
/// other gap may go on opening, as past a critical angle, and is closed to float32's last digit.
constexpr int rounds_at_an_exit = 4;
constexpr int rounds_at_grazing = 6;
constexpr int most_rounds = 11;

/// The last probes on either side of a demarcation.
struct Sides {
  std::optional<kernels::Probe> like, unlike;

  /// A lesser jump comes to light once the edge has been split here.
  bool end_together(const kernels::FrontVerdict& verdict) const {
    return like && unlike && like->last_fate != kernels::fate_elsewhere &&
           unlike->last_fate != kernels::fate_elsewhere &&
           std::abs(like->end_time - unlike->end_time) < verdict.ends_apart / 2;
  }

  int rounds_for(const kernels::FrontVerdict& verdict) const {
    if ((like && like->is_critical) || (unlike && unlike->is_critical)) return most_rounds;
    if (!verdict.by_legs()) return rounds_at_grazing;
    const bool one_leaves =
        like && unlike && (like->fate == kernels::fate_ends || unlike->fate == kernels::fate_ends);
    return one_leaves ? rounds_at_an_exit : most_rounds;
  }
};

double share_of_probe(const Cut& cut, int probe) {
  return std::lerp(cut.last_like, cut.first_unlike, (probe + 1.0) / (Cut::probes_a_round + 1));
}

void narrow(const kernels::Probe* probes, Cut& cut, Sides& sides) {
  const Cut before = cut;
  for (int i = 0; i < Cut::probes_a_round; ++i) {
    const bool is_like = probes[i].fate == cut.verdict.fate;
    (is_like ? cut.last_like : cut.first_unlike) = share_of_probe(before, i);
    (is_like ? sides.like : sides.unlike) = probes[i];
    if (!is_like) return;
  }
}

kernels::Probe probe_at(RayPool& pool, const Cut& cut, double share, double stop_time) {
  return {pool.between(cut.fan, cut.first_point, cut.second_point, share, stop_time), cut.verdict.history,
          cut.verdict.horizon};
}

void trace_and_read(kernels::Queue& queue, RayPool& pool, std::vector<kernels::Probe>& probes) {
  if (probes.empty()) return;
  pool.trace();
  const run::Buffer placed(queue, probes);
  queue.run({kernels::ReadProbes{pool.view(), placed.data()}}, static_cast<int>(probes.size()));
  placed.read(0, probes);
  for (const kernels::Probe& probe : probes) pool.release(probe.slot);
}

/// Most rays that end apart only meet a boundary at a slant, and the ray midway ends well between them. It is
/// traced whole, so that the pool has it for the halving.
void rule_out_slants(const run::Batch& batch, const FanSettings& settings, RayPool& pool,
                     std::vector<Cut>& cuts) {
  constexpr float well_between = 0.4F;  // of the time between their ends, from its middle
  std::vector<kernels::Probe> probes;
  for (const Cut& cut : cuts) {
    if (!cut.verdict.by_legs()) probes.push_back(probe_at(pool, cut, 0.5, settings.stop_time));
  }
  trace_and_read(batch.queue, pool, probes);
  auto probe = probes.begin();
  for (Cut& cut : cuts) {
    if (cut.verdict.by_legs()) continue;
    cut.is_jump = probe->last_fate == kernels::fate_elsewhere ||
                  std::abs(probe->end_time - cut.verdict.horizon) > well_between * cut.verdict.ends_apart;
    ++probe;
  }
}

}  // namespace

void find_demarcations(const run::Batch& batch, const FanSettings& settings, RayPool& pool,
                       std::vector<Cut>& cuts) {
  rule_out_slants(batch, settings, pool, cuts);
  std::vector<Sides> sides(cuts.size());
  std::vector<int> open(cuts.size());
  std::iota(open.begin(), open.end(), 0);
  for (int round = 0;; ++round) {
    std::erase_if(open, [&](int index) {
      return !cuts[index].is_jump || round >= sides[index].rounds_for(cuts[index].verdict);
    });
    if (open.empty()) return;
    std::vector<kernels::Probe> probes;
    for (const int index : open) {
      const Cut& cut = cuts[index];
      // Probes run on past the horizon, to show whether they end together after all.
      const double stop_time = std::min(
          cut.verdict.horizon + cut.verdict.ends_apart / 2 + settings.point_interval, settings.stop_time);
      for (int i = 0; i < Cut::probes_a_round; ++i)
        probes.push_back(probe_at(pool, cut, share_of_probe(cut, i), stop_time));
    }
    trace_and_read(batch.queue, pool, probes);
    for (std::size_t i = 0; i < open.size(); ++i) {
      Cut& cut = cuts[open[i]];
      narrow(&probes[i * Cut::probes_a_round], cut, sides[open[i]]);
      cut.is_jump = !sides[open[i]].end_together(cut.verdict);
    }
  }
}

}  // namespace raytrace::search
