#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "input/arrays.hpp"
#include "input/limits.hpp"
#include "input/picks.hpp"

// Picks that the survey itself lists. A front end's arrays are read where they lie.
namespace raytrace::input {
namespace {

std::size_t pick_list_length(const Value& list) {
  if (is_left_out(list)) {
    list.fail(
        "this survey was resolved from an array too large to be written into it; give the array again, "
        "or save the picks as a table and give its `file`");
  }
  const Node& node = list.node();
  if (node.kind != Node::Kind::array) return list.is_scalar() ? 1 : list.items(limits::survey_values).size();
  if (node.array->shape.size() != 1)
    list.fail(fmt::format("the array has {} dimensions; give one value a pick, as with ravel",
                          node.array->shape.size()));
  const std::int64_t length = node.array->shape.front();
  if (length < 1 || length > formats::most_picks)
    list.fail(
        fmt::format("the array has {} values; give from 1 to the limit of {}", length, formats::most_picks));
  return length;
}

void check_pick_list_length(const Value& list, std::size_t count) {
  if (const std::size_t length = pick_list_length(list); length != count)
    list.fail(fmt::format("it has {}, and t has {}; give one for each pick", text::counted(length, "value"),
                          count));
}

std::string pick_label(const Value& item) { return item.is_number() ? item.node().text : item.name(); }

/// One label stands for all the picks.
formats::LabelColumn read_pick_labels(const Value& list, std::size_t count) {
  if (list.is_scalar() && !is_left_out(list)) return {{{pick_label(list), 0}}, std::vector<int>(count, 0)};
  check_pick_list_length(list, count);
  formats::LabelCollector labels;
  std::int64_t index = 0;
  if (list.is_list()) {
    for (const Value& item : list.items(limits::survey_values)) labels.add(pick_label(item), index++);
  } else {
    for (const double number : read_pick_numbers(list, count))
      labels.add(fmt::format("{}", number + 0.0), index++);
  }
  return std::move(labels).take();
}

}  // namespace

std::vector<double> read_pick_numbers(const Value& list, std::size_t count) {
  check_pick_list_length(list, count);
  if (list.is_scalar()) return {list.number()};
  std::vector<double> numbers;
  numbers.reserve(count);
  if (list.is_list()) {
    for (const Value& item : list.items(limits::survey_values)) numbers.push_back(item.number());
    return numbers;
  }
  const formats::Array& array = *list.node().array;
  for (std::int64_t i = 0; i < array.shape.front(); ++i) {
    numbers.push_back(array.at_byte(i * array.strides.front()));
    if (!std::isfinite(numbers.back()))
      list.fail(
          fmt::format("at index {}: {} is not a finite number; leave that pick out", i, numbers.back()));
  }
  return numbers;
}

formats::PickFile read_pick_lists(const Section& section) {
  if (!section.has("t"))
    section.fail("give a file, as in {file: picks.csv}, or lists of shot, receiver and t");
  const Value times = section.blame("t");
  const std::size_t count = pick_list_length(times);
  formats::PickFile picks = {.shots = read_pick_labels(section.get("shot", "[0, 0]"), count),
                             .receivers = read_pick_labels(section.get("receiver", "[0, 1]"), count),
                             .times = read_pick_numbers(times, count),
                             .lines = std::vector<std::int64_t>(count)};
  if (const std::optional<Value> phases = section.find("phase"))
    picks.phases = read_pick_labels(*phases, count);
  std::iota(picks.lines.begin(), picks.lines.end(), 0);
  return picks;
}

void resolve_pick_lists(const Section& section, const std::string& digest) {
  for (const std::string_view key : pick_list_keys) {
    const std::optional<Value> list = section.find(key);
    if (!list || list->is_map()) continue;
    if (list->node().kind == Node::Kind::array) {
      resolve_array(*list, digest);
      continue;
    }
    for (const Value& item : list->one_or_more(limits::survey_values)) {
      if (key == "t" || key == "error") {
        item.number();
      } else if (!item.is_number()) {
        item.text();
      }
    }
  }
}

}  // namespace raytrace::input
