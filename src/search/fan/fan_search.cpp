#include "search/fan/fan_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/passes.hpp"
#include "run/ray_set.hpp"
#include "run/scene.hpp"

namespace raytrace::search {
namespace {

/// Whether there are doubles enough between two ray parameters to split them into the most pieces.
bool has_digits_between(double from, double to) {
  return to - from >
         kernels::JudgeTubes::most_pieces * epsilon<double> * std::max({std::abs(from), std::abs(to), 1.0});
}

}  // namespace

FanSearch::FanSearch(const run::Batch& batch, const FanSettings& settings)
    : batch_(batch), settings_(settings), capacity_(settings.likely_points) {
  const survey::Survey& survey = batch.run.survey;
  for (int shot = 0; shot < batch.count; ++shot) {
    for (int phase = 0; phase < std::ssize(survey.phases); ++phase) {
      physics::Launch<2> launch = run::launch_of(batch.run, batch.first + shot, phase);
      launch.stop_time = settings.stop_time;
      for (const FirstFan& first : fans_of_shot(survey, launch, shot)) open(first);
    }
  }
}

void FanSearch::refine(const std::function<void(const FinalTubes&)>& consume) {
  while (!open_.empty()) {
    if (placed_fans_.size() < std::ssize(fans_)) placed_fans_ = run::Buffer(batch_.queue, fans_);
    trace_new_rays();

    std::vector<kernels::Tube> tubes;
    tubes.reserve(open_.size());
    for (const OpenTube& tube : open_) {
      const int first = tube.first_point;
      tubes.push_back({point_of(tube.a, first), point_of(tube.b, first), nullptr,
                       tube.joint ? point_of(*tube.joint, first) : nullptr, tube.from, tube.to, tube.fan,
                       tube.demarcation_splits});
    }

    const run::Buffer accepted(batch_.queue, split_or_accept(tubes, judge(tubes)));
    consume({placed_fans(), accepted.data(), static_cast<int>(accepted.size())});
    release_unused_rounds();
  }
}

void FanSearch::open(const FirstFan& first) {
  const std::vector<double>& parameters = first.parameters;
  const auto index = static_cast<int>(fans_.size());
  fans_.push_back(first.fan);
  rays_left_.push_back(settings_.most_rays);
  RayId last = add_ray({parameters[0], index});
  for (std::size_t i = 1; i < parameters.size(); ++i) {
    const RayId next = add_ray({parameters[i], index});
    open_.push_back({std::exchange(last, next), next, parameters[i - 1], parameters[i], index, 0});
  }
}

FanSearch::RayId FanSearch::add_ray(const kernels::FanRay& ray) {
  new_rays_.push_back(ray);
  return {static_cast<int>(rounds_.size()), static_cast<int>(new_rays_.size()) - 1, ray.first_point};
}

const kernels::RayPoint* FanSearch::point_of(RayId ray, int number) const {
  const Round& round = rounds_[ray.round];
  assert(number >= ray.first_point && round.points.size() > 0);
  return round.points.data() + std::int64_t{ray.index} * round.capacity + (number - ray.first_point);
}

/// If some ray has more points than there is room for, the round is traced again with twice the room.
void FanSearch::trace_new_rays() {
  const run::Buffer rays(batch_.queue, new_rays_);
  const auto count = static_cast<int>(new_rays_.size());
  const double interval = settings_.point_interval;
  for (;; capacity_ *= 2) {
    Round round = {{batch_.queue, std::int64_t{count} * capacity_}, capacity_};
    const auto overflows = run::zeros<int>(batch_.queue, 1);
    const auto trace_as = [&]<class Job>(Job job) {
      job = {placed_fans(),       rays.data(), interval,        static_cast<typename Job::T>(interval),
             round.points.data(), capacity_,   overflows.data()};
      return batch_.queue.trace(batch_.run.scene.tracing(job, settings_.stop_time), count);
    };
    const std::int64_t steps = settings_.dynamic           ? trace_as(kernels::DynamicFanJob())
                               : settings_.from_wavefronts ? trace_as(kernels::KinematicFanJob<float>())
                                                           : trace_as(kernels::KinematicFanJob<double>());
    if (overflows.read()[0] > 0) continue;

    // A ray that starts on a wavefront counts its steps from the shot's time.
    const std::int64_t steps_a_point = std::lround(interval / batch_.run.survey.trace.step);
    steps_ += steps;
    for (const kernels::FanRay& ray : new_rays_) steps_ -= ray.first_point * steps_a_point;
    rounds_.push_back(std::move(round));
    new_rays_.clear();
    return;
  }
}

std::vector<kernels::Verdict> FanSearch::judge(const std::vector<kernels::Tube>& tubes) const {
  const run::Buffer placed(batch_.queue, tubes);
  const auto verdicts = run::zeros<kernels::Verdict>(batch_.queue, placed.size());
  batch_.queue.run({kernels::JudgeTubes{placed_fans(), placed.data(), settings_.lengths, settings_.dynamic,
                                        settings_.from_wavefronts, verdicts.data()}},
                   static_cast<int>(placed.size()));
  return verdicts.read();
}

std::vector<kernels::Tube> FanSearch::split_or_accept(const std::vector<kernels::Tube>& tubes,
                                                      std::vector<kernels::Verdict> verdicts) {
  const std::vector<OpenTube> judged = std::exchange(open_, {});
  // A fan that cannot afford all the splits of a round gets none, so that the order of tubes decides nothing.
  for (std::size_t i = 0; i < judged.size(); ++i) rays_left_[judged[i].fan] -= verdicts[i].pieces - 1;

  std::vector<kernels::Tube> accepted;
  for (std::size_t i = 0; i < judged.size(); ++i) {
    const OpenTube& tube = judged[i];
    const kernels::Verdict& verdict = verdicts[i];
    if (verdict.pieces > 1 && rays_left_[tube.fan] >= 0 && has_digits_between(tube.from, tube.to)) {
      split(tube, verdict);
      // Up to the wavefront on which its new rays start, the tube itself is final.
      if (verdict.narrow_for > 0 || tube.joint)
        accepted.emplace_back(tubes[i]).stop = tubes[i].a + verdict.narrow_for;
      continue;
    }
    accepted.push_back(tubes[i]);
    if (verdict.pieces > 1 && !verdict.holds_demarcation) ++unresolved_;
    if (verdict.holds_critical_ray && !fans_[tube.fan].of_head_waves())
      open(fan_of_head_waves(batch_.run.survey, fans_[tube.fan], (tube.from + tube.to) / 2));
  }
  return accepted;
}

void FanSearch::split(const OpenTube& tube, const kernels::Verdict& verdict) {
  OpenTube piece = tube;
  piece.first_point += verdict.narrow_for;
  piece.joint = std::nullopt;
  const kernels::RayPoint* a = point_of(tube.a, piece.first_point);
  const kernels::RayPoint* b = point_of(tube.b, piece.first_point);
  piece.demarcation_splits += verdict.holds_demarcation ? 1 : 0;
  for (int i = 1; i <= verdict.pieces; ++i) {
    const bool last = i == verdict.pieces;
    piece.to = last ? tube.to : tube.from + (tube.to - tube.from) * i / verdict.pieces;
    piece.b =
        last ? tube.b : add_ray({piece.to, tube.fan, piece.first_point, a, b, 1.0 * i / verdict.pieces});
    open_.push_back(piece);
    piece.a = piece.b;
    piece.from = piece.to;
    if (piece.first_point > 0) piece.joint = tube.a;
  }
}

void FanSearch::release_unused_rounds() {
  std::vector<bool> used(rounds_.size() + 1);
  for (const OpenTube& tube : open_) used[tube.a.round] = used[tube.b.round] = true;
  for (std::size_t round = 0; round < rounds_.size(); ++round) {
    if (!used[round]) rounds_[round].points = {};
  }
}

}  // namespace raytrace::search
