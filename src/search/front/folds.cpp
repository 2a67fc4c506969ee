#include "search/front/folds.hpp"

#include <algorithm>

namespace raytrace::search {
namespace {

/// The trial that measures a fold turns by at most so many radians, and moves by at most this share of a ray
/// spacing: far over the rounding of a tube's area, and well within where that is linear.
constexpr double trial_turn = 1e-4, trial_move = 1e-3;
/// A front shows both sheets of a fold that is wider, in radians of take-off, or deeper, in ray spacings.
constexpr double widest_fold = 0.1, deepest_fold = 0.5;

kernels::Target3d turned_by(const Vec<double, 3>& turn, const TwoPointRay3d& found) {
  return {.position = found.receiver.position,
          .take_off = normalised(found.ray.take_off + turn),
          .time = found.ray.time,
          .fan = found.fan,
          .history = found.history};
}

}  // namespace

Partners partners_across_folds(Aimer& aimer, std::span<const TwoPointRay3d> rays, double ray_spacing) {
  std::vector<kernels::Target3d> targets;
  std::vector<Vec<double, 3>> turns;
  for (const TwoPointRay3d& found : rays) {
    const double leverage = norm(found.ray.weakest);
    const double scale =
        leverage > 0 ? std::min(trial_turn, trial_move * ray_spacing / leverage) / leverage : 0;
    turns.push_back(scale * found.ray.weakest);
    targets.emplace_back(turned_by(turns.back(), found)).enough = huge<float>;
  }
  const std::vector<kernels::Aim3d> trials = aimer.aim(targets, false);

  Partners partners;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const kernels::TrialRay3d &ray = rays[i].ray, &trial = trials[i].best;
    if (!trials[i].reached || trial.tube_area == ray.tube_area) continue;
    const Vec<double, 3> to_caustic = ray.tube_area / (ray.tube_area - trial.tube_area) * turns[i];
    if (norm(to_caustic) > widest_fold || norm(to_caustic) * norm(ray.weakest) > deepest_fold * ray_spacing)
      continue;
    partners.targets.emplace_back(turned_by(2.0 * to_caustic, rays[i])).inward = rays[i].inward;
    partners.owners.push_back(i);
  }
  return partners;
}

}  // namespace raytrace::search
