#include "search/front/two_point3d.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/passes.hpp"
#include "run/scene.hpp"
#include "search/front/acceptance3d.hpp"
#include "search/front/first_fronts.hpp"

namespace raytrace::search {
namespace {

/// A tube's width at most doubles in each generation, so from one waypoint to the next rays part little
/// enough for Newton's method.
constexpr int generations_a_waypoint = 3;
/// In ray spacings: about how far the rays of a front stray from true ones.
constexpr float waypoint_miss = 0.01F;

/// The trial that measures a fold turns by at most so many radians, and moves by at most this share of a ray
/// spacing: far over the rounding of a tube's area, and well within where that is linear.
constexpr double trial_turn = 1e-4, trial_move = 1e-3;
/// A front shows both sheets of a fold that is wider, in radians of take-off, or deeper, in ray spacings.
constexpr double widest_fold = 0.1, deepest_fold = 0.5;

/// Sorts one shot's receivers into bins of about one each, and appends where the bins start.
kernels::ReceiverBins sort_into_bins(std::span<kernels::Receiver3d> receivers, int first, double least_side,
                                     std::vector<int>& starts) {
  kernels::ReceiverBins bins = {.low = {huge<double>, huge<double>, huge<double>}, .high = {}};
  for (const kernels::Receiver3d& receiver : receivers) {
    bins.low = per_axis(min<double>, bins.low, receiver.position);
    bins.high = per_axis(max<double>, bins.high, receiver.position);
  }
  const auto counts_for = [&](double side) {
    return per_axis([&](double length) { return std::floor(std::max(length, 0.0) / side) + 1; },
                    bins.high - bins.low);
  };
  constexpr double most_bins_a_receiver = 4;
  double side = least_side;
  for (Vec<double, 3> n = counts_for(side);
       n.x * n.y * n.z > 1 + most_bins_a_receiver * static_cast<double>(receivers.size());)
    n = counts_for(side *= 2);
  bins.per_side = 1 / side;
  bins.counts = vec_cast<int>(counts_for(side));

  const auto bin_of = [&](const kernels::Receiver3d& receiver) {
    return bins.number(bins.bin_at(receiver.position));
  };
  std::ranges::stable_sort(receivers, {}, bin_of);
  std::size_t next = 0;
  for (int bin = 0; bin <= bins.counts.x * bins.counts.y * bins.counts.z; ++bin) {
    while (next < receivers.size() && bin_of(receivers[next]) < bin) ++next;
    starts.push_back(first + static_cast<int>(next));
  }
  return bins;
}

struct FrontWaypoint {
  Vec<double, 3> position;
  double time;
  std::uint32_t history;
};

/// The places that a candidate's ray passes in the tubes that its own took over from, the latest first.
std::vector<FrontWaypoint> waypoints_of(const TwoPointSearch3d::Candidate& candidate) {
  std::vector<FrontWaypoint> waypoints;
  Vec<float, 3> shares = candidate.seen.shares;
  int generation = 0;
  for (const Lineage* link = candidate.lineage.get(); link != nullptr; link = link->before.get()) {
    const float moved = std::exchange(shares[link->replaced], 0.0F);
    shares[link->first] += (1 - link->share) * moved;
    shares[link->second] += link->share * moved;
    FrontWaypoint waypoint = {{}, 0, link->section.history};
    for (int i = 0; i < 3; ++i) {
      waypoint.position = waypoint.position + vec_cast<double>(shares[i] * link->section.corners[i]);
      waypoint.time += shares[i] * link->section.times[i];
    }
    if (generation++ % generations_a_waypoint == 0 && waypoint.time > 0) waypoints.push_back(waypoint);
  }
  return waypoints;
}

}  // namespace

TwoPointSearch3d::TwoPointSearch3d(const run::Batch& batch, const FanSettings& settings,
                                   const FanRange& range, const ReceiverRange& wanted,
                                   const FrontSearch& fronts, double bytes)
    : batch_(batch), settings_(settings), fronts_(fronts), can_be_halved_(range.count > 1), bytes_(bytes) {
  const survey::Survey& survey = batch.run.survey;
  std::vector<kernels::ReceiverBins> bins;
  std::vector<int> starts;
  std::vector<std::size_t> first_starts;
  for (int shot = 0; shot < range.shots(); ++shot) {
    stations_.push_back(survey.receivers_of(batch.shot(range.first_shot() + shot), wanted.first, wanted.end));
    const auto first = static_cast<int>(receivers_.size());
    for (const survey::Station& at : stations_.back()) receivers_.push_back(with_boundary(survey.model, at));
    first_starts.push_back(starts.size());
    bins.push_back(sort_into_bins(std::span(receivers_).subspan(first), first,
                                  settings.lengths.ray_spacing / 4, starts));
  }
  placed_receivers_ = run::Buffer(batch.queue, receivers_);
  starts_ = run::Buffer(batch.queue, starts);
  for (std::size_t shot = 0; shot < bins.size(); ++shot)
    bins[shot].starts = starts_.data() + first_starts[shot];
  bins_ = run::Buffer(batch.queue, bins);
}

void TwoPointSearch3d::seek(const FrontRound& round) {
  int count = 0;
  for (bool fits = false; !fits;) {
    const auto counter = run::zeros<int>(batch_.queue, 1);
    batch_.queue.run({kernels::SeekFront{round.judged, bins_.data(), placed_receivers_.data(),
                                         settings_.lengths.rounding, settings_.lengths.ray_spacing,
                                         found_.data(), static_cast<int>(found_.size()), counter.data()}},
                     static_cast<int>(round.tubes.size()));
    count = counter.read()[0];
    fits = count <= found_.size();
    if (!fits) found_ = run::zeros<kernels::Sighting>(batch_.queue, std::int64_t{2} * count);
  }
  for (const kernels::Sighting& seen : found_.read(0, count)) {
    const OpenFrontTube& open = round.tubes[seen.tube];
    Vec<float, 3> inward = {};
    for (int i = 0; i < 3; ++i)
      inward =
          inward + std::abs(seen.shares[i]) * round.pool[kernels::FrontRays::slot_of(open.tube.at[i])].inward;
    candidates_.push_back({seen, open.tube.fan, inward, open.lineage});
  }
  if (can_be_halved_ &&
      static_cast<double>(candidates_.size() * (sizeof(Candidate) + sizeof(Lineage))) > bytes_)
    throw OutOfMemory("too many arrivals to find together");
}

kernels::Target3d TwoPointSearch3d::target_of(const Candidate& candidate) const {
  const kernels::Sighting& seen = candidate.seen;
  return {receivers_[seen.receiver].position,
          seen.take_off,
          seen.time,
          candidate.inward,
          0,
          candidate.fan,
          seen.history};
}

std::vector<kernels::Aim3d> TwoPointSearch3d::aim(std::vector<kernels::Target3d>& targets, bool attenuated) {
  if (targets.empty()) return {};
  const run::Buffer placed(batch_.queue, targets);
  const auto aims = run::zeros<kernels::Aim3d>(batch_.queue, placed.size());
  const run::Buffer<int> unsettled(batch_.queue, 1);
  kernels::ShootingJob3d job = {fronts_.placed_fans(), placed.data(), aims.data(), settings_.overrun,
                                unsettled.data()};
  const auto shoot = [&] {
    unsettled.fill_bytes(0);
    steps_ += batch_.queue.trace(batch_.run.scene.tracing(job, settings_.stop_time + settings_.overrun),
                                 static_cast<int>(placed.size()));
    return unsettled.read()[0];
  };
  while (shoot() > 0) {
  }
  job.attenuating = batch_.run.scene.earth3d().layers;
  if (attenuated) shoot();
  placed.read(0, targets);
  return aims.read();
}

/// Where rays part fast, a front's take-off directions are too far from the true ones for Newton's method. So
/// a ray is aimed at one waypoint after another, each of which fixes some more of its digits.
std::vector<kernels::Target3d> TwoPointSearch3d::lead_along_tubes(std::span<const Candidate> candidates) {
  std::vector<kernels::Target3d> targets;
  std::vector<std::vector<FrontWaypoint>> ways;
  for (const Candidate& candidate : candidates) {
    targets.push_back(target_of(candidate));
    ways.push_back(waypoints_of(candidate));
  }
  for (;;) {
    std::vector<kernels::Target3d> next;
    std::vector<std::size_t> owners;
    for (std::size_t i = 0; i < ways.size(); ++i) {
      if (ways[i].empty()) continue;
      const auto [position, time, history] = ways[i].back();
      ways[i].pop_back();
      next.push_back({position, targets[i].take_off, time, targets[i].inward,
                      waypoint_miss * settings_.lengths.ray_spacing, targets[i].fan, history});
      owners.push_back(i);
    }
    if (next.empty()) return targets;
    const std::vector<kernels::Aim3d> aims = aim(next, false);
    for (std::size_t i = 0; i < next.size(); ++i) {
      if (aims[i].reached) targets[owners[i]].take_off = next[i].take_off;
      if (!aims[i].reached || aims[i].best.miss > settings_.lengths.ray_spacing) ways[owners[i]].clear();
    }
  }
}

void TwoPointSearch3d::take_rays(std::span<const Candidate> candidates,
                                 std::vector<kernels::Target3d> targets, std::vector<Candidate>& missed) {
  const survey::Survey& survey = batch_.run.survey;
  const std::vector<kernels::Aim3d> aims = aim(targets, survey.model.attenuates());
  for (std::size_t i = 0; i < aims.size(); ++i) {
    const Candidate& candidate = candidates[i];
    const kernels::Receiver3d& receiver = receivers_[candidate.seen.receiver];
    const kernels::TrialRay3d& ray = aims[i].best;
    const bool converged = has_converged(survey.model, aims[i]);
    if (converged && arrives(survey, fronts_.fans()[candidate.fan], receiver, ray))
      rays_.push_back({candidate.fan, receiver, ray, candidate.seen.history, candidate.inward});
    if (!converged || !accounts_for(ray.time_abreast(), candidate.seen, settings_.lengths.ray_spacing))
      missed.push_back(candidate);
  }
}

/// Beside a caustic rays arrive in pairs, too alike for a front to tell apart. The tube's area is linear in
/// the take-off direction there, so one more trial says where it vanishes. The fellow ray lies as far beyond.
void TwoPointSearch3d::add_fellows(std::size_t first, std::size_t end) {
  const double spacing = settings_.lengths.ray_spacing;
  std::vector<kernels::Target3d> targets;
  std::vector<Vec<double, 3>> turns;
  for (const TwoPointRay3d& found : std::span(rays_).subspan(first, end - first)) {
    const kernels::TrialRay3d& ray = found.ray;
    const double leverage = norm(ray.weakest);
    turns.push_back(leverage > 0
                        ? std::min(trial_turn, trial_move * spacing / leverage) / leverage * ray.weakest
                        : ray.weakest);
    targets.push_back({found.receiver.position,
                       normalised(ray.take_off + turns.back()),
                       ray.time,
                       {},
                       huge<float>,
                       found.fan,
                       found.history});
  }
  const std::vector<kernels::Aim3d> trials = aim(targets, false);

  std::vector<kernels::Target3d> fellows;
  std::vector<TwoPointRay3d> known;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const TwoPointRay3d& found = rays_[first + i];
    const double area = found.ray.tube_area;
    if (!trials[i].reached || trials[i].best.tube_area == area) continue;
    const Vec<double, 3> to_caustic = area / (area - trials[i].best.tube_area) * turns[i];
    if (norm(to_caustic) > widest_fold || norm(to_caustic) * norm(found.ray.weakest) > deepest_fold * spacing)
      continue;
    fellows.push_back({found.receiver.position, normalised(found.ray.take_off + 2.0 * to_caustic),
                       found.ray.time, found.inward, 0, found.fan, found.history});
    known.push_back(found);
  }
  const survey::Survey& survey = batch_.run.survey;
  const std::vector<kernels::Aim3d> aims = aim(fellows, survey.model.attenuates());
  for (std::size_t i = 0; i < aims.size(); ++i) {
    known[i].ray = aims[i].best;
    known[i].has_been_paired = false;
    if (has_converged(survey.model, aims[i]) &&
        arrives(survey, fronts_.fans()[known[i].fan], known[i].receiver, known[i].ray))
      rays_.push_back(known[i]);
  }
}

