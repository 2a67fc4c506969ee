#include "search/front/demarcation.hpp"

#include <numeric>
#include <optional>
#include <tuple>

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
    return like && unlike && like->last_fate == unlike->last_fate &&
           std::abs(like->end_time - unlike->end_time) < verdict.ends_apart / 2;
  }

  /// At an edge of the model one ray near it does for both sides, since neither goes on.
  bool leave_together(double interval) const {
    // Of the time between points. A ray that grazes a face and goes on ends later.
    constexpr double soon = 1.0 / 16;
    return like && unlike && kernels::leaves_model(like->last_fate) &&
           kernels::leaves_model(unlike->last_fate) && like->last_fate != unlike->last_fate &&
           std::abs(like->end_time - unlike->end_time) < soon * interval;
  }

  int rounds_for(const kernels::FrontVerdict& verdict) const {
    const auto is_critical = [](const std::optional<kernels::Probe>& probe) {
      return probe && probe->last_fate == kernels::ending(physics::Status::critical);
    };
    if (!verdict.by_legs()) return is_critical(like) || is_critical(unlike) ? most_rounds : rounds_at_grazing;
    const bool one_leaves =
        like && unlike && (kernels::leaves_model(like->fate) || kernels::leaves_model(unlike->fate));
    return one_leaves ? rounds_at_an_exit : most_rounds;
  }
};

double share_of_probe(const Cut& cut, int probe) {
  return std::lerp(cut.last_like, cut.first_unlike, (probe + 1.0) / (Cut::probes_a_round + 1));
}

/// Of several demarcations it follows the one nearest the chord's middle. One at an end may be that on which
/// the end was put, and to cut there again would gain nothing.
void narrow(const kernels::Probe* probes, Cut& cut, Sides& sides) {
  constexpr int parts = Cut::probes_a_round + 1;
  const auto fate = [&](int i) {
    if (i < 0) return sides.like ? sides.like->fate : cut.verdict.fates[0];
    if (i < Cut::probes_a_round) return probes[i].fate;
    return sides.unlike ? sides.unlike->fate : cut.verdict.fates[1];
  };
  const auto off_middle = [&](int part) {
    return std::abs(share_of_probe(cut, part - 1) + share_of_probe(cut, part) - 1);
  };
  int best = -1;
  for (int part = 0; part < parts; ++part) {
    if (fate(part - 1) != fate(part) && (best < 0 || off_middle(part) < off_middle(best))) best = part;
  }
  if (best < 0) best = parts / 2;
  std::tie(cut.last_like, cut.first_unlike) =
      std::pair(share_of_probe(cut, best - 1), share_of_probe(cut, best));
  if (best > 0) sides.like = probes[best - 1];
  if (best < Cut::probes_a_round) sides.unlike = probes[best];
}

kernels::Probe probe_at(RayPool& pool, const Cut& cut, double share, std::uint32_t last_leg) {
  return {pool.between(cut.fan, cut.first_point, cut.second_point, share, last_leg), cut.verdict.history,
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
void rule_out_slants(kernels::Queue& queue, RayPool& pool, std::vector<Cut>& cuts) {
  constexpr float well_between = 0.4F;  // of the time between their ends, from its middle
  std::vector<kernels::Probe> probes;
  for (const Cut& cut : cuts) {
    if (!cut.verdict.by_legs()) probes.push_back(probe_at(pool, cut, 0.5, kernels::fate_goes_on));
  }
  trace_and_read(queue, pool, probes);
  auto probe = probes.begin();
  for (Cut& cut : cuts) {
    if (cut.verdict.by_legs()) continue;
    cut.is_jump = probe->last_fate == kernels::fate_elsewhere ||
                  std::abs(probe->end_time - cut.verdict.horizon) > well_between * cut.verdict.ends_apart;
    ++probe;
  }
}

}  // namespace

void find_demarcations(kernels::Queue& queue, const FanSettings& settings, RayPool& pool,
                       std::vector<Cut>& cuts) {
  rule_out_slants(queue, pool, cuts);
  std::vector<Sides> sides(cuts.size());
  std::vector<int> open(cuts.size());
  std::iota(open.begin(), open.end(), 0);
  for (int round = 0;; ++round) {
    std::erase_if(open, [&](int index) {
      return !cuts[index].is_jump ||
             round >= (settings.watertight ? most_rounds : sides[index].rounds_for(cuts[index].verdict));
    });
    if (open.empty()) return;
    std::vector<kernels::Probe> probes;
    for (const int index : open) {
      const Cut& cut = cuts[index];
      for (int i = 0; i < Cut::probes_a_round; ++i)
        probes.push_back(probe_at(pool, cut, share_of_probe(cut, i), cut.verdict.history));
    }
    trace_and_read(queue, pool, probes);
    for (std::size_t i = 0; i < open.size(); ++i) {
      Cut& cut = cuts[open[i]];
      narrow(&probes[i * Cut::probes_a_round], cut, sides[open[i]]);
      cut.is_jump =
          !sides[open[i]].end_together(cut.verdict) &&
          !(sides[open[i]].leave_together(settings.point_interval) && round + 1 >= rounds_at_an_exit);
    }
  }
}

}  // namespace raytrace::search
