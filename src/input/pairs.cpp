#include <algorithm>

#include "base/text.hpp"
#include "formats/sps/sps.hpp"
#include "formats/tables/point_table.hpp"
#include "input/digest.hpp"
#include "input/input_file.hpp"
#include "input/look_up.hpp"
#include "input/sections.hpp"
#include "input/sps_pairs.hpp"

namespace raytrace::input {
namespace {

std::vector<std::pair<int, int>> read_pair_table(const Section& section, const survey::Survey& survey) {
  using formats::PairRow;
  const Value file = section.blame("file");
  const std::filesystem::path path = file.file();
  const std::vector<std::string> columns = read_column_names(section);
  const std::vector<PairRow> rows =
      read_input(section, [&] { return formats::read_pairs(path, columns, section.log()); });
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
  return pairs;
}

}  // namespace

std::vector<std::pair<int, int>> read_pairs(const Value& value, const survey::Survey& survey) {
  const Section section = value.section({"file", "columns", "by"});
  if (survey.receivers.size() == 0) section.fail("there are no receivers to pair with; add receivers");
  const Value file = section.get("file", "pairs.csv");
  const bool is_sps = read_input(section, [&] { return formats::is_sps(file.file()); });
  std::vector<std::pair<int, int>> pairs =
      is_sps ? read_sps_pairs(section, survey) : read_pair_table(section, survey);
  const std::size_t rows = pairs.size();
  std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  if (pairs.size() < rows)
    value.log().info("pairs: {} once",
                     text::counted(rows - pairs.size(), "repeated row counts", "repeated rows count"));
  value.identify(Digest().add(std::as_bytes(std::span(pairs))).text());
  return pairs;
}

}  // namespace raytrace::input
