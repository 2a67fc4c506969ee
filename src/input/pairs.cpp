#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "formats/tables/point_table.hpp"
#include "input/digest.hpp"
#include "input/input_file.hpp"
#include "input/sections.hpp"

namespace raytrace::input {
namespace {

using formats::PairRow;

/// Finds shots or receivers by index or by name.
class Directory {
 public:
  static constexpr int none = -1;

  explicit Directory(const survey::Points& points) : count_(points.size()) {
    for (int i = 0; i < std::ssize(points.names); ++i) {
      const auto [entry, is_new] = indices_.emplace(points.names[i], i);
      if (!is_new) entry->second = none;
    }
  }

  int by_index(const std::string& cell) const {
    const std::optional<std::int64_t> index = text::parse_integer(cell);
    return index && *index >= 0 && *index < count_ ? static_cast<int>(*index) : none;
  }

  /// A name that two points share finds neither.
  int by_name(const std::string& cell) const {
    const auto entry = indices_.find(cell);
    return entry == indices_.end() ? none : entry->second;
  }

 private:
  std::int64_t count_;
  std::unordered_map<std::string_view, int> indices_;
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

std::vector<int> look_up(const Section& section, const std::vector<PairRow>& rows,
                         std::string PairRow::*column, const survey::Points& points, std::string_view noun) {
  const By by = read_by(section, noun);
  const Value file = section.blame("file");
  const Directory directory(points);
  std::vector<int> indexed;
  std::vector<int> named;
  for (const PairRow& row : rows) {
    indexed.push_back(by == By::name ? Directory::none : directory.by_index(row.*column));
    named.push_back(by == By::index ? Directory::none : directory.by_name(row.*column));
  }
  const auto found = [](const std::vector<int>& all) {
    return static_cast<std::size_t>(std::find(all.begin(), all.end(), Directory::none) - all.begin());
  };
  if (found(indexed) == rows.size()) {
    if (found(named) == rows.size() && named != indexed) {
      file.warn(
          fmt::format("the {} column is read as indices from 0, though its numbers are names too; say which "
                      "they are with "
                      "by: index or by: name",
                      noun));
    }
    return indexed;
  }
  if (found(named) == rows.size()) return named;
  const PairRow& row = rows[std::max(found(indexed), found(named))];
  file.fail(fmt::format("{}:{}: there is no {} '{}'; {}", file.text(), row.line, noun,
                        text::excerpt(row.*column), look_up_remedy(by, points, noun)));
}

}  // namespace

std::vector<std::pair<int, int>> read_pairs(const Value& value, const survey::Survey& survey) {
  const Section section = value.section({"file", "columns", "by"});
  if (survey.receivers.size() == 0) section.fail("there are no receivers to pair with; add receivers");
  const Value file = section.get("file", "pairs.csv");
  const std::filesystem::path path = file.file();
  const std::vector<std::string> columns = read_column_names(section);
  const std::vector<PairRow> rows =
      read_input(section, [&] { return formats::read_pairs(path, columns, value.log()); });
  if (rows.empty()) file.fail(fmt::format("{} lists no pairs; add some, or leave pairs out", path.string()));
  const std::vector<int> shots = look_up(section, rows, &PairRow::shot, survey.shots, "shot");
  const std::vector<int> receivers = look_up(section, rows, &PairRow::receiver, survey.receivers, "receiver");

  std::vector<std::pair<int, int>> pairs;
  for (std::size_t i = 0; i < rows.size(); ++i) pairs.emplace_back(shots[i], receivers[i]);
  std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  if (pairs.size() < rows.size())
    value.log().info("pairs: {} repeated rows count once", rows.size() - pairs.size());
  value.identify(Digest().add(std::as_bytes(std::span(pairs))).text());
  return pairs;
}

}  // namespace raytrace::input
