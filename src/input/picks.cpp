#include "input/picks.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "input/arrays.hpp"
#include "input/digest.hpp"
#include "input/limits.hpp"
#include "input/look_up.hpp"

// The second stage of reading picks.
namespace raytrace::input {
namespace {

using survey::Pick;

constexpr double default_pick_error = 1e-3;  // seconds

/// Each pick's uncertainty: the survey's rule or list, else the file's column, else the default.
class PickErrors {
 public:
  PickErrors(const Section& section, const formats::PickFile& file) {
    const std::optional<Value> value = section.find("error");
    if (!value) {
      listed_ = file.errors;
      if (listed_.empty())
        section.log().info("picks.error: {} s, as the picks state none", default_pick_error);
    } else if (value->is_map()) {
      const Section parts = value->section({"absolute", "relative"});
      absolute_ = read_part(parts.get_or("absolute", 0), limits::magnitude, "0 or more seconds");
      relative_ =
          read_part(parts.get_or("relative", 0), 1, "a share of the time from 0 to 1, such as 0.03 for 3%");
      if (absolute_ == 0 && relative_ == 0) parts.fail("give absolute or relative a value greater than 0");
    } else if (value->is_scalar() && !is_left_out(*value)) {
      absolute_ = value->positive();
    } else if (section.has("file")) {
      value->refuse("seconds, or {absolute: SECONDS, relative: SHARE}");
    } else {
      listed_ = read_pick_numbers(*value, file.times.size());
    }
  }

  double of(std::size_t row, double time) const {
    return listed_.empty() ? absolute_ + relative_ * time : listed_[row];
  }

  std::string_view remedy() const {
    return listed_.empty() ? "give picks.error an absolute part"
                           : "mend it, or set every pick's with picks.error";
  }

 private:
  static double read_part(const Value& part, double most, std::string_view must_be) {
    if (part.number() < 0 || part.number() > most) part.refuse(must_be);
    return part.number();
  }

