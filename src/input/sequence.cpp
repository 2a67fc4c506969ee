#include "input/sequence.hpp"

#include <cmath>

#include "input/digest.hpp"

namespace raytrace::input {
namespace {

/// In steps. It allows for a step such as a third, written to seven digits.
constexpr double step_rounding = 1e-6;

survey::Sequence listed(std::vector<double> values) {
  const double first = values.front();
  const double last = values.back();
  const std::int64_t count = std::ssize(values);
  return {std::move(values), first, last, count};
}

survey::Sequence up_to(const Value& step, double from, double to, std::int64_t most) {
  const double size = step.number();
  if ((to - from) * size < 0)
    step.refuse(fmt::format("{} to lead from {} to {}", to > from ? "positive" : "negative", from, to));
  const double steps = whole_steps(to - from, size);
  if (steps >= static_cast<double>(most)) {
    step.refuse(fmt::format("longer: it gives a count of {:.3g}, and the limit is {}", steps + 1, most));
  }
  const bool lands = steps > 0 && std::abs((to - from) / size - steps) <= step_rounding;
  return {
      .first = from, .last = lands ? to : from + steps * size, .count = static_cast<std::int64_t>(steps) + 1};
}

survey::Sequence evenly_spaced(const Section& section, std::int64_t most) {
  const double from = section.get("from", "0").number();
  const std::optional<Value> to = section.find("to");
  const std::optional<Value> step = section.find("step");
  const std::optional<Value> count = section.find("count");
  const int given = (to ? 1 : 0) + (step ? 1 : 0) + (count ? 1 : 0);
  if (given != 2)
    section.fail(fmt::format("give 'from' with two of 'to', 'step' and 'count', not {}", given));
  if (step && step->number() == 0) step->refuse("other than 0");
  if (!count) return up_to(*step, from, to->number(), most);

  const std::int64_t size = count->integer(1, most);
  const double last = to ? to->number() : from + step->number() * static_cast<double>(size - 1);
  if (size == 1 && last != from) count->warn(fmt::format("a count of 1 gives {} alone", from));
  return {.first = from, .last = size == 1 ? from : last, .count = size};
}

survey::Sequence read_any(const Value& value, std::int64_t most) {
  if (value.is_map()) return evenly_spaced(value.section({"from", "to", "step", "count"}), most);
  if (value.is_number()) return listed({value.number()});
  if (!value.is_list())
    value.refuse("a number, a list of numbers, or a range such as {from: 0, to: 90, count: 10}");
  std::vector<double> values;
  for (const Value& item : value.items(most)) values.push_back(item.number());
  return listed(std::move(values));
}

}  // namespace

survey::Sequence read_sequence(const Value& value, std::int64_t most) {
  survey::Sequence sequence = read_any(value, most);
  // A short sequence is known by its values, whichever way it was written.
  constexpr std::int64_t most_spelt_out = 100'000;
  Digest digest;
  digest.add(sequence.first).add(sequence.last).add(static_cast<double>(sequence.count));
  value.identify(digest.add(sequence.count <= most_spelt_out ? values_of(sequence) : sequence.listed).text());
  return sequence;
}

std::vector<double> values_of(const survey::Sequence& sequence) {
  std::vector<double> values(sequence.count);
  for (std::int64_t i = 0; i < sequence.count; ++i) values[i] = sequence[i];
  return values;
}

void match_lengths(const Section& section, std::vector<double>& x, std::vector<double>& z) {
  if (x.size() == 1) x = std::vector<double>(z.size(), x[0]);
  if (z.size() == 1) z = std::vector<double>(x.size(), z[0]);
  if (x.size() != z.size()) {
    section.fail(
        fmt::format("{} has {} values and z has {}; give as many of each, or a single number for one",
                    section.has("offset") ? "offset" : "x", x.size(), z.size()));
  }
}

double whole_steps(double span, double step) { return std::floor(span / step + step_rounding); }

}  // namespace raytrace::input
