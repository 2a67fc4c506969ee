#include "search/fan/two_point.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "kernels/passes.hpp"
#include "model/interfaces.hpp"
#include "run/ruler_buffer.hpp"
#include "run/scene.hpp"

namespace raytrace::search {
namespace {

/// Where rays part fast, the last digit of the angle moves them by more than kernels::wanted_miss. So any ray
/// that comes within this share of the model's size is accepted.
constexpr double acceptable_miss = resolution / 2;
/// But a short ray may miss by no more than this share of its length. It is also the least width per radian
/// that a tube is taken to have: at a caustic Q itself would let any angle pass.
constexpr double least_share_of_length = 1e-3;
/// Degrees. Head waves whose critical rays leave further apart than this are different waves.
constexpr double same_critical_angle = 1e-3;
/// Two trials of one ray lie within their misses of it. This many times that allows for Q being only a slope.
constexpr double repeat_margin = 4;

/// What tells one accepted candidate's ray from another's.
struct Signature {
  int shot, receiver, phase;
  double miss, time, angle, refractor_time;
  double Q, speed;
  int candidate;
};

/// Two are one ray if they pass as near each other as to the receiver.
bool same_ray(const Signature& a, const Signature& b) {
  const double near =
      repeat_margin * (a.miss + b.miss) + repeat_margin * kernels::wanted_miss * a.time * a.speed;
  const double turned = std::abs(std::remainder(a.angle - b.angle, 360.0));
  const double parted = a.refractor_time < 0           ? turned * radians_per_degree
                        : turned > same_critical_angle ? huge<double>
                                                       : std::abs(a.refractor_time - b.refractor_time);
  return std::abs(a.time - b.time) * a.speed <= near &&
         parted * std::max(std::abs(a.Q), std::abs(b.Q)) <= near;
}

/// Keeps the best trial of each ray. Kernels find them in any order, so the sort leaves no ties.
void drop_repeats(std::vector<Signature>& rays) {
  const auto pair_of = [](const Signature& ray) { return std::tie(ray.shot, ray.receiver, ray.phase); };
  const auto key = [](const Signature& ray) {
    return std::tie(ray.shot, ray.receiver, ray.phase, ray.miss, ray.time, ray.angle, ray.refractor_time);
  };
  std::sort(rays.begin(), rays.end(),
            [&](const Signature& a, const Signature& b) { return key(a) < key(b); });
  auto kept = rays.begin();
  auto group = rays.begin();
  for (const Signature& ray : rays) {
    if (group != kept && pair_of(*group) != pair_of(ray)) group = kept;
    if (std::none_of(group, kept, [&](const Signature& other) { return same_ray(ray, other); }))
      *kept++ = ray;
  }
  rays.erase(kept, rays.end());
}

/// Sorts a shot's receivers along their longer side, and appends their positions along it.
kernels::Spread sorted_spread(std::span<kernels::Receiver> receivers, std::vector<double>& positions) {
  Vec<double, 2> low = {huge<double>, huge<double>};
  Vec<double, 2> high = -1.0 * low;
  for (const kernels::Receiver& receiver : receivers) {
    low = per_axis(min<double>, low, receiver.position);
    high = per_axis(max<double>, high, receiver.position);
  }
  const int axis = high.x - low.x >= high.z - low.z ? 0 : 1;
  std::sort(receivers.begin(), receivers.end(),
            [&](const auto& a, const auto& b) { return a.position[axis] < b.position[axis]; });
  for (const kernels::Receiver& receiver : receivers) positions.push_back(receiver.position[axis]);
  return {.axis = axis, .low = static_cast<float>(low[1 - axis]), .high = static_cast<float>(high[1 - axis])};
}

}  // namespace

TwoPointSearch::TwoPointSearch(const run::Batch& batch, const FanSettings& settings)
    : batch_(batch), settings_(settings) {
  const survey::Survey& survey = batch.run.survey;
  const model::Model& model = survey.model;
  std::vector<kernels::Receiver> receivers;
  for (int shot = 0; shot < batch.count; ++shot) {
    for (const survey::Station& at : stations_.emplace_back(survey.receivers_of(batch.shot(shot)))) {
      const std::optional<int> over = model::layer_over(model, at.layer, at.position);
      receivers.push_back({at.position, model.layers[at.layer].formation,
                           over ? model.layers[*over].formation : -1, at.index});
    }
  }
  receivers_ = run::Buffer<kernels::Receiver>(batch.queue, std::ssize(receivers));
  positions_ = run::Buffer<double>(batch.queue, std::ssize(receivers));

  std::vector<double> positions;
  std::vector<kernels::Spread> spreads;
  for (const std::vector<survey::Station>& stations : stations_) {
    const std::size_t first = positions.size();
    kernels::Spread& spread =
        spreads.emplace_back(sorted_spread(std::span(receivers).subspan(first, stations.size()), positions));
    spread.receivers = receivers_.data() + first;
    spread.positions = run::ruler_of<double>(std::span(positions).subspan(first), positions_.data() + first);
  }
  receivers_.write(0, receivers);
  positions_.write(0, positions);
  spreads_ = run::Buffer(batch.queue, spreads);
  found_ = run::zeros<kernels::Candidate>(batch.queue, 2 * std::ssize(receivers));  // a guess; seek mends it
}

void TwoPointSearch::seek(const FinalTubes& tubes) {
  for (;;) {
    const auto counter = run::zeros<int>(batch_.queue, 1);
    const auto capacity = static_cast<int>(found_.size());
    batch_.queue.run({kernels::SeekReceivers{tubes.fans, tubes.tubes, settings_.lengths, spreads_.data(),
                                             found_.data(), capacity, counter.data()}},
                     tubes.count);
    const int found = counter.read()[0];
    if (found <= capacity) {
      candidates_.resize(candidates_.size() + found);
      found_.read(0, std::span(candidates_).last(found));
      return;
    }
    found_ = run::zeros<kernels::Candidate>(batch_.queue, found);
  }
}

std::vector<kernels::Aim> TwoPointSearch::aim_candidates(const FanSearch& search) {
  const run::Buffer candidates(batch_.queue, candidates_);
  const auto aims = run::zeros<kernels::Aim>(batch_.queue, candidates.size());
  const run::Buffer<int> unsettled(batch_.queue, 1);
  kernels::ShootingJob job = {search.placed_fans(), candidates.data(), aims.data(), settings_.overrun,
                              unsettled.data()};
  const double longest_time = settings_.stop_time + settings_.overrun;
  const auto shoot = [&] {
    unsettled.fill_bytes(0);
    steps_ +=
        batch_.queue.trace(batch_.run.scene.tracing(job, longest_time), static_cast<int>(candidates.size()));
    return unsettled.read()[0];
  };
  while (shoot() > 0) {
  }
  job.attenuating = batch_.run.scene.attenuating_blocks();
  if (job.attenuating != nullptr) shoot();
  return aims.read();
}

bool TwoPointSearch::accepts(const kernels::Fan& fan, const kernels::Candidate& candidate,
                             const kernels::Aim& aim) {
  const survey::Survey& survey = batch_.run.survey;
  const model::Model& model = survey.model;
  const kernels::TrialRay& ray = aim.best;
  if (!aim.reached || ray.spurious) return false;
  const Vec<double, 2>& receiver = candidate.receiver.position;
  if (ray.from_above && !(model.velocity(ray.wave, model.layer_at(receiver), receiver) > 0)) return false;

  const double narrowest = least_share_of_length * ray.length();
  const double near = std::min(acceptable_miss * model.size(), narrowest);
  if (!(ray.miss <= near)) {
    if (candidate.bracket.exists() && !ray.blocked) ++missed_;
    return false;
  }
  const double angle = fan.at(ray.parameter).angle;
  const double outside_fan =
      fan.goes_round() ? 0 : std::max(fan.low - angle, angle - fan.high) * radians_per_degree;
  return outside_fan * std::max(std::abs(ray.Q), narrowest) <= near &&
         ray.time_abreast() <= survey.trace.max_time * (1 + kernels::wanted_miss);
}

void TwoPointSearch::finish(const FanSearch& search, const std::function<void(const TwoPointRay&)>& take) {
  // Rays that lie side by side in lanes or a warp should be neighbours, and so read the same cells.
  std::sort(candidates_.begin(), candidates_.end(), [](const auto& a, const auto& b) {
    return std::tie(a.fan, a.parameter) < std::tie(b.fan, b.parameter);
  });
  const std::vector<kernels::Aim> aims = aim_candidates(search);

  std::vector<Signature> rays;
  for (int i = 0; i < std::ssize(aims); ++i) {
    const kernels::Fan& fan = search.fans()[candidates_[i].fan];
    if (!accepts(fan, candidates_[i], aims[i])) continue;
    const kernels::TrialRay& ray = aims[i].best;
    const physics::Launch<2> launch = fan.at(ray.parameter);
    rays.push_back({fan.shot, candidates_[i].receiver.index, launch.phase, ray.miss, ray.time_abreast(),
                    launch.angle, launch.refractor_time, ray.Q, 1 / norm(ray.slowness), i});
  }
  drop_repeats(rays);

  for (const Signature& ray : rays) {
    const auto& stations = stations_[ray.shot];
    const auto receiver = std::partition_point(stations.begin(), stations.end(),
                                               [&](const auto& at) { return at.index < ray.receiver; });
    take({search.fans()[candidates_[ray.candidate].fan], aims[ray.candidate].best, *receiver});
  }
}

}  // namespace raytrace::search
