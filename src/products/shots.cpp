#include "products/shots.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <utility>

#include "products/arrivals.hpp"
#include "products/late_pairs.hpp"
#include "products/missing.hpp"
#include "products/search_budget.hpp"
#include "products/tables.hpp"

namespace raytrace::products {
namespace {

/// What all batches share.
struct Plan {
  explicit Plan(const run::Run& run)
      : settings(run.survey),
        budget(run.survey, settings, run.capacity, run.memory, run.shots()),
        fans(budget.fans) {}

  search::FanSettings settings;
  SearchBudget budget;
  std::optional<TablePlan> tables;
  std::optional<Synthesizer> synthesizer;
  std::optional<LeastTimes> least_times;
  std::atomic<int> fans;  ///< to search together: the budget's guess, lowered whenever it proves too many
  MissingArrivals missing;
};

/// What a search has found. Making it writes nothing, so it can be tried again.
struct Findings {
  std::optional<Tables> tables;
  std::vector<Arrival> arrivals;
  std::vector<std::pair<int, int>> doubtful_pairs;
  std::vector<std::int64_t> unresolved;  ///< by shot
  std::int64_t fan_steps = 0, aiming_steps = 0, lost = 0;

  /// Makes tables if there is a strip, and arrivals if there are receivers.
  Findings(const run::Batch& batch, const Plan& plan, const search::FanRange& range,
           const std::optional<Strip>& strip, const std::optional<search::ReceiverRange>& receivers) {
    const auto start_tables = [&] {
      if (strip && plan.tables) tables.emplace(batch, *plan.tables, range, *strip);
    };
    if (!batch.run.survey.model.is_3d()) {
      start_tables();
      search_by<search::FanSearch, search::TwoPointSearch>(batch, plan, range, receivers,
                                                           [](auto& fans, auto consume) {
                                                             fans.refine(consume);
                                                             return true;
                                                           });
      return;
    }
    search::Generations generations;
    const auto refine = [&](auto& fronts, auto consume) { return fronts.refine(generations, consume); };
    do {
      start_tables();
    } while (
        !search_by<search::FrontSearch, search::TwoPointSearch3d>(batch, plan, range, receivers, refine));
  }

 private:
  /// Returns false if the search must be made anew.
  template <class Search, class TwoPoint, class Refine>
  bool search_by(const run::Batch& batch, const Plan& plan, const search::FanRange& range,
                 const std::optional<search::ReceiverRange>& receivers, Refine refine) {
    Search fans(batch, plan.settings, range, plan.budget.room);
    std::optional<TwoPoint> two_point;
    if (receivers) two_point.emplace(batch, plan.settings, range, *receivers, fans, plan.budget.room.found);
    const auto consume = [&](const auto& tubes) {
      if (tables) tables->add(tubes);
      if (two_point) two_point->seek(tubes);
    };
    if (!refine(fans, consume)) return false;
    fan_steps = fans.steps();
    unresolved = fans.unresolved();
    if (!two_point) return true;
    arrivals = find_arrivals(batch, range, fans, *two_point);
    doubtful_pairs = two_point->doubtful_pairs();
    aiming_steps = two_point->steps();
    lost = two_point->lost();
    return true;
  }
};

/// So many of `all` as make a share of them, but one at least.
std::int64_t count_in_share(std::int64_t all, double share) {
  return std::max<std::int64_t>(1, static_cast<std::int64_t>(share * static_cast<double>(all)));
}

/// Searches a batch's shots and phases, as many together as fit, and puts each shot's arrivals once it has
/// all. If even one table, or one shot's arrivals, would not fit, the fans are searched again for each part
/// of those.
class BatchSearch {
 public:
  BatchSearch(const run::Batch& batch, Plan& plan)
      : batch_(batch),
        plan_(plan),
        phases_(static_cast<int>(batch.run.survey.phases.size())),
        doubts_(batch.count) {}

  void run() {
    const survey::Survey& survey = batch_.run.survey;
    if (!survey.output.has_arrivals_by(survey::Method::rays)) search_fans(std::nullopt);
    const std::int64_t all =
        survey.output.has_arrivals_by(survey::Method::rays) ? survey.receivers.size() : 0;
    const std::int64_t together = count_in_share(all, plan_.budget.receiver_share);
    assert(together >= all || batch_.count == 1);
    for (std::int64_t first = 0; first < all; first += together)
      search_fans({{first, std::min(all, first + together)}});
    for (int shot = 0; shot < batch_.count; ++shot)
      plan_.missing.report(batch_, shot, std::move(doubts_[shot]));
  }

