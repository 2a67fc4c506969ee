#include "search/fan/two_point.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "kernels/passes.hpp"
#include "model/junction.hpp"
#include "run/ruler_buffer.hpp"
#include "search/shooting.hpp"
#include "survey/scales.hpp"

namespace raytrace::search {
namespace {

/// As many as a third of the memory holds with their aims, but enough to keep a CPU's lanes full.
std::int64_t most_candidates_in(double bytes) {
  constexpr std::int64_t fewest = 256;
  return std::max(
      fewest, static_cast<std::int64_t>(bytes / 3 / (3 * sizeof(kernels::Candidate) + sizeof(kernels::Aim))));
}

/// Receiver::greatest_miss. Further than this from a corner, the usual miss is small enough.
float greatest_miss_at(const model::Model& model, const survey::Station& receiver) {
  constexpr double share_of_distance = 1e-3;
  const double within = kernels::wanted_miss / share_of_distance * model.size();
  const double distance = model::distance_to_corner(model, receiver.position, receiver.layer, within);
  return distance < within ? static_cast<float>(share_of_distance * distance) : huge<float>;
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

TwoPointSearch::TwoPointSearch(const run::Batch& batch, const FanSettings& settings, const FanRange& range,
                               const ReceiverRange& wanted, const FanSearch& fans, double bytes)
    : batch_(batch),
      settings_(settings),
      fans_(fans),
      can_be_halved_(range.count > 1),
      bytes_(bytes),
      most_candidates_(most_candidates_in(bytes)) {
  const survey::Survey& survey = batch.run.survey;
  const model::Model& model = survey.model;
  std::vector<kernels::Receiver> receivers;
  for (int shot = 0; shot < range.shots(); ++shot) {
    stations_.push_back(survey.receivers_of(batch.shot(range.first_shot() + shot), wanted.first, wanted.end));
    for (const survey::Station& at : stations_.back()) {
      const model::Junction junction(model, at.position, at.layer);
      receivers.push_back({at.position, junction.uppermost_formation(), model.layers[at.layer].formation,
                           at.index, junction.on_boundary(), greatest_miss_at(model, at)});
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
  found_ = run::zeros<kernels::Candidate>(batch.queue, std::min(2 * std::ssize(receivers), most_candidates_));
}

void TwoPointSearch::seek(const FinalTubes& tubes) {
  take_candidates(tubes.fans, tubes.tubes, tubes.count);
  if (tubes.are_resolved) return;
  if (marks_.size() == 0) marks_ = run::zeros<unsigned>(batch_.queue, receivers_.size());
  const survey::Survey& survey = batch_.run.survey;
  batch_.queue.run(
      {kernels::DoubtReceivers{tubes.fans, tubes.tubes, settings_.lengths, spreads_.data(), receivers_.data(),
                               survey::scales_of(survey).fastest, survey.trace.max_time, marks_.data()}},
      tubes.count);
}

void TwoPointSearch::take_candidates(const kernels::Fan* fans, const kernels::Tube* tubes, int count) {
  const auto counter = run::zeros<int>(batch_.queue, 1);
  const auto capacity = static_cast<int>(found_.size());
  const int shares = batch_.run.capacity.threads_a_tube;
  batch_.queue.run({kernels::SeekReceivers{fans, tubes, settings_.lengths, spreads_.data(), found_.data(),
                                           capacity, counter.data(), shares}},
                   count * shares);
  const int found = counter.read()[0];
  if (found > most_candidates_ && count > 1) {
    take_candidates(fans, tubes, count / 2);
    take_candidates(fans, tubes + count / 2, count - count / 2);
  } else if (found > capacity) {
    found_ = run::zeros<kernels::Candidate>(batch_.queue, found);
    take_candidates(fans, tubes, count);
  } else {
    if (std::ssize(candidates_) + found > most_candidates_) aim_candidates();
    candidates_.resize(candidates_.size() + found);
    found_.read(0, std::span(candidates_).last(found));
  }
}

void TwoPointSearch::aim_candidates() {
  if (candidates_.empty()) return;
  // Rays that lie side by side in lanes or a warp should be neighbours, and so read the same cells.
  std::sort(candidates_.begin(), candidates_.end(), [](const auto& a, const auto& b) {
    return std::tie(a.fan, a.parameter) < std::tie(b.fan, b.parameter);
  });
  const auto aims =
      shoot_at(candidates_, kernels::FanTrials{fans_.placed_fans(), settings_.overrun, settings_.anisotropic},
               batch_.run.scene.attenuating_blocks(), batch_, settings_, steps_);

  if (rays_.empty()) rays_.reserve(candidates_.size());  // most arrive, and most searches aim once
  constexpr std::int64_t aims_at_once = 4096;            // a megabyte
  for (std::int64_t first = 0; first < aims.size(); first += aims_at_once) {
    const kernels::Candidate* candidate = &candidates_[first];
    for (const kernels::Aim& aim : aims.read(first, std::min(aims_at_once, aims.size() - first)))
      take_outcome(*candidate++, aim);
  }
  candidates_.clear();
  if (can_be_halved_ && bytes_a_ray * static_cast<double>(rays_.size()) > bytes_)
    throw OutOfMemory("too many arrivals to find together");
}

void TwoPointSearch::take_outcome(const kernels::Candidate& candidate, const kernels::Aim& aim) {
  const kernels::Fan& fan = fans_.fans()[candidate.fan];
  const Outcome outcome = outcome_of(batch_.run.survey, fan, candidate, aim);
  if (outcome == Outcome::arrives) {
    const physics::Launch<2> launch = fan.at(aim.best.parameter);
    rays_.push_back({fan.shot, candidate.receiver.index, launch.phase, candidate.fan, launch.angle,
                     launch.refractor_time, aim.best});
  } else if (outcome == Outcome::lost) {
    ++lost_;
    doubtful_.emplace_back(fan.shot, candidate.receiver.index);
  }
}

std::vector<TwoPointRay> TwoPointSearch::finish() {
  aim_candidates();
  if (marks_.size() > 0) {
    const std::vector<unsigned> marks = marks_.read();
    const std::vector<kernels::Receiver> receivers = receivers_.read();
    for (std::size_t shot = 0, i = 0; shot < stations_.size(); ++shot) {
      for (const std::size_t end = i + stations_[shot].size(); i < end; ++i) {
        if (marks[i] != 0) doubtful_.emplace_back(shot, receivers[i].index);
      }
    }
  }
  drop_repeats(rays_);
  return std::move(rays_);
}

}  // namespace raytrace::search
