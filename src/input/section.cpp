#include <algorithm>

#include "base/text.hpp"
#include "input/resolved.hpp"
#include "input/value.hpp"

namespace raytrace::input {

Section::Section(const Value& map, Words keys) : Value(map), keys_(std::move(keys)) {
  if (node().kind == Node::Kind::null) node().kind = Node::Kind::map;
  if (!is_map()) refuse(fmt::format("a map with keys among {}", text::one_of(keys_)));
  for (Node& entry : node().children) {
    const auto known = std::find(keys_.begin(), keys_.end(), entry.key);
    if (known == keys_.end()) refuse_key(entry);
    entry.rank = static_cast<int>(known - keys_.begin());
  }
  // Values point into the tree, so adding defaults must not move the entries.
  node().children.reserve(keys_.size());
}

std::optional<Value> Section::find(std::string_view key) const {
  Node* entry = node().child(key);
  if (entry == nullptr) return std::nullopt;
  return value_of(*entry);
}

Value Section::get(std::string_view key, std::string_view example) const {
  if (const std::optional<Value> value = find(key)) return *value;
  fail(fmt::format("the key '{}' is missing; add it, as in {}: {}", key, key, example));
}

Value Section::get_or(std::string_view key, const std::string& yaml) const {
  if (const std::optional<Value> value = find(key)) return *value;
  Node& entry = node().children.emplace_back(Node{.line = node().line, .source = node().source});
  entry.key = key;
  entry.rank = static_cast<int>(std::find(keys_.begin(), keys_.end(), key) - keys_.begin());
  Value value = value_of(entry);
  value.replace(yaml);
  return value;
}

Value Section::get_or(std::string_view key, double number) const { return get_or(key, spell(number)); }

Value Section::blame(std::string_view key) const {
  return find(key).value_or(Value(reading(), node(), path_to(key)));
}

void Section::refuse_key(Node& entry) const {
  const Value place(reading(), entry, path());
  const std::string key = text::excerpt(entry.key);
  if (!reading().is_3d && (key == "y" || key == "grid" || key == "frame")) refuse_in_2d(place, key);
  std::string remedy = suggest(entry.key, keys_);
  if (entry.kind == Node::Kind::null && key.find(':') != std::string::npos) {
    remedy = "put a space after the colon";
  } else if (entry.kind == Node::Kind::null && text::parse_number(key)) {
    remedy = fmt::format("write the decimals of {} with a point, not a comma",
                         &entry == node().children.data() ? "numbers" : (&entry - 1)->key);
  }
  place.fail(fmt::format("unknown key '{}'; {}", key, remedy));
}

Value Section::value_of(Node& entry) const { return {reading(), entry, path_to(entry.key)}; }

std::string Section::path_to(std::string_view key) const {
  return path().empty() ? std::string(key) : fmt::format("{}.{}", path(), key);
}

void refuse_in_2d(const Value& place, std::string_view key) {
  place.fail(
      fmt::format("the key '{}' is for 3-D, and this survey is 2-D; remove it, or make the survey 3-D with "
                  "model.y, as in y: [0, 3000]",
                  key));
}

std::string suggest(std::string_view word, const Words& known) {
  if (const auto nearest = text::nearest_word(word, known))
    return fmt::format("did you mean '{}'?", *nearest);
  constexpr std::size_t most_listed = 24;  // every key of any section, but not a thousand layers
  if (known.size() <= most_listed) return fmt::format("here it can be {}", text::one_of(known));
  return fmt::format("here it can be {}, among others",
                     text::one_of({known.begin(), known.begin() + most_listed}));
}

}  // namespace raytrace::input
