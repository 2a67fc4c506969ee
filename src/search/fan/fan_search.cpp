#include "search/fan/fan_search.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "kernels/passes.hpp"
#include "model/reflector.hpp"
#include "run/ray_set.hpp"

namespace raytrace::search {
namespace {

/// Whether there are doubles enough between two ray parameters to split them into the most pieces.
bool has_digits_between(double from, double to) {
  return to - from >
         kernels::JudgeTubes::most_pieces * epsilon<double> * std::max({std::abs(from), std::abs(to), 1.0});
}

}  // namespace

FanSearch::FanSearch(const run::Batch& batch, const FanSettings& settings, const FanRange& range,
                     const SearchRoom& room)
    : batch_(batch),
      settings_(settings),
      range_(range),
      room_(room),
      tracer_(batch, settings, room.points),
      unresolved_(range.shots()) {
  for (int i = range.first; i < range.first + range.count; ++i) {
    const int shot = i / range.phases;
    if (batch.run.survey.is_idle(batch.shot(shot))) continue;
    physics::Launch<2> launch = run::launch_of<2>(batch.run, batch.first + shot, i % range.phases);
    launch.stop_time = settings.stop_time;
    for (const FirstFan& first : fans_of_shot(batch.run.survey, launch, shot - range.first_shot()))
      open(first);
  }
}

void FanSearch::refine(const std::function<void(const FinalTubes&)>& consume) {
  while (!next_.tubes.empty()) {
    begin_round();
    for (std::size_t first = 0, count = 0; first < round_.tubes.size(); first += count) {
      count = trace_part(first);
      work_through(std::span(round_.tubes).subspan(first, count), consume);
      tracer_.make_room();
      if (range_.count > 1 && bytes_a_tube * static_cast<double>(next_.tubes.size()) > room_.tubes)
        throw OutOfMemory("too many ray tubes to refine together");
    }
  }
}

/// Head waves that may also leave by grazing are two fans.
void FanSearch::open(FirstFan first) {
  first.fan.grazed_refractor = settings_.grazed_refractors[first.fan.launch.phase];
  add_fan(first);
  if (!first.fan.of_head_waves() || first.fan.grazed_refractor < 0) return;
  first.fan.launch.leaves_grazing = true;
  add_fan(first);
}

void FanSearch::add_fan(const FirstFan& first) {
  const auto index = static_cast<int>(fans_.size());
  give_tips(fans_.emplace_back(first.fan));
  rays_left_.push_back(settings_.most_rays);
  int last = add_ray({first.parameters[0], index});
  for (std::size_t i = 1; i < first.parameters.size(); ++i) {
    const int next = add_ray({first.parameters[i], index});
    next_.tubes.push_back({std::exchange(last, next), next});
  }
}

void FanSearch::give_tips(kernels::Fan& fan) {
  const survey::Survey& survey = batch_.run.survey;
  const auto [placed, is_new] = tips_.try_emplace(fan.launch.phase);
  if (is_new) {
    std::set<int> named;
    std::vector<Vec<double, 2>> tips;
    for (const physics::Event& event : survey.phases[fan.launch.phase].events) {
      if (!event.names_reflector() || !named.insert(event.reflector).second) continue;
      for (const Vec<double, 2>& tip : model::tips_of(survey.model.reflectors[event.reflector]))
        tips.push_back(tip);
    }
    if (!tips.empty()) placed->second = run::Buffer(batch_.queue, tips);
  }
  fan.tips = placed->second.data();
  fan.tip_count = static_cast<int>(placed->second.size());
}

int FanSearch::add_ray(kernels::FanRay ray) {
  if (settings_.ranks_strength || settings_.amplitudes) set_strength(batch_.run.survey, fans_[ray.fan], ray);
  --rays_left_[ray.fan];
  next_.rays.push_back({ray});
  return static_cast<int>(next_.rays.size()) - 1;
}

/// Into the next round. Tubes come in order, so only the last ray can be asked for twice.
int FanSearch::carry_ray(int index) {
  if (index != std::exchange(last_carried_, index)) {
    last_carried_to_ = static_cast<int>(next_.rays.size());
    next_.rays.push_back(round_.rays[index]);
  }
  return last_carried_to_;
}

/// A fan splits tubes in a round only if it could afford to halve them all, so that their order decides
/// nothing.
void FanSearch::begin_round() {
  round_ = std::exchange(next_, {});
  last_carried_ = -1;
  tracer_.keep_only(round_.rays);
  if (placed_fans_.size() < std::ssize(fans_)) placed_fans_ = run::Buffer(batch_.queue, fans_);

  std::vector<double> left = rays_left_;
  for (const OpenTube& tube : round_.tubes) --left[round_.rays[tube.a].start.fan];
  may_split_.clear();
  for (const double rays : left) may_split_.push_back(rays >= 0);
}

/// Gives points to the rays of as many tubes as fit, from one on, and returns how many. Siblings stay
/// together.
std::size_t FanSearch::trace_part(std::size_t first) {
  constexpr std::int64_t fewest = 8;  // tubes or rays, however little the memory: these fill a CPU's lanes
  const auto most_tubes =
      std::max(fewest, static_cast<std::int64_t>(room_.tubes / (4 * sizeof(kernels::Tube))));
  for (;;) {
    const std::int64_t most_rays = std::max(fewest, tracer_.room() - kernels::JudgeTubes::most_pieces);
    std::vector<KeptRay*> needed;
    std::int64_t count = 0;
    for (const OpenTube& tube : std::span(round_.tubes).subspan(first)) {
      if (tube.sibling == 0 && (std::ssize(needed) >= most_rays || count >= most_tubes)) break;
      for (KeptRay* ray : {&round_.rays[tube.a], &round_.rays[tube.b]}) {
        if (!tracer_.has_points(*ray) && (needed.empty() || needed.back() != ray)) needed.push_back(ray);
      }
      ++count;
    }
    if (tracer_.trace(placed_fans(), std::move(needed))) return count;
  }
}

std::vector<kernels::Tube> FanSearch::tubes_of(std::span<const OpenTube> part) const {
  std::vector<kernels::Tube> tubes;
  tubes.reserve(part.size());
  for (const OpenTube& tube : part) {
    const KeptRay &a = round_.rays[tube.a], &b = round_.rays[tube.b];
    const int first = tube.first_point;
    const bool has_joint = first > 0 && tube.sibling > 0;
    tubes.push_back({tracer_.point_of(a, first), tracer_.point_of(b, first), nullptr,
                     has_joint ? tubes[tubes.size() - tube.sibling].a : nullptr, a.start.parameter,
                     b.start.parameter, a.start.fan, tube.demarcation_splits});
  }
  return tubes;
}

void FanSearch::work_through(std::span<const OpenTube> part,
                             const std::function<void(const FinalTubes&)>& consume) {
  const std::vector<kernels::Tube> tubes = tubes_of(part);
  const auto count = static_cast<int>(tubes.size());
  kernels::Wavefront* const wavefronts =
      settings_.from_wavefronts ? wavefronts_.emplace_back(batch_.queue, count).data() : nullptr;
  const std::vector<kernels::Verdict> verdicts = [&] {
    const run::Buffer placed(batch_.queue, tubes);
    const auto found = run::zeros<kernels::Verdict>(batch_.queue, count);
    batch_.queue.run(
        {kernels::JudgeTubes{placed_fans(), placed.data(), settings_.lengths, settings_.dynamic,
                             settings_.from_wavefronts, found.data(), wavefronts, settings_.amplitudes}},
        count);
    return found.read();
  }();

  // Where rays that are a last digit apart part smoothly, so do their neighbours. If those keep together, the
  // tube holds the edge of a shadow, such as a ray that grazes the top of a low-velocity zone, and no ray.
  const auto holds_a_shadow = [&](int i) {
    return (part[i].sibling > 0 && verdicts[i - 1].is_narrow) ||
           (i + 1 < count && part[i + 1].sibling > 0 && verdicts[i + 1].is_narrow);
  };
  std::vector<kernels::Tube> accepted, unresolved;
  for (int i = 0; i < count; ++i) {
    const kernels::Tube& tube = tubes[i];
    const kernels::Verdict& verdict = verdicts[i];
    if (verdict.pieces > 1 && may_split_[tube.fan] && has_digits_between(tube.from, tube.to)) {
      split(part[i], verdict, wavefronts == nullptr ? nullptr : wavefronts + i);
      // Up to the wavefront on which its new rays start, the tube itself is final.
      if (verdict.narrow_for > 0 || tube.joint != nullptr)
        accepted.emplace_back(tube).stop = tube.a + verdict.narrow_for;
      continue;
    }
    const bool is_resolved = verdict.pieces == 1 || verdict.holds_demarcation || holds_a_shadow(i);
    (is_resolved ? accepted : unresolved).push_back(tube);
    if (!is_resolved) ++unresolved_[fans_[tube.fan].shot];
    if (fans_[tube.fan].of_head_waves()) continue;
    if (verdict.holds_critical_ray)
      open(fan_of_head_waves(batch_.run.survey, fans_[tube.fan], (tube.from + tube.to) / 2));
    if (verdict.a_grazes || verdict.b_grazes)
      open(fan_of_head_waves(batch_.run.survey, fans_[tube.fan], verdict.a_grazes ? tube.from : tube.to));
  }

  accepted.insert(accepted.end(), unresolved.begin(), unresolved.end());
  const run::Buffer placed(batch_.queue, accepted);
  consume(
      {placed_fans(), placed.data(), static_cast<int>(accepted.size()), static_cast<int>(unresolved.size())});
}

void FanSearch::split(const OpenTube& tube, const kernels::Verdict& verdict,
                      const kernels::Wavefront* wavefront) {
  const kernels::FanRay &from = round_.rays[tube.a].start, &to = round_.rays[tube.b].start;
  OpenTube piece = {.b = carry_ray(tube.a),
                    .first_point = tube.first_point + verdict.narrow_for,
                    .demarcation_splits = tube.demarcation_splits + (verdict.holds_demarcation ? 1 : 0)};
  for (int i = 1; i <= verdict.pieces; ++i, ++piece.sibling) {
    piece.a = piece.b;
    piece.b = i == verdict.pieces
                  ? carry_ray(tube.b)
                  : add_ray({from.parameter + (to.parameter - from.parameter) * i / verdict.pieces, from.fan,
                             piece.first_point, wavefront, 1.0 * i / verdict.pieces});
    next_.tubes.push_back(piece);
  }
}

}  // namespace raytrace::search