/// At a cusp a ray's fellow has another.
void TwoPointSearch3d::complete_folds(std::size_t at_once) {
  constexpr int most_rounds = 3;
  for (int round = 0; round < most_rounds; ++round) {
    const auto fresh = std::ranges::stable_partition(rays_, &TwoPointRay3d::has_been_paired);
    for (TwoPointRay3d& found : fresh) found.has_been_paired = true;
    const std::size_t end = rays_.size();
    for (std::size_t first = end - fresh.size(); first < end; first += at_once)
      add_fellows(first, std::min(end, first + at_once));
    drop_repeats(rays_);
  }
}

std::vector<TwoPointRay3d> TwoPointSearch3d::finish() {
  const survey::Survey& survey = batch_.run.survey;
  const double spacing = settings_.lengths.ray_spacing;
  thin_out(candidates_, spacing);
  // Enough to keep a backend busy, in a third of the memory.
  constexpr double bytes_a_target = 2 * (sizeof(kernels::Target3d) + sizeof(kernels::Aim3d));
  const auto at_once = static_cast<std::size_t>(std::max(256.0, bytes_ / 3 / bytes_a_target));
  const auto is_settled = [&](const Candidate& candidate) {
    const kernels::Sighting& seen = candidate.seen;
    const auto same_pair = std::ranges::equal_range(
        rays_, std::pair(candidate.fan, receivers_[seen.receiver].index), {},
        [](const TwoPointRay3d& of) { return std::pair(of.fan, of.receiver.index); });
    return !is_sure(seen) || seen.time > survey.trace.max_time ||
           std::ranges::any_of(same_pair, [&](const TwoPointRay3d& of) {
             return accounts_for(of.ray.time_abreast(), seen, spacing);
           });
  };

  for (const bool leads : {false, true}) {
    std::vector<Candidate> missed;
    for (std::size_t first = 0; first < candidates_.size(); first += at_once) {
      const auto part = std::span(candidates_).subspan(first, std::min(at_once, candidates_.size() - first));
      std::vector<kernels::Target3d> targets(leads ? 0 : part.size());
      for (std::size_t i = 0; i < targets.size(); ++i) targets[i] = target_of(part[i]);
      take_rays(part, leads ? lead_along_tubes(part) : std::move(targets), missed);
    }
    drop_repeats(rays_);
    complete_folds(at_once);
    std::erase_if(missed, is_settled);
    candidates_ = std::move(missed);
  }

  for (const Candidate& candidate : candidates_) {
    if (candidate.seen.in_extension) continue;
    ++lost_;
    doubtful_.emplace_back(fronts_.fans()[candidate.fan].shot, receivers_[candidate.seen.receiver].index);
  }
  for (int shot = 0; shot < std::ssize(stations_); ++shot) {
    if (fronts_.unresolved()[shot] == 0) continue;
    for (const survey::Station& receiver : stations_[shot]) doubtful_.emplace_back(shot, receiver.index);
  }
  return std::move(rays_);
}

}  // namespace raytrace::search