 private:
  using Receivers = std::optional<search::ReceiverRange>;

  void search_fans(const Receivers& receivers) {
    for (int done = 0, shots_put = 0; done < batch_.count * phases_;) {
      // Whole shots, or some phases of one.
      const int most = std::min<int>(plan_.fans, batch_.count * phases_ - done);
      const int left_of_shot = phases_ - done % phases_;
      const int count =
          left_of_shot < phases_ || most < phases_ ? std::min(most, left_of_shot) : most - most % phases_;
      if (!search({done, count, phases_}, receivers)) continue;
      done += count;
      if (!receivers || done % phases_ != 0) continue;
      const int first = std::exchange(shots_put, done / phases_);
      const run::Batch whole = {batch_.run, batch_.queue, batch_.out, batch_.first + first,
                                shots_put - first};
      if (plan_.least_times) count_late_pairs(whole, *receivers, arrivals_, *plan_.least_times);
      put_arrivals(whole, *receivers, std::exchange(arrivals_, {}),
                   plan_.synthesizer ? &*plan_.synthesizer : nullptr);
    }
  }

  /// How many rays a fan needs is known only afterwards. Returns false if fewer must be taken together.
  /// A table's first strip is made with the first receivers, and its others by themselves.
  bool search(const search::FanRange& range, const Receivers& receivers) {
    const bool is_first = !receivers || receivers->first == 0;
    const std::int64_t all = is_first && plan_.tables ? std::ssize(plan_.tables->mesh.x) : 1;
    const std::int64_t together = count_in_share(all, plan_.budget.table_share);
    for (std::int64_t first = 0; first < all; first += together) {
      const Strip strip = {first, std::min(together, all - first)};
      std::optional<Findings> found;
      try {
        found.emplace(batch_, plan_, range, is_first ? std::optional(strip) : std::nullopt,
                      first == 0 ? receivers : std::nullopt);
      } catch (const OutOfMemory&) {
        if (range.count == 1) throw;
        plan_.fans = range.count / 2;
        return false;
      }
      if (first == 0 && is_first) take_fans(range, *found);
      if (first == 0 && receivers) take_arrivals(range, *found);
      if (found->tables) found->tables->put();
    }
    return true;
  }

  void take_fans(const search::FanRange& range, const Findings& found) {
    for (int shot = 0; shot < range.shots(); ++shot)
      doubts_[range.first_shot() + shot].tubes += found.unresolved[shot];
    batch_.add_to("steps", found.fan_steps);
  }

  void take_arrivals(const search::FanRange& range, Findings& found) {
    if (arrivals_.empty()) {
      arrivals_ = std::move(found.arrivals);
    } else {
      arrivals_.insert(arrivals_.end(), found.arrivals.begin(), found.arrivals.end());
    }
    for (const auto& [shot, receiver] : found.doubtful_pairs)
      doubts_[range.first_shot() + shot].receivers.push_back(receiver);
    batch_.add_to("steps", found.aiming_steps);
    batch_.add_to("unpolished_hits", found.lost);
  }

  const run::Batch& batch_;
  Plan& plan_;
  int phases_;
  std::vector<Arrival> arrivals_;
  std::vector<ShotDoubts> doubts_;
};

/// As many as are searched together, if they are soon done.
double shots_a_batch(const run::Run& run, const Plan& plan) {
  const auto phases = static_cast<double>(run.survey.phases.size());
  const double steps = phases * plan.settings.likely_work * run.most_steps_a_ray();
  if (plan.budget.receiver_share < 1) return 1;
  return std::min(plan.budget.fans / phases, run.capacity.steps_a_batch / steps);
}

}  // namespace

run::Stage shot_stage(const run::Run& run, const Solver& solver, kernels::Backend& host) {
  const survey::Output& output = run.survey.output;
  const auto plan = std::make_shared<Plan>(run);
  if (output.has_tables_by(survey::Method::rays)) plan->tables.emplace(run, plan->settings.lengths, solver);
  if (output.seismograms) plan->synthesizer.emplace(*output.seismograms);
  if (run.survey.model.is_3d()) plan->least_times.emplace(run, host);
  const int workers = plan->budget.workers;
  return {.counter = "shots_searched",
          .units = "shots",
          .total = run.shots(),
          .batch_size = shots_a_batch(run, *plan),
          .most_queued = static_cast<std::size_t>(plan->budget.queued),
          .most_workers = output.tables && output.tables->fill ? solver.share_out(workers).workers : workers,
          .work = [plan](const run::Batch& batch) { BatchSearch(batch, *plan).run(); }};
}

}  // namespace raytrace::products
