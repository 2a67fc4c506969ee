#include "search/front/demarcation.hpp"

#include <numeric>
#include <optional>

#include "kernels/passes.hpp"
#include "survey/scales.hpp"

namespace raytrace::search {
namespace {

/// Each round leaves a quarter. Rays that only end apart are left a 4000th of the chord apart, which is under
/// the resolution. Past a critical angle the gap opens as its root, so there it is closed to float32's last
/// digit.
constexpr int rounds_by_ends = 6;
constexpr int rounds_by_legs = 11;

/// The last probes on either side of a demarcation.
struct Sides {
  std::optional<kernels::Probe> like, unlike;

  bool end_together(float ray_spacing) const {
    return like && unlike && like->last_fate == unlike->last_fate &&
           like->last_fate != kernels::fate_goes_on && like->last_fate != kernels::fate_elsewhere &&
           norm(like->end - unlike->end) < ray_spacing;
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
  // Probes run on past the horizon, to show whether they end together after all.
  const double run_on = 2 * settings.lengths.ray_spacing / survey::scales_of(batch.run.survey).slowest;
  std::vector<Sides> sides(cuts.size());
  std::vector<int> open(cuts.size());
  std::iota(open.begin(), open.end(), 0);
  for (int round = 1; !open.empty(); ++round) {
    std::vector<kernels::Probe> probes;
    for (const int index : open) {
      const Cut& cut = cuts[index];
      for (int i = 0; i < Cut::probes_a_round; ++i) {
        const int slot = pool.between(cut.fan, cut.first_point, cut.second_point, share_of_probe(cut, i),
                                      std::min(cut.verdict.horizon + run_on, settings.stop_time));
        probes.push_back({slot, cut.verdict.history, cut.verdict.horizon, 0, 0, {}});
      }
    }
    pool.trace();
    const run::Buffer placed(batch.queue, probes);
    batch.queue.run({kernels::ReadProbes{pool.view(), placed.data()}}, static_cast<int>(probes.size()));
    placed.read(0, probes);
    for (const kernels::Probe& probe : probes) pool.release(probe.slot);

    for (std::size_t i = 0; i < open.size(); ++i) {
      narrow(&probes[i * Cut::probes_a_round], cuts[open[i]], sides[open[i]]);
      cuts[open[i]].is_jump = !sides[open[i]].end_together(settings.lengths.ray_spacing);
    }
    std::erase_if(open, [&](int index) {
      return !cuts[index].is_jump || round == (cuts[index].verdict.by_legs ? rounds_by_legs : rounds_by_ends);
    });
  }
}

}  // namespace raytrace::search
