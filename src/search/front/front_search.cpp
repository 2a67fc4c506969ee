#include "search/front/front_search.hpp"

#include <map>

#include "kernels/passes.hpp"
#include "run/ray_set.hpp"
#include "search/front/first_fronts.hpp"

namespace raytrace::search {
namespace {

using kernels::FrontRays;
using Remedy = kernels::FrontVerdict::Action;

/// The first is enough to follow a ray along a fast layer to the last digit of its take-off direction. With
/// the last, no fan can grow too large.
constexpr int generation_limits[] = {200, 32, 20, 11};

/// A tube that is split so often at one place, and to so small a share of itself, is as thin as float32 can
/// tell. That befalls one where three ways meet, and one whose longest edge is just sound while a part of
/// that edge is not.
constexpr int most_stalled = 24;
constexpr int utmost_stalled = 96;  ///< for one that closes in on a point by ever thinner needles
constexpr float least_share = 1e-6F;
constexpr double least_radians = 1e-5;  ///< across, for one that was small before
/// So many cuts in a row that leave nearly all of a tube show that it holds a place where three ways meet.
constexpr int most_idle_cuts = 3;
constexpr float nearly_all = 0.98F;

/// With one tube a round the search is depth first, and holds two rays for each generation.
constexpr int reserved_slots = 2 * generation_limits[0] + 16;
/// A round takes this share of the other free slots, so that they last through all the generations in which
/// tubes multiply.
constexpr int slots_a_tube = 10;
/// More than this would only push each other out of a core's cache, or make a GPU's rounds longer than its
/// host's.
constexpr double ample_slots = 1 << 13;
constexpr double most_slots_on_a_gpu = 1 << 19;

std::vector<kernels::FrontFan> fans_of(const run::Batch& batch, const FanRange& range) {
  std::vector<kernels::FrontFan> fans;
  for (int i = range.first; i < range.first + range.count; ++i) {
    const int shot = i / range.phases;
    if (batch.run.survey.is_idle(batch.shot(shot))) continue;
    const auto launch = run::launch_of<3>(batch.run, batch.first + shot, i % range.phases);
    for (const kernels::FrontFan& fan : front_fans_of(batch.run.survey, launch, shot - range.first_shot()))
      fans.push_back(fan);
  }
  return fans;
}

/// A new ray starts a little before the others, so one ray's advance is none of the tube's.
bool has_moved_on(const kernels::FrontTube& tube, const kernels::FrontVerdict& verdict) {
  return verdict.stop[0] != tube.at[0] && verdict.stop[1] != tube.at[1] && verdict.stop[2] != tube.at[2];
}

Vec<float, 3> weights_on_edge(const kernels::FrontVerdict& verdict, double share) {
  Vec<float, 3> weights = {};
  weights[verdict.first] = static_cast<float>(1 - share);
  weights[verdict.second] = static_cast<float>(share);
  return weights;
}

int slots_in(const run::Run& run, const FanSettings& settings, const SearchRoom& room) {
  // On the host a slot has its ray, a tube or two and their lineages.
  constexpr double host_bytes_a_slot = 300;
  const double most =
      run.on_host() ? ample_slots : std::min(most_slots_on_a_gpu, room.tubes / host_bytes_a_slot);
  return static_cast<int>(
      std::max(std::min(room.points / RayPool::bytes_a_slot(settings), most), 2.0 * reserved_slots));
}

}  // namespace

int Generations::of(int fan) const {
  return generation_limits[fan < std::ssize(lowered_) ? lowered_[fan] : 0];
}

void Generations::lower(int fan) {
  lowered_.resize(std::max<std::size_t>(lowered_.size(), fan + 1));
  ++lowered_[fan];
  assert(lowered_[fan] < std::ssize(generation_limits));
}

double FrontSearch::ample_bytes(const FanSettings& settings) {
  return ample_slots * RayPool::bytes_a_slot(settings);
}

FrontSearch::FrontSearch(const run::Batch& batch, const FanSettings& settings, const FanRange& range,
                         const SearchRoom& room)
    : batch_(batch),
      settings_(settings),
      keeps_lineage_(batch.run.survey.output.has_arrivals_by(survey::Method::rays)),
      fans_(fans_of(batch, range)),
      placed_fans_(batch.queue, fans_),
      pool_(batch, settings, placed_fans_.data(), slots_in(batch.run, settings, room)),
      made_(fans_.size()),
      unresolved_(range.shots()) {}

bool FrontSearch::refine(Generations& generations, const std::function<void(const FrontRound&)>& consume) {
  for (;;) {
    const std::size_t most = std::max(1, (pool_.free_slots() - reserved_slots) / slots_a_tube);
    add_first_tubes(most);
    if (stack_.empty()) break;
    pool_.trace();
    const auto first = stack_.end() - static_cast<std::ptrdiff_t>(std::min(most, stack_.size()));
    round_.assign(std::move_iterator(first), std::move_iterator(stack_.end()));
    stack_.erase(first, stack_.end());
    work_through(generations, consume);
  }
  bool fits = true;
  for (int fan = 0; fan < std::ssize(fans_); ++fan) {
    if (static_cast<double>(made_[fan]) <= settings_.most_rays) continue;
    generations.lower(fan);
    fits = false;
  }
  return fits;
}

void FrontSearch::add_first_tubes(std::size_t count) {
  const std::vector<TakeOffTriangle>& triangles = first_triangles();
  for (; stack_.size() < count && next_first_ < fans_.size() * triangles.size(); ++next_first_) {
    const auto fan = static_cast<int>(next_first_ / triangles.size());
    const TakeOffTriangle& triangle = triangles[next_first_ % triangles.size()];
    if (!is_wanted(fans_[fan], triangle)) continue;
    kernels::FrontTube& tube =
        stack_.emplace_back(OpenFrontTube{{.at = {}, .twins = {-1, -1, -1}, .fan = fan}}).tube;
    for (int i = 0; i < 3; ++i) tube.at[i] = pool_.from_shot(fan, triangle[i]) * FrontRays::points_a_slot;
  }
}

void FrontSearch::work_through(const Generations& generations,
                               const std::function<void(const FrontRound&)>& consume) {
  const auto count = static_cast<int>(round_.size());
  std::vector<kernels::FrontTube> listed(count);
  for (int i = 0; i < count; ++i) listed[i] = round_[i].tube;
  const run::Buffer tubes(batch_.queue, listed);
  const auto placed_verdicts = run::zeros<kernels::FrontVerdict>(batch_.queue, count);
  const auto placed_sections = run::zeros<kernels::TubeSection>(batch_.queue, keeps_lineage_ ? count : 0);
  const float spacing = settings_.lengths.ray_spacing;
  batch_.queue.run(
      {kernels::JudgeFront{tubes.data(),
                           {pool_.view(), spacing, batch_.run.survey.model.extent<3>(), settings_.amplitudes},
                           placed_verdicts.data(),
                           keeps_lineage_ ? placed_sections.data() : nullptr}},
      count);
  const std::vector<kernels::FrontVerdict> verdicts = placed_verdicts.read();
  const std::vector<kernels::TubeSection> sections = placed_sections.read();
  consume({{placed_fans_.data(), pool_.view(), tubes.data(), placed_verdicts.data(),
            kernels::CompareEdge::greatest_slant * spacing},
           round_,
           pool_});

  // Two tubes that share an edge share its cut.
  std::vector<Cut> cuts;
  std::map<std::tuple<int, int, std::uint32_t, float>, int> cut_of_edge;
  std::vector<std::pair<int, int>> waiting;
  std::vector<Judged> around_middles;
  const auto judged = [&](int i) {
    return Judged{round_[i], verdicts[i], keeps_lineage_ ? &sections[i] : nullptr};
  };
  for (int i = 0; i < count; ++i) {
    const kernels::FrontVerdict& verdict = verdicts[i];
    if (verdict.action == Remedy::none || !may_go_on(judged(i), generations)) continue;
    if (verdict.action == Remedy::halve) halve(judged(i), 0.5);
    if (verdict.action == Remedy::swap) swap(judged(i));
    if (verdict.action == Remedy::renew) renew(judged(i));
    if (verdict.action != Remedy::cut) continue;
    if (round_[i].idle >= most_idle_cuts) {
      around_middles.push_back(judged(i));
      continue;
    }
    const int first = verdict.stop[verdict.first], second = verdict.stop[verdict.second];
    const auto [edge, is_new] =
        cut_of_edge.try_emplace({first, second, verdict.history, verdict.horizon}, cuts.size());
    if (is_new) cuts.push_back({round_[i].tube.fan, first, second, verdict});
    waiting.emplace_back(i, edge->second);
  }
  find_demarcations(batch_.queue, settings_, pool_, cuts);
  for (const auto& [tube, index] : waiting) cut(judged(tube), cuts[index]);
  divide_at_middles(around_middles);
  pool_.trace();

  for (const OpenFrontTube& done : round_) {
    for (int i = 0; i < 3; ++i) {
      pool_.release(FrontRays::slot_of(done.tube.at[i]));
      if (done.tube.twins[i] >= 0) pool_.release(FrontRays::slot_of(done.tube.twins[i]));
    }
  }
}

bool FrontSearch::is_spent(const OpenFrontTube& open) {
  if (open.stalled < most_stalled && open.idle < most_idle_cuts) return false;
  const auto take_off = [&](int corner) { return pool_[FrontRays::slot_of(open.tube.at[corner])].take_off; };
  return open.stalled >= utmost_stalled || open.share < least_share ||
         norm(take_off(1) - take_off(0)) + norm(take_off(2) - take_off(0)) < least_radians;
}

bool FrontSearch::may_go_on(const Judged& tube, const Generations& generations) {
  const int fan = tube.open.tube.fan;
  if (tube.verdict.action == Remedy::renew) return true;
  if (is_spent(tube.open)) return false;
  if (tube.open.generation >= generations.of(fan)) {
    ++unresolved_[fans_[fan].shot];
    return false;
  }
  return static_cast<double>(++made_[fan]) <= settings_.most_rays;
}

OpenFrontTube FrontSearch::successor(const Judged& tube) const {
  OpenFrontTube next = tube.open;
  std::copy_n(tube.verdict.stop, 3, next.tube.at);
  ++next.generation;
  if (has_moved_on(tube.open.tube, tube.verdict)) {
    next.stalled = 0;
    next.share = 1;
  }
  return next;
}

OpenFrontTube FrontSearch::with_ray(const Judged& tube, int corner, int slot,
                                    const Vec<float, 3>& weights) const {
  OpenFrontTube next = successor(tube);
  ++next.stalled;
  next.share *= weights[corner];
  next.idle = weights[corner] > nearly_all ? next.idle + 1 : 0;
  next.tube.at[corner] = slot * FrontRays::points_a_slot;
  next.tube.twins[corner] = -1;
  if (keeps_lineage_)
    next.lineage =
        std::make_shared<const Lineage>(Lineage{tube.open.lineage, *tube.section, corner, weights});
  return next;
}

void FrontSearch::push(OpenFrontTube tube) {
  for (int i = 0; i < 3; ++i) {
    pool_.hold(FrontRays::slot_of(tube.tube.at[i]));
    if (tube.tube.twins[i] >= 0) pool_.hold(FrontRays::slot_of(tube.tube.twins[i]));
  }
  stack_.push_back(std::move(tube));
}

void FrontSearch::halve(const Judged& tube, double share) {
  const kernels::FrontVerdict& verdict = tube.verdict;
  const int slot =
      pool_.between(tube.open.tube.fan, verdict.stop[verdict.first], verdict.stop[verdict.second], share);
  for (const int corner : {verdict.first, verdict.second})
    push(with_ray(tube, corner, slot, weights_on_edge(verdict, share)));
  pool_.release(slot);
}

/// A demarcation at an end of the chord leaves that end's ray as one twin, and no tube on its side.
void FrontSearch::cut(const Judged& tube, const Cut& found) {
  if (!found.is_jump) return halve(tube, (found.last_like + found.first_unlike) / 2);
  const int points[] = {found.first_point, found.second_point};
  const double shares[] = {found.last_like, found.first_unlike};
  const Vec<float, 3> across = vec_cast<float>(pool_[FrontRays::slot_of(points[1])].take_off -
                                               pool_[FrontRays::slot_of(points[0])].take_off);
  int slots[2];
  for (int side = 0; side < 2; ++side) {
    if (shares[side] == side) {
      pool_.hold(slots[side] = FrontRays::slot_of(points[side]));
    } else {
      slots[side] = pool_.between(found.fan, points[0], points[1], shares[side]);
      pool_[slots[side]].inward = (side == 0 ? -1.0F : 1.0F) * across;
    }
  }
  for (int side = 0; side < 2; ++side) {
    if (shares[side] == side) continue;
    const int corner = side == 0 ? tube.verdict.second : tube.verdict.first;
    OpenFrontTube next = with_ray(tube, corner, slots[side], weights_on_edge(tube.verdict, shares[side]));
    next.tube.twins[corner] = slots[1 - side] * FrontRays::points_a_slot;
    push(std::move(next));
  }
  for (const int slot : slots) pool_.release(slot);
}

/// Where three demarcations meet, each may leave a tube by one of its rays, so that no edge crosses any. A
/// ray in its middle gives it edges that do, and concerns no neighbour.
void FrontSearch::divide_at_middles(std::span<const Judged> tubes) {
  if (tubes.empty()) return;
  std::vector<int> halfway;
  for (const Judged& tube : tubes)
    halfway.push_back(pool_.between(tube.open.tube.fan, tube.verdict.stop[0], tube.verdict.stop[1], 0.5));
  pool_.trace();
  constexpr float third = 1.0F / 3;
  for (std::size_t i = 0; i < tubes.size(); ++i) {
    const int slot = pool_.between(tubes[i].open.tube.fan, halfway[i] * FrontRays::points_a_slot,
                                   tubes[i].verdict.stop[2], third);
    for (int corner = 0; corner < 3; ++corner) push(with_ray(tubes[i], corner, slot, {third, third, third}));
    pool_.release(slot);
  }
  pool_.trace();
  for (const int slot : halfway) pool_.release(slot);
}

void FrontSearch::swap(const Judged& tube) {
  OpenFrontTube next = successor(tube);
  for (int i = 0; i < 3; ++i) {
    if (tube.verdict.twins_at[i] < 0) continue;
    next.tube.twins[i] = FrontRays::slot_of(next.tube.at[i]) * FrontRays::points_a_slot;
    next.tube.at[i] = tube.verdict.twins_at[i];
  }
  push(std::move(next));
}

void FrontSearch::renew(const Judged& tube) {
  OpenFrontTube next = successor(tube);
  next.generation = tube.open.generation;
  int& point = next.tube.at[tube.verdict.first];
  const int slot = pool_.between(next.tube.fan, point, point, 0);
  point = slot * FrontRays::points_a_slot;
  push(std::move(next));
  pool_.release(slot);
}

}  // namespace raytrace::search
