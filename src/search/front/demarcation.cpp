#include "search/front/demarcation.hpp"

#include <numeric>
#include <optional>

#include "kernels/passes.hpp"

namespace raytrace::search {
namespace {

/// Each round leaves a quarter of the chord. At a corner the last 256th is far under a ray spacing. Where
/// rays graze a boundary, the gap between their ends is the root of what is left. So is the gap between their
/// directions past a critical angle, which goes on opening, and is closed to float32's last digit.
constexpr int rounds_at_a_corner = 4;
constexpr int rounds_at_grazing = 6;
constexpr int rounds_at_critical = 11;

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
    if (!like || !unlike) return verdict.by_legs() ? rounds_at_critical : rounds_at_grazing;
    if (like->is_critical || unlike->is_critical) return rounds_at_critical;
    return verdict.by_legs() ? rounds_at_a_corner : rounds_at_grazing;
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

}  // namespace

void find_demarcations(const run::Batch& batch, const FanSettings& settings, RayPool& pool,
                       std::vector<Cut>& cuts) {
  std::vector<Sides> sides(cuts.size());
  std::vector<int> open(cuts.size());
  std::iota(open.begin(), open.end(), 0);
  for (int round = 1; !open.empty(); ++round) {
    std::vector<kernels::Probe> probes;
    for (const int index : open) {
      const Cut& cut = cuts[index];
      // Probes run on past the horizon, to show whether they end together after all.
      const double run_on = cut.verdict.ends_apart / 2 + settings.point_interval;
      for (int i = 0; i < Cut::probes_a_round; ++i) {
        const int slot = pool.between(cut.fan, cut.first_point, cut.second_point, share_of_probe(cut, i),
                                      std::min(cut.verdict.horizon + run_on, settings.stop_time));
        probes.push_back({slot, cut.verdict.history, cut.verdict.horizon});
      }
    }
    pool.trace();
    const run::Buffer placed(batch.queue, probes);
    batch.queue.run({kernels::ReadProbes{pool.view(), placed.data()}}, static_cast<int>(probes.size()));
    placed.read(0, probes);
    for (const kernels::Probe& probe : probes) pool.release(probe.slot);

    for (std::size_t i = 0; i < open.size(); ++i) {
      narrow(&probes[i * Cut::probes_a_round], cuts[open[i]], sides[open[i]]);
      cuts[open[i]].is_jump = !sides[open[i]].end_together(cuts[open[i]].verdict);
    }
    std::erase_if(open, [&](int index) {
      return !cuts[index].is_jump || round >= sides[index].rounds_for(cuts[index].verdict);
    });
  }
}

}  // namespace raytrace::search
