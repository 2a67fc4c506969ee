#include "search/fan/fan_search.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "kernels/passes.hpp"
#include "model/reflector.hpp"
#include "run/ray_set.hpp"

namespace raytrace::search {

FanSearch::FanSearch(const run::Batch& batch, const FanSettings& settings, const FanRange& range,
                     const SearchRoom& room)
    : batch_(batch),
      settings_(settings),
      range_(range),
      room_(room),
      rays_(batch, settings, fans_, room.points),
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
  // While a part is judged, each of its tubes has a place in three lists, and room to be split.
  constexpr double bytes_of_siblings =
      kernels::JudgeTubes::most_pieces * (3 * sizeof(kernels::Tube) + sizeof(kernels::Siblings));
  constexpr double fewest_siblings = 64;  // a tenth of a megabyte, whose rays keep a CPU's lanes full
  constexpr double most_siblings =
      1 << 20;  // far more than fill a GPU, and few enough to count their threads
  const auto most =
      static_cast<int>(std::clamp(room_.tubes / bytes_of_siblings, fewest_siblings, most_siblings));
  while (begin_round()) {
    for (int first = 0; first < round_.count;) {
      const RoundPart part =
          rays_.trace(round_.siblings.data() + first, std::min(most, round_.count - first));
      take_part(part, consume);
      first += part.count;
    }
    end_round();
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
  const auto index = static_cast<int>(fans_.list.size());
  const auto tubes = static_cast<int>(first.parameters.size()) - 1;
  give_tips(fans_.list.emplace_back(first.fan));
  allowances_.push_back({settings_.most_rays - (tubes + 1), tubes});
  for (int done = 0; done < tubes; done += first_tubes_.back().pieces) {
    kernels::Siblings& siblings = first_tubes_.emplace_back();
    siblings.pieces = std::min(kernels::JudgeTubes::most_pieces, tubes - done);
    for (int i = 0; i <= siblings.pieces; ++i) siblings.rays[i].start = {first.parameters[done + i], index};
    if (done > 0) siblings.rays[0].round = kernels::KeptRay::given_up;  // those before have it too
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

/// Returns false if no tube is open. A fan splits tubes in a round only if it could afford to halve them all,
/// so that their order decides nothing.
bool FanSearch::begin_round() {
  kernels::Queue& queue = batch_.queue;
  next_.siblings.reserve(queue, next_.count + std::ssize(first_tubes_), next_.count);
  next_.siblings.write(next_.count, first_tubes_);
  next_.count += static_cast<int>(std::exchange(first_tubes_, {}).size());
  round_ = std::exchange(next_, {});
  if (fans_.placed.size() < std::ssize(fans_.list)) fans_.placed = run::Buffer(queue, fans_.list);
  rays_.begin_round(rounds_in_use_.read());
  if (round_.count == 0) return false;

  std::vector<std::uint8_t> may_split;
  for (const Allowance& fan : allowances_) may_split.push_back(fan.rays_left >= fan.open_tubes ? 1 : 0);
  may_split_ = run::Buffer(queue, may_split);
  tallies_ = run::zeros<kernels::FanTally>(queue, std::ssize(allowances_));
  rounds_in_use_ = run::zeros<int>(queue, rays_.rounds());
  return true;
}

void FanSearch::take_part(const RoundPart& part, const std::function<void(const FinalTubes&)>& consume) {
  kernels::Queue& queue = batch_.queue;
  const auto& [siblings, count, tubes] = part;
  const std::int64_t size = tubes.size();
  kernels::Wavefront* const wavefronts =
      settings_.from_wavefronts ? wavefronts_.emplace_back(queue, size).data() : nullptr;
  const run::Buffer<kernels::Verdict> verdicts(queue, size);
  queue.run(
      {kernels::JudgeTubes{placed_fans(), tubes.data(), settings_.lengths, settings_.dynamic,
                           settings_.from_wavefronts, verdicts.data(), wavefronts, settings_.amplitudes}},
      static_cast<int>(size));

  next_.siblings.reserve(queue, next_.count + size, next_.count);
  const run::Buffer<kernels::Tube> resolved(queue, size), unresolved(queue, size);
  const run::Buffer<kernels::CriticalRay> critical_rays(queue,
                                                        kernels::SplitTubes::most_critical_rays * size);
  const auto counts = run::zeros<kernels::SplitTubes::Counts>(queue, 1);
  queue.run({kernels::SplitTubes{placed_fans(), siblings, tubes.data(), verdicts.data(), wavefronts,
                                 may_split_.data(), next_.siblings.data() + next_.count, resolved.data(),
                                 unresolved.data(), critical_rays.data(), counts.data(), tallies_.data(),
                                 rounds_in_use_.data()}},
            count);
  const kernels::SplitTubes::Counts made = counts.read()[0];
  next_.count += made.splits;
  if (range_.count > 1 && static_cast<double>(next_.count * sizeof(kernels::Siblings)) > room_.tubes)
    throw OutOfMemory("too many ray tubes to refine together");

  std::vector<kernels::CriticalRay> critical = critical_rays.read(0, made.critical_rays);
  std::sort(critical.begin(), critical.end(),
            [](const auto& a, const auto& b) { return std::tie(a.fan, a.angle) < std::tie(b.fan, b.angle); });
  for (const auto& [fan, angle] : critical)
    open(fan_of_head_waves(batch_.run.survey, fans_.list[fan], angle));

  if (made.resolved > 0) consume({placed_fans(), resolved.data(), made.resolved, true});
  if (made.unresolved > 0) consume({placed_fans(), unresolved.data(), made.unresolved, false});
}

void FanSearch::end_round() {
  const std::vector<kernels::FanTally> tallies = tallies_.read();
  for (std::size_t fan = 0; fan < tallies.size(); ++fan) {
    allowances_[fan].rays_left -= tallies[fan].new_rays;
    allowances_[fan].open_tubes = tallies[fan].new_tubes;
    unresolved_[fans_.list[fan].shot] += tallies[fan].unresolved;
  }
}

}  // namespace raytrace::search
