#include "products/two_point.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "products/arrival_physics.hpp"
#include "products/seabed.hpp"
#include "trace/ray_set.hpp"
#include "trace/ruler_buffer.hpp"
#include "trace/scene.hpp"

namespace raytrace::products {
namespace {

/// Polishing aims at the first share of a ray's length. Where rays part so fast that the last digit of the
/// angle moves them further, the second share of the model's size will do.
constexpr double goal = 1e-7;
constexpr double acceptable = 5e-6;

/// A candidate that has been polished onto its receiver.
struct Hit {
  int shot, receiver, phase;
  double miss, time, angle, glide;
  double q, velocity;
  int candidate;
};

/// Two hits are one ray if their rays pass as near each other as to the receiver.
bool same_ray(const Hit& a, const Hit& b) {
  const double near = 4 * (a.miss + b.miss) + 4 * goal * a.time * a.velocity;
  const double turned = std::abs(std::remainder(a.angle - b.angle, 360.0));
  const double parted = a.glide < 0     ? turned * radians_per_degree
                        : turned > 1e-3 ? huge<double>
                                        : std::abs(a.glide - b.glide);
  return std::abs(a.time - b.time) * a.velocity <= near &&
         parted * std::max(std::abs(a.q), std::abs(b.q)) <= near;
}

/// Keeps the best of each ray's hits. Kernels find them in any order, so the sort leaves no ties.
void drop_repeats(std::vector<Hit>& hits) {
  const auto pair_of = [](const Hit& hit) { return std::tie(hit.shot, hit.receiver, hit.phase); };
  const auto key = [](const Hit& hit) {
    return std::tie(hit.shot, hit.receiver, hit.phase, hit.miss, hit.time, hit.angle, hit.glide);
  };
  std::sort(hits.begin(), hits.end(), [&](const Hit& a, const Hit& b) { return key(a) < key(b); });
  auto kept = hits.begin();
  auto group = hits.begin();
  for (const Hit& hit : hits) {
    if (group != kept && pair_of(*group) != pair_of(hit)) group = kept;
    if (std::none_of(group, kept, [&](const Hit& other) { return same_ray(hit, other); })) *kept++ = hit;
  }
  hits.erase(kept, hits.end());
}

/// Sorts a shot's receivers along their longer side, and appends their positions along it.
kernels::Spread sorted_spread(std::span<kernels::Receiver> receivers, std::vector<double>& positions) {
  double left = huge<double>, right = -left, top = left, bottom = right;
  for (const kernels::Receiver& receiver : receivers) {
    left = std::min(left, receiver.x);
    right = std::max(right, receiver.x);
    top = std::min(top, receiver.z);
    bottom = std::max(bottom, receiver.z);
  }
  const bool along_x = right - left >= bottom - top;
  const auto along = along_x ? &kernels::Receiver::x : &kernels::Receiver::z;
  std::sort(receivers.begin(), receivers.end(),
            [&](const auto& a, const auto& b) { return a.*along < b.*along; });
  for (const kernels::Receiver& receiver : receivers) positions.push_back(receiver.*along);
  return {.along_x = along_x,
          .low = static_cast<float>(along_x ? top : left),
          .high = static_cast<float>(along_x ? bottom : right)};
}

}  // namespace

TwoPointSearch::TwoPointSearch(const trace::Batch& batch) : batch_(batch), survey_(batch.run.survey) {
  std::vector<kernels::Receiver> receivers;
  for (int shot = 0; shot < batch.count; ++shot) {
    for (const survey::Station& at :
         stations_.emplace_back(survey_.receivers_of(batch.run.shard.shot(batch.first + shot)))) {
      const std::optional<int> over = layer_over(survey_.model, at.layer, at.x, at.z);
      receivers.push_back({at.x, at.z, survey_.model.layers[at.layer].unit,
                           over ? survey_.model.layers[*over].unit : -1, at.index});
    }
  }
  receivers_ = trace::Buffer<kernels::Receiver>(batch.queue, std::ssize(receivers));
  positions_ = trace::Buffer<double>(batch.queue, std::ssize(receivers));

  std::vector<double> positions;
  std::vector<kernels::Spread> spreads;
  for (const std::vector<survey::Station>& stations : stations_) {
    const std::size_t first = positions.size();
    kernels::Spread& spread =
        spreads.emplace_back(sorted_spread(std::span(receivers).subspan(first, stations.size()), positions));
    spread.receivers = receivers_.data() + first;
    spread.positions =
        trace::ruler_of<double>(std::span(positions).subspan(first), positions_.data() + first);
  }
  receivers_.write(0, receivers);
  positions_.write(0, positions);
  spreads_ = trace::Buffer(batch.queue, spreads);
  found_ = trace::zeros<kernels::Candidate>(batch.queue, 2 * std::ssize(receivers) + 64);
}

void TwoPointSearch::seek(const kernels::Fan* fans, const kernels::Tube* tubes, int count) {
  for (;;) {
    const auto counter = trace::zeros<int>(batch_.queue, 1);
    const auto room = static_cast<int>(found_.size());
    batch_.queue.run({kernels::SeekReceivers{fans, tubes, gauge_of(survey_), spreads_.data(), found_.data(),
                                             room, counter.data()}},
                     count);
    const int found = counter.read()[0];
    if (found <= room) {
      candidates_.resize(candidates_.size() + found);
      found_.read(0, std::span(candidates_).last(found));
      return;
    }
    found_ = trace::zeros<kernels::Candidate>(batch_.queue, found);
  }
}

trace::Buffer<kernels::Aim> TwoPointSearch::polish(const FanSearch& search,
                                                   const trace::Buffer<kernels::Candidate>& candidates) {
  auto aims = trace::zeros<kernels::Aim>(batch_.queue, candidates.size());
  const trace::Buffer<int> unsettled(batch_.queue, 1);
  const double overrun =
      std::min(2 * survey_.trace.ray_spacing / trace::scales_of(survey_).slowest, survey_.trace.max_time / 8);
  kernels::AimJob job = {search.placed_fans(), candidates.data(), aims.data(), overrun, goal,
                         unsettled.data()};
  const auto trace_round = [&] {
    unsettled.fill_bytes(0);
    steps_ += batch_.queue.trace(batch_.run.scene.tracing(job, 2 * survey_.trace.max_time),
                                 static_cast<int>(candidates.size()));
    return unsettled.read()[0];
  };
  while (trace_round() > 0) {
  }
  job.attenuating = batch_.run.scene.attenuating_blocks();
  if (job.attenuating != nullptr) trace_round();
  return aims;
}

bool TwoPointSearch::accepts(const kernels::Fan& fan, const kernels::Candidate& candidate,
                             const kernels::Aim& aim) {
  const kernels::Approximation& ray = aim.best;
  if (!aim.reached || ray.spurious) return false;
  const survey::Station at = {candidate.receiver.x, candidate.receiver.z};
  if (ray.from_above &&
      !(survey_.model.velocity(ray.wave, survey_.model.layer_at(at.x, at.z), at.x, at.z) > 0))
    return false;
  const double length = ray.time / std::hypot(ray.px, ray.pz);
  const double near = std::min(acceptable * survey_.model.size(), 1e-3 * length);
  if (!(ray.miss <= near)) {
    if (candidate.bracket.negative != candidate.bracket.positive && !ray.blocked) ++unpolished_;
    return false;
  }
  const double angle = fan.at(ray.parameter).angle;
  const double outside =
      fan.high - fan.low >= 360 ? 0 : std::max(fan.low - angle, angle - fan.high) * radians_per_degree;
  return outside * std::max(std::abs(ray.q), 1e-3 * length) <= near &&
         ray.time + ray.delay <= survey_.trace.max_time * (1 + goal);
}

std::vector<Arrival> TwoPointSearch::finish(const FanSearch& search) {
  // Rays that lie side by side in lanes or a warp should be neighbours, and so read the same cells.
  std::sort(candidates_.begin(), candidates_.end(), [](const auto& a, const auto& b) {
    return std::tie(a.fan, a.parameter) < std::tie(b.fan, b.parameter);
  });
  const std::vector<kernels::Aim> aims = polish(search, trace::Buffer(batch_.queue, candidates_)).read();

  std::vector<Hit> hits;
  for (int i = 0; i < std::ssize(aims); ++i) {
    const kernels::Fan& fan = search.fans()[candidates_[i].fan];
    if (!accepts(fan, candidates_[i], aims[i])) continue;
    const kernels::Approximation& ray = aims[i].best;
    const physics::Launch launch = fan.at(ray.parameter);
    hits.push_back({fan.shot, candidates_[i].receiver.index, launch.phase, ray.miss, ray.time + ray.delay,
                    launch.angle, launch.glide, ray.q, 1 / std::hypot(ray.px, ray.pz), i});
  }
  drop_repeats(hits);

  std::vector<Arrival> arrivals;
  arrivals.reserve(hits.size());
  for (const Hit& hit : hits) {
    const auto& stations = stations_[hit.shot];
    const auto receiver = std::partition_point(stations.begin(), stations.end(),
                                               [&](const auto& at) { return at.index < hit.receiver; });
    Arrival& arrival = arrivals.emplace_back(arrival_of(
        survey_, search.fans()[candidates_[hit.candidate].fan], aims[hit.candidate].best, *receiver));
    arrival.shot = static_cast<int>(batch_.run.shard.shot(batch_.first + hit.shot));
  }
  add_arrivals_at_shots(arrivals);

  const auto key = [](const Arrival& a) {
    return std::tie(a.shot, a.receiver, a.launch.phase, a.launch.stop_time, a.launch.angle);
  };
  std::sort(arrivals.begin(), arrivals.end(),
            [&](const Arrival& a, const Arrival& b) { return key(a) < key(b); });
  return arrivals;
}

void TwoPointSearch::add_arrivals_at_shots(std::vector<Arrival>& arrivals) const {
  for (int shot = 0; shot < batch_.count; ++shot) {
    for (int phase = 0; phase < std::ssize(survey_.phases); ++phase) {
      physics::Launch launch = trace::launch_of(batch_.run, batch_.first + shot, phase);
      launch.stop_time = 0;
      const double velocity =
          survey_.model.velocity(survey_.phases[phase].wave, launch.layer, launch.x, launch.z);
      if (!survey_.phases[phase].events.empty() || !(velocity > 0)) continue;
      for (const survey::Station& at : stations_[shot]) {
        if (std::abs(at.x - launch.x) + std::abs(at.z - launch.z) > survey_.model.rounding()) continue;
        arrivals.push_back({.launch = launch,
                            .shot = static_cast<int>(batch_.run.shard.shot(batch_.first + shot)),
                            .receiver = at.index,
                            .pz = 1 / (velocity * survey_.model.frame.shrink(at.z))});
      }
    }
  }
}

}  // namespace raytrace::products
