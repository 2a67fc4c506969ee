#include "input/sps_pairs.hpp"

#include <cmath>
#include <map>
#include <span>

#include "base/text.hpp"
#include "formats/sps/sps.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/look_up.hpp"

namespace raytrace::input {
namespace {

using formats::SpsRelation;
using formats::SpsStation;

/// Finds shots or receivers by line, index and point number. Of two with one name it knows the first.
class SpsDirectory {
 public:
  struct Entry {
    double point;
    int number;  ///< in the survey
  };

  SpsDirectory(const Section& section, const survey::Points& points, std::string_view noun)
      : section_(section), noun_(noun) {
    for (int i = 0; i < std::ssize(points.names); ++i) {
      if (const std::optional<SpsStation> station = SpsStation::named(points.names[i]))
        lines_[{station->line, station->index}].push_back({station->point, i});
    }
    if (lines_.empty()) {
      section.blame("file").fail(
          fmt::format("an SPS relation file finds {0}s by line and point; give the {0}s as an SPS file too, "
                      "or name them as in 100:102",
                      noun));
    }
    std::int64_t repeats = 0;
    for (auto& [line, entries] : lines_) {
      std::ranges::stable_sort(entries, {}, &Entry::point);
      const auto repeated = std::unique(entries.begin(), entries.end(),
                                        [](const Entry& a, const Entry& b) { return a.point == b.point; });
      repeats += entries.end() - repeated;
      entries.erase(repeated, entries.end());
    }
    if (repeats > 0)
      section.warn(fmt::format("{} {} the line, point and index of an earlier one, and {} no pairs",
                               text::counted(repeats, noun), repeats == 1 ? "has" : "have",
                               repeats == 1 ? "gets" : "get"));
  }

  /// Those on a station's line from it to the point `last`, by rising number. Both ends must exist.
  std::span<const Entry> between(const SpsStation& station, double last, std::int64_t file_line) const {
    const auto line = lines_.find({station.line, station.index});
    const std::span<const Entry> all = line == lines_.end() ? std::span<const Entry>() : line->second;
    const auto find = [&](double point) {
      const auto entry = std::ranges::lower_bound(all, point, {}, &Entry::point);
      if (entry != all.end() && entry->point == point) return entry;
      refuse_row(
          section_, noun_, file_line,
          fmt::format(
              "there is no {} at line {}, point {}, index {}; add it to the {}s, or remove this record",
              noun_, text::excerpt(station.line), point, station.index, noun_));
    };
    const auto from = find(station.point), to = find(last);
    return {std::min(from, to), std::max(from, to) + 1};
  }

 private:
  const Section& section_;
  std::string_view noun_;
  std::map<std::pair<std::string, int>, std::vector<Entry>> lines_;
};

/// Channels are spread evenly over the point numbers, so with fewer of them than receivers some are skipped.
bool has_channel(std::span<const SpsDirectory::Entry> receivers, double point, std::int64_t channels) {
  constexpr double rounding = 0.006;  // point numbers have two decimals
  if (channels < 2 || channels >= std::ssize(receivers)) return true;
  const double step = (receivers.back().point - receivers.front().point) / static_cast<double>(channels - 1);
  return std::abs(std::remainder(point - receivers.front().point, step)) <= rounding;
}

}  // namespace

std::vector<std::pair<int, int>> read_sps_pairs(const Section& section, const survey::Survey& survey) {
  for (const std::string_view key : {"columns", "by"}) {
    if (section.has(key))
      section.blame(key).fail(
          "an SPS file has fixed columns, and finds points by line and number; remove it");
  }
  const Value file = section.blame("file");
  const std::vector<SpsRelation> relations =
      read_input(section, [&] { return formats::read_sps_relations(file.file(), section.log()); });
  const SpsDirectory shots(section, survey.shots, "shot"), receivers(section, survey.receivers, "receiver");
  const auto spread_of = [&](const SpsRelation& relation) {
    return receivers.between(relation.first_receiver, relation.last_point, relation.line);
  };
  std::int64_t count = 0;
  for (const SpsRelation& relation : relations) count += std::ssize(spread_of(relation));
  if (count > limits::pairs)
    file.fail(fmt::format("its records make {} pairs, past the limit of {}; split the survey", count,
                          limits::pairs));

  std::vector<std::pair<int, int>> pairs;
  pairs.reserve(count);
  std::int64_t misfits = 0, first_misfit = 0;
  for (const SpsRelation& relation : relations) {
    const int shot = shots.between(relation.shot, relation.shot.point, relation.line).front().number;
    const std::span<const SpsDirectory::Entry> spread = spread_of(relation);
    const std::int64_t before = std::ssize(pairs);
    for (const SpsDirectory::Entry& receiver : spread) {
      if (has_channel(spread, receiver.point, relation.channels)) pairs.emplace_back(shot, receiver.number);
    }
    if (relation.channels > 0 && std::ssize(pairs) - before != relation.channels && misfits++ == 0)
      first_misfit = relation.line;
  }
  if (misfits > 0) {
    file.warn(
        fmt::format("{}:{}: in this record and {} more, the channels and the receivers between the two ends "
                    "differ in number; check that the receivers' file is whole",
                    file.text(), first_misfit, misfits - 1));
  }
  return pairs;
}

}  // namespace raytrace::input
