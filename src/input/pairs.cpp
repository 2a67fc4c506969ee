#include <algorithm>

#include "formats/tables/point_table.hpp"
#include "input/digest.hpp"
#include "input/input_file.hpp"
#include "input/look_up.hpp"
#include "input/sections.hpp"

namespace raytrace::input {

std::vector<std::pair<int, int>> read_pairs(const Value& value, const survey::Survey& survey) {
  using formats::PairRow;
  const Section section = value.section({"file", "columns", "by"});
  if (survey.receivers.size() == 0) section.fail("there are no receivers to pair with; add receivers");
  const Value file = section.get("file", "pairs.csv");
  const std::filesystem::path path = file.file();
  const std::vector<std::string> columns = read_column_names(section);
  const std::vector<PairRow> rows =
      read_input(section, [&] { return formats::read_pairs(path, columns, value.log()); });
  if (rows.empty()) file.fail(fmt::format("{} lists no pairs; add some, or leave pairs out", path.string()));
  const auto points_in = [&](std::string PairRow::*cell, const survey::Points& points,
                             std::string_view noun) {
    formats::LabelCollector labels;
    for (const PairRow& row : rows) labels.add(row.*cell, row.line);
    return look_up(section, std::move(labels).take(), points, noun, Ambiguity::warn);
  };
  const std::vector<int> shots = points_in(&PairRow::shot, survey.shots, "shot");
  const std::vector<int> receivers = points_in(&PairRow::receiver, survey.receivers, "receiver");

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