  std::vector<double> listed_;
  double absolute_ = default_pick_error, relative_ = 0;
};

void check_pick(const Section& section, const Pick& pick, std::int64_t line, const PickErrors& errors) {
  if (pick.time < 0 || pick.time > limits::magnitude) {
    refuse_row(section, "t", line,
               fmt::format("{} s is no traveltime; correct it, or leave the row out if the trace has no pick",
                           pick.time));
  }
  if (!(pick.error >= limits::least_positive && pick.error <= limits::magnitude)) {
    refuse_row(
        section, "error", line,
        fmt::format("the error is {}, but must be a time greater than 0; {}",
                    std::isnan(pick.error) ? "missing" : fmt::format("{} s", pick.error), errors.remedy()));
  }
}

/// Picking programs write 0 for a trace that was not picked.
void warn_of_instant_picks(const Section& section, const survey::Survey& survey,
                           const std::vector<Pick>& picks) {
  const survey::Points &shots = survey.shots, &receivers = survey.receivers;
  const auto is_instant = [&](const Pick& pick) {
    if (pick.time > 0) return false;
    const double offset = receivers.x[pick.receiver] - (receivers.moving ? 0 : shots.x[pick.shot]);
    const double aside = receivers.y_of(pick.receiver) - (receivers.moving ? 0 : shots.y_of(pick.shot));
    const double rounding = survey.model.rounding();
    return std::hypot(offset, aside) > rounding ||
           std::abs(receivers.z[pick.receiver] - shots.z[pick.shot]) > rounding;
  };
  const auto first = std::ranges::find_if(picks, is_instant);
  if (first == picks.end()) return;
  section.warn(
      fmt::format("{} a time of 0, first that of shot {} at receiver {}; "
                  "if those traces were not picked, leave their rows out",
                  text::counted(std::ranges::count_if(picks, is_instant), "pick away from its shot has",
                                "picks away from their shots have"),
                  first->shot, first->receiver));
}

/// Usually milliseconds that were read as seconds. Picks beside their shots may rightly have such errors.
void warn_of_large_errors(const Section& section, const std::vector<Pick>& picks) {
  const auto is_swamped = [](const Pick& pick) { return pick.time > 0 && pick.error > pick.time; };
  const auto swamped = std::ranges::count_if(picks, is_swamped);
  if (2 * swamped <= std::ranges::count_if(picks, [](const Pick& pick) { return pick.time > 0; })) return;
  const Pick& first = *std::ranges::find_if(picks, is_swamped);
  section.warn(
      fmt::format("{} of {} {}, first {:g} s for {:g} s; give picks.error "
                  "in seconds, or a column's unit in its heading, as in 'error (ms)'",
                  swamped, text::counted(std::ssize(picks), "pick"),
                  swamped == 1 ? "has an error larger than its time" : "have an error larger than their time",
                  first.error, first.time));
}

std::string digest_of_picks(const survey::Picks& picks, const formats::PickFile& file) {
  Digest digest;
  std::vector<double> column(picks.rows.size());
  const auto add = [&](auto member) {
    std::transform(picks.rows.begin(), picks.rows.end(), column.begin(), std::mem_fn(member));
    digest.add(column);
  };
  add(&Pick::shot);
  add(&Pick::receiver);
  add(&Pick::group);
  add(&Pick::time);
  add(&Pick::error);
  for (const std::vector<int>& group : picks.groups) digest.add(std::as_bytes(std::span(group)));
  if (const auto& stations = file.stations)
    digest.add(stations->shots.x)
        .add(stations->shots.z)
        .add(stations->receivers.x)
        .add(stations->receivers.z);
  if (file.stations && !file.stations->shots.y.empty())
    digest.add(file.stations->shots.y).add(file.stations->receivers.y);
  return digest.text();
}

std::vector<std::pair<int, int>> pairs_of_picks(const std::vector<Pick>& picks) {
  std::vector<std::pair<int, int>> pairs;
  pairs.reserve(picks.size());
  for (const Pick& pick : picks) pairs.emplace_back(pick.shot, pick.receiver);
  if (!std::is_sorted(pairs.begin(), pairs.end())) std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

survey::Picks resolve_picks(const Section& section, const formats::PickFile& file,
                            const survey::Survey& survey) {
  if (survey.receivers.size() == 0) section.fail("there are no receivers for the picks; add receivers");
  const std::vector<int> shots =
      file.stations ? file.shots.rows
                    : look_up(section, file.shots, file.shot_names, file.lines, survey.shots, "shot");
  const std::vector<int> receivers = file.stations ? file.receivers.rows
                                                   : look_up(section, file.receivers, file.receiver_names,
                                                             file.lines, survey.receivers, "receiver");
  PickPhases phases = read_pick_phases(section, file.phases, survey.phases);
  const PickErrors errors(section, file);

  survey::Picks picks = {.groups = std::move(phases.groups)};
  picks.rows.reserve(file.times.size());
  for (std::size_t row = 0; row < file.times.size(); ++row) {
    const int group = phases.of_label[file.phases.rows.empty() ? 0 : file.phases.rows[row]];
    if (group == PickPhases::left_out) continue;
    const double time = file.times[row] + 0.0;  // no negative zero
    picks.rows.push_back({shots[row], receivers[row], group, time, errors.of(row, time)});
    check_pick(section, picks.rows.back(), file.lines[row], errors);
  }
  warn_of_instant_picks(section, survey, picks.rows);
  warn_of_large_errors(section, picks.rows);
  return picks;
}

}  // namespace

void read_picks(const Value& value, const formats::PickFile& file, survey::Survey& survey) {
  auto [picks, pairs] = value.read_once([&] {
    const Section section = picks_section(value);
    const auto made = std::make_shared<const survey::Picks>(resolve_picks(section, file, survey));
    const std::string digest = digest_of_picks(*made, file);
    if (!section.has("file")) resolve_pick_lists(section, digest);
    value.identify(digest);
    return std::pair(made, pairs_of_picks(made->rows));
  });
  survey.picks = std::move(picks);
  survey.pairs = std::move(pairs);
}

}  // namespace raytrace::input
