#include <algorithm>
#include <map>
#include <numeric>

#include "base/text.hpp"
#include "input/limits.hpp"
#include "input/look_up.hpp"
#include "input/picks.hpp"

// Which phases a pick may be.
namespace raytrace::input {
namespace {

using PhaseGroup = std::vector<int>;

/// 1, 01 and 1.0 are one code.
std::string standard_code(const std::string& code) {
  const std::optional<std::int64_t> number = text::parse_integer(code);
  return number ? std::to_string(*number) : code;
}

class PhaseGrouper {
 public:
  PhaseGrouper(const Section& section, const std::vector<survey::Phase>& phases) : section_(section) {
    for (const survey::Phase& phase : phases) names_.push_back(phase.name);
    if (const std::optional<Value> codes = section.find("phases")) read_codes(*codes);
  }

  /// For picks that do not each say what they are.
  PickPhases all_alike() const {
    if (section_.has("phases"))
      section_.blame("phases").fail(
          "the picks have no phase column for this to map; remove it, or give `phase`");
    if (const std::optional<Value> phase = section_.find("phase")) return {{read_group(*phase)}, {0}};
    if (names_.size() > 1)
      section_.log().info("picks: they name no phase, so each is compared with the earliest of all {}",
                          names_.size());
    PhaseGroup all(names_.size());
    std::iota(all.begin(), all.end(), 0);
    return {{all}, {0}};
  }

  PickPhases by_label(const formats::LabelColumn& column) const {
    if (section_.has("file") && section_.has("phase"))
      section_.blame("phase").fail(
          "the file gives each pick's phase; remove this, or map them with `phases`");
    PickPhases made;
    std::map<PhaseGroup, int> numbers;
    const bool by_index = are_indices(column);
    for (const formats::Label& label : column.labels) {
      const PhaseGroup group = by_index ? PhaseGroup{*index_of(label)} : group_of(label);
      if (group.empty()) {
        made.of_label.push_back(PickPhases::left_out);
        continue;
      }
      const auto [entry, is_new] = numbers.try_emplace(group, static_cast<int>(numbers.size()));
      if (is_new) made.groups.push_back(group);
      made.of_label.push_back(entry->second);
    }
    if (is_rayinvr()) report_codes(column, made);
    return made;
  }

 private:
  bool is_rayinvr() const { return section_.blame("format").is("rayinvr"); }

  std::optional<int> named(std::string_view name) const {
    const auto found = std::find(names_.begin(), names_.end(), name);
    return found == names_.end() ? std::nullopt : std::optional(static_cast<int>(found - names_.begin()));
  }

  std::optional<int> index_of(const formats::Label& label) const {
    const std::int64_t index = text::parse_integer(label.text).value_or(-1);
    return index >= 0 && index < std::ssize(names_) ? std::optional(static_cast<int>(index)) : std::nullopt;
  }

  /// Lists may hold the numbers of /arrivals/phase. In a file, numbers are likelier some program's codes.
  bool are_indices(const formats::LabelColumn& column) const {
    return !section_.has("file") && codes_.empty() &&
           std::ranges::all_of(column.labels,
                               [&](const auto& label) { return index_of(label).has_value(); }) &&
           !std::ranges::all_of(column.labels,
                                [&](const auto& label) { return named(label.text).has_value(); });
  }

  /// A name, or a list of them.
  PhaseGroup read_group(const Value& value) const {
    PhaseGroup group;
    for (const Value& item : value.one_or_more(limits::phases)) {
      const std::string name = item.name();
      const std::optional<int> phase = named(name);
      if (!phase) item.fail(fmt::format("no phase is called '{}'; {}", name, suggest(name, names_)));
      group.push_back(*phase);
    }
    std::sort(group.begin(), group.end());
    group.erase(std::unique(group.begin(), group.end()), group.end());
    return group;
  }

  void read_codes(const Value& map) {
    std::vector<Node>& entries = map.node().children;
    if (!map.is_map() || entries.empty())
      map.refuse("a map from codes to phases, such as {1: Pg, 2: [PmP, Pn]}");
    if (std::ssize(entries) > limits::phases)
      map.refuse(fmt::format("a map of at most {} codes", limits::phases));
    for (Node& entry : entries) {
      const Value names(map.reading(), entry, fmt::format("{}.{}", map.path(), text::excerpt(entry.key)));
      if (is_rayinvr() && !text::parse_integer(entry.key))
        names.fail("the codes of tx.in are whole numbers; give one");
      entry.rank = static_cast<int>(&entry - entries.data());
      if (!codes_.emplace(standard_code(entry.key), read_group(names)).second)
        names.fail("this code is given twice; keep one");
    }
  }

  /// Empty for a code of tx.in that is left out.
  PhaseGroup group_of(const formats::Label& label) const {
    if (const auto code = codes_.find(standard_code(label.text)); code != codes_.end()) return code->second;
    if (is_rayinvr()) return {};
    if (const std::optional<int> phase = named(label.text)) return {*phase};
    const std::string shown = text::excerpt(label.text);
    refuse_row(section_, "phase", label.line,
               fmt::format("no phase is called '{0}'; {1} To use a code, map it as in phases: {{{0}: NAME}}",
                           shown, ended(suggest(label.text, names_))));
  }

  static std::string ended(const std::string& advice) {
    return advice.ends_with('?') ? advice : advice + ".";
  }

  void report_codes(const formats::LabelColumn& column, const PickPhases& made) const {
    Words codes;
    for (std::size_t i = 0; i < column.labels.size(); ++i) {
      if (made.of_label[i] == PickPhases::left_out) codes.push_back(column.labels[i].text);
    }
    if (codes.empty()) return;
    const std::string unmapped = text::excerpt(text::joined(codes, ", "));
    if (made.groups.empty()) {
      section_.blame("phases").fail(
          fmt::format("say which phases the file's codes ({}) are, as in phases: {{{}: {}}}", unmapped,
                      column.labels.front().text, names_.front()));
    }
    const auto count = std::ranges::count_if(
        column.rows, [&](int label) { return made.of_label[label] == PickPhases::left_out; });
    section_.log().info("picks: {} left out, as `phases` does not map their codes ({})",
                        text::counted(count, "is", "are"), unmapped);
  }

  const Section& section_;
  Words names_;
  std::map<std::string, PhaseGroup> codes_;
};

}  // namespace

PickPhases read_pick_phases(const Section& section, const formats::LabelColumn& column,
                            const std::vector<survey::Phase>& phases) {
  const PhaseGrouper grouper(section, phases);
  return column.rows.empty() ? grouper.all_alike() : grouper.by_label(column);
}

}  // namespace raytrace::input
