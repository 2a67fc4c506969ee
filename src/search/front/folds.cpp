#include "search/front/folds.hpp"

#include <algorithm>

namespace raytrace::search {
namespace {

/// The trial that measures a fold turns by at most so many radians, and moves by at most this share of a ray
/// spacing: far over the rounding of a tube's area, and well within where that is linear.
constexpr double trial_turn = 1e-4, trial_move = 1e-3;
/// A front shows both sheets of a fold that is wider, in radians of take-off, or deeper, in ray spacings.
constexpr double widest_fold = 0.1, deepest_fold = 0.5;

/// A turn of a ray's take-off direction.
struct Turn {
  std::size_t ray;
  Vec<double, 3> by;
  double leverage;  ///< how far a radian of it moves the ray's end
};

/// Both axes of each ray's tube. A fold mostly lies along the one that moves the end least, but off a grazed
/// reflector the other may shrink from long to nothing within a degree.
std::vector<Turn> trial_turns(std::span<const TwoPointRay3d> rays, double ray_spacing) {
  std::vector<Turn> turns;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const kernels::TrialRay3d& ray = rays[i].ray;
    const double least = norm(ray.weakest);
    if (least == 0) continue;
    const auto add = [&](const Vec<double, 3>& axis, double leverage) {
      turns.push_back(
          {i, std::min(trial_turn, trial_move * ray_spacing / leverage) / least * axis, leverage});
    };
    add(ray.weakest, least);
    add(cross(ray.take_off, ray.weakest), std::abs(ray.tube_area) / least);
  }
  return turns;
}

kernels::Target3d turned_by(const Vec<double, 3>& turn, const TwoPointRay3d& found) {
  return {.position = found.receiver.position,
          .take_off = normalised(found.ray.take_off + turn),
          .time = found.ray.time,
          .fan = found.fan,
          .history = found.history};
}

}  // namespace

Partners partners_across_folds(Aimer& aimer, std::span<const TwoPointRay3d> rays, double ray_spacing) {
  const std::vector<Turn> turns = trial_turns(rays, ray_spacing);
  std::vector<kernels::Target3d> targets;
  for (const Turn& turn : turns)
    targets.emplace_back(turned_by(turn.by, rays[turn.ray])).enough = huge<float>;
  const std::vector<kernels::Aim3d> trials = aimer.aim(targets, false);

  Partners partners;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const TwoPointRay3d& found = rays[turns[i].ray];
    const double area = found.ray.tube_area, turned_area = trials[i].best.tube_area;
    if (!trials[i].reached || turned_area == area) continue;
    const Vec<double, 3> to_caustic = area / (area - turned_area) * turns[i].by;
    if (norm(to_caustic) > widest_fold || norm(to_caustic) * turns[i].leverage > deepest_fold * ray_spacing)
      continue;
    partners.targets.emplace_back(turned_by(2.0 * to_caustic, found)).inward = found.inward;
    partners.owners.push_back(turns[i].ray);
  }
  return partners;
}

}  // namespace raytrace::search
