#include "input/look_up.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"

namespace raytrace::input {
namespace {

/// Finds shots or receivers by index or by name.
class Directory {
 public:
  static constexpr int none = -1;

  explicit Directory(const survey::Points& points) : count_(points.size()) {
    for (int i = 0; i < std::ssize(points.names); ++i) {
      enter(indices_, points.names[i], i);
      if (const std::optional<std::int64_t> number = text::parse_integer(points.names[i]))
        enter(numbered_, *number, i);
    }
  }

  int by_index(const std::string& cell) const {
    const std::optional<std::int64_t> index = text::parse_integer(cell);
    return index && *index >= 0 && *index < count_ ? static_cast<int>(*index) : none;
  }

  /// A name that two points share finds neither. Programs rewrite names that are numbers, so 1.0 and 01 find
  /// the name 1, unless they are names themselves.
  int by_name(const std::string& cell) const {
    if (const auto entry = indices_.find(cell); entry != indices_.end()) return entry->second;
    const std::optional<std::int64_t> number = text::parse_integer(cell);
    const auto entry = number ? numbered_.find(*number) : numbered_.end();
    return entry == numbered_.end() ? none : entry->second;
  }

 private:
  template <class Map>
  static void enter(Map& map, const typename Map::key_type& key, int index) {
    const auto [entry, is_new] = map.emplace(key, index);
    if (!is_new) entry->second = none;
  }

  std::int64_t count_;
  std::unordered_map<std::string_view, int> indices_;
  std::unordered_map<std::int64_t, int> numbered_;
};

/// What a column's cells are. `either` is indices if they all can be, and else names.
enum class By { index, name, either };

/// One word for both columns, or {shot: ..., receiver: ...}.
By read_by(const Section& section, std::string_view column) {
  std::optional<Value> by = section.find("by");
  if (by && by->is_map()) by = by->section({"shot", "receiver"}).find(column);
  return by ? static_cast<By>(by->choice({"index", "name"})) : By::either;
}

std::string look_up_remedy(By by, const survey::Points& points, std::string_view noun) {
  const std::string indices = fmt::format("give indices from 0 to {}", points.size() - 1);
  if (by == By::name && points.names.empty())
    return fmt::format("the {0}s have no names, so name them, or use by: {{{0}: index}}", noun);
  if (by == By::name) return "give names that belong to one point each";
  if (points.names.empty()) return indices;
  return indices +
         (by == By::index ? ", or use by: name" : " throughout, or names that belong to one point each");
}

}  // namespace

void refuse_row(const Section& section, std::string_view key, std::int64_t line, std::string_view fault) {
  if (const std::optional<Value> file = section.find("file"))
    file->fail(fmt::format("{}:{}: {}", file->text(), line, fault));
  section.blame(key).fail(fmt::format("at index {}: {}", line, fault));
}

std::vector<int> look_up(const Section& section, const formats::LabelColumn& column,
                         const survey::Points& points, std::string_view noun, Ambiguity ambiguity) {
  const By by = read_by(section, noun);
  const Directory directory(points);
  std::vector<int> indexed;
  std::vector<int> named;
  for (const formats::Label& label : column.labels) {
    indexed.push_back(by == By::name ? Directory::none : directory.by_index(label.text));
    named.push_back(by == By::index ? Directory::none : directory.by_name(label.text));
  }
  const auto found = [](const std::vector<int>& all) {
    return static_cast<std::size_t>(std::find(all.begin(), all.end(), Directory::none) - all.begin());
  };
  const std::size_t all = column.labels.size();
  if (const std::size_t most = std::max(found(indexed), found(named)); most < all) {
    const formats::Label& label = column.labels[most];
    refuse_row(section, noun, label.line,
               fmt::format("there is no {} '{}'; {}", noun, text::excerpt(label.text),
                           look_up_remedy(by, points, noun)));
  }
  if (ambiguity != Ambiguity::accept && found(indexed) == all && found(named) == all && named != indexed) {
    const Value key = section.blame(section.has("file") ? "file" : noun);
    constexpr std::string_view remedy = "say which they are with by: index or by: name";
    if (ambiguity == Ambiguity::refuse)
      key.fail(fmt::format("the {} column's numbers could be indices from 0 or names; {}", noun, remedy));
    key.warn(fmt::format("the {} column is read as indices from 0, though its numbers are names too; {}",
                         noun, remedy));
  }
  const std::vector<int>& of_label = found(indexed) == all ? indexed : named;
  std::vector<int> of_row(column.rows.size());
  std::transform(column.rows.begin(), column.rows.end(), of_row.begin(),
                 [&](int label) { return of_label[label]; });
  return of_row;
}

std::vector<int> look_up(const Section& section, const formats::LabelColumn& column,
                         const formats::LabelColumn& names, const std::vector<std::int64_t>& lines,
                         const survey::Points& points, std::string_view noun) {
  if (names.labels.empty()) return look_up(section, column, points, noun, Ambiguity::refuse);
  const Directory directory(points);
  std::vector<int> named;
  named.reserve(names.labels.size());
  for (const formats::Label& label : names.labels) named.push_back(directory.by_name(label.text));
  const bool are_all_known = std::ranges::count(named, Directory::none) == 0;
  std::vector<int> of_row =
      look_up(section, column, points, noun, are_all_known ? Ambiguity::accept : Ambiguity::refuse);
  for (std::size_t row = 0; row < of_row.size(); ++row) {
    const int point = named[names.rows[row]];
    if (point == Directory::none || point == of_row[row]) continue;
    refuse_row(
        section, noun, lines[row],
        fmt::format(
            "the {0} column gives {0} {1}, but '{2}' is the name of {0} {3}; remove the column that is "
            "wrong, or use by: name if both hold names",
            noun, of_row[row], text::excerpt(points.names[point]), point));
  }
  return of_row;
}

}  // namespace raytrace::input
