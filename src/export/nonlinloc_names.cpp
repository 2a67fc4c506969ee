#include "export/nonlinloc_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace raytrace::exports {
namespace {

/// What a kind of name must keep to.
struct LabelRule {
  std::string_view kind;
  std::size_t most_bytes = 0;  ///< NonLinLoc overruns its buffer with more
  std::string_view banned;     ///< characters
  std::string_view reserved;   ///< a name
};

/// NonLinLoc falls back on DEFAULT's grid for any station, and its usual build swaps that grid's bytes.
constexpr LabelRule station_rule = {.kind = "shot", .most_bytes = 63, .banned = "/", .reserved = "DEFAULT"};
/// With a dot, phase P.a at station b would share its files with phase P at station a.b.
constexpr LabelRule phase_rule = {.kind = "phase", .most_bytes = 31, .banned = "/."};

/// Empty if the name will do. NonLinLoc reads a label as one word, and makes a file's name of it.
std::string label_fault(std::string_view name, const LabelRule& rule) {
  if (name.size() > rule.most_bytes) return fmt::format("has more than {} bytes", rule.most_bytes);
  if (std::any_of(name.begin(), name.end(), [](unsigned char byte) { return byte <= ' '; }))
    return "holds a blank";
  if (const std::size_t at = name.find_first_of(rule.banned); at != std::string_view::npos)
    return fmt::format("holds '{}'", name[at]);
  return name == rule.reserved ? "is reserved for stations that have no grid" : "";
}

void warn_of_case(const Log& log, const LabelRule& rule, const std::vector<std::string>& labels) {
  std::unordered_map<std::string, std::string_view> spellings;
  for (const std::string& label : labels) {
    const auto [earlier, is_new] = spellings.emplace(text::caseless(label), label);
    if (is_new) continue;
    return log.warning(
        "the {}s '{}' and '{}' differ only in case, so on a disk that ignores it, as those of macOS and "
        "Windows do, one's grids replace the other's; for such a disk rename one in the survey and trace "
        "again",
        rule.kind, earlier->second, label);
  }
}

/// A label for each of `count`: its name, or else its number.
std::vector<std::string> labels_of(const Log& log, const store::ResultFile& result, const LabelRule& rule,
                                   std::int64_t count) {
  std::vector<std::string> labels = result.strings(fmt::format("{}s/name", rule.kind));
  labels.resize(count);
  std::unordered_map<std::string_view, std::int64_t> owners;
  for (std::int64_t i = 0; i < count; ++i) {
    if (labels[i].empty()) labels[i] = std::to_string(i);
    std::string fault = label_fault(labels[i], rule);
    if (const auto [owner, is_new] = owners.emplace(labels[i], i); !is_new)
      fault = fmt::format("is also that of {} {}", rule.kind, owner->second);
    if (fault.empty()) continue;
    throw InputError(
        fmt::format("{0}: '{1}' cannot name the NonLinLoc grids of {2} {3}, as it {4}; rename the {2} in the "
                    "survey and trace again",
                    result.path().string(), text::excerpt(labels[i]), rule.kind, i, fault));
  }
  warn_of_case(log, rule, labels);
  return labels;
}

}  // namespace

NonLinLocNames::NonLinLocNames(const Log& log, const store::ResultFile& result,
                               const std::filesystem::path& file)
    : root_((file.parent_path() / file.stem()).string()),
      phases_(labels_of(log, result, phase_rule, result.column("tables/phase").rows())),
      stations_(labels_of(log, result, station_rule, result.column("shots/x").rows())) {}

std::filesystem::path NonLinLocNames::header(std::int64_t shot, std::int64_t phase) const {
  return fmt::format("{}.{}.{}.time.hdr", root_, phases_.at(phase), station(shot));
}

std::filesystem::path NonLinLocNames::buffer(std::int64_t shot, std::int64_t phase) const {
  return header(shot, phase).replace_extension(".buf");
}

}  // namespace raytrace::exports
