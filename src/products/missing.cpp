#include "products/missing.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"

namespace raytrace::products {
namespace {

/// More would bury the other warnings, so the rest go to the debug log.
constexpr int most_shots_named = 10;
constexpr int most_runs_named = 12;

}  // namespace

std::string station_text(const survey::Points& stations, int index) {
  return stations.names.empty() ? std::to_string(index)
                                : fmt::format("{} ({})", index, text::excerpt(stations.names[index]));
}

std::string runs_text(const survey::Points& stations, const std::vector<int>& numbers, int most_runs) {
  std::string text;
  std::size_t first = 0;
  for (int runs = 0; first < numbers.size() && runs < most_runs; ++runs) {
    std::size_t last = first;
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    text += (first > 0 ? ", " : "") + station_text(stations, numbers[first]);
    if (last > first) text += " to " + station_text(stations, numbers[last]);
    first = last + 1;
  }
  return first < numbers.size() ? fmt::format("{} and {} more", text, numbers.size() - first) : text;
}

void MissingArrivals::report(const run::Batch& batch, int shot, ShotDoubts doubts) {
  const survey::Survey& survey = batch.run.survey;
  std::vector<int>& receivers = doubts.receivers;
  std::sort(receivers.begin(), receivers.end());
  receivers.erase(std::unique(receivers.begin(), receivers.end()), receivers.end());
  const bool in_tables = doubts.tubes > 0 && survey.output.has_tables_by(survey::Method::rays);
  const bool lacks_some = in_tables || !receivers.empty();
  batch.add_to("unresolved_tubes", lacks_some ? doubts.tubes : 0);
  if (!lacks_some) return;
  batch.add_to("doubtful_shots", 1);
  batch.add_to("doubtful_pairs", std::ssize(receivers));

  const auto line = [&](int most_runs) {
    const std::string at = fmt::format("at receiver{} {}", receivers.size() == 1 ? "" : "s",
                                       runs_text(survey.receivers, receivers, most_runs));
    return fmt::format("shot {}: arrivals may be missing {}", station_text(survey.shots, batch.shot(shot)),
                       receivers.empty() ? "in its tables"
                       : in_tables       ? "in its tables, and " + at
                                         : at);
  };
  const Log& log = batch.run.context.log;
  const bool is_named = shots_named_++ < most_shots_named;
  if (is_named) log.write(Log::Level::warning, line(most_runs_named));
  if (!is_named || line(INT_MAX) != line(most_runs_named)) log.write(Log::Level::debug, line(INT_MAX));
}

void warn_of_missing_arrivals(const Log& log, const survey::Survey& survey, result::Tally tally) {
  const std::int64_t shots = tally.counts["doubtful_shots"], pairs = tally.counts["doubtful_pairs"];
  if (shots == 0) return;
  log.warning(
      "arrivals may be missing for {} shot{}{}, even first ones, where rays part faster than the search can "
      "follow{}: smooth the model more, shorten trace.max_time ({:g} s), or take first breaks by method: "
      "eikonal",
      shots, shots == 1 ? "" : "s",
      pairs == 0 ? "" : fmt::format(" and {} pair{}", pairs, pairs == 1 ? "" : "s"),
      shots > most_shots_named ? " (the debug log names all)" : "", survey.trace.max_time);
}

}  // namespace raytrace::products
