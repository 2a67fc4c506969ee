#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "formats/picks/pick_file.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/cells.hpp"
#include "formats/text_lines.hpp"
#include "formats/unit_names.hpp"

// tx.in (Zelt and Smith 1992), in km and s, and in Fortran's 3F10.3, I10. "x +-1 0 0" starts a shot's picks
// to its right or left; a pick is "x t error code"; the code -1 ends the file.
namespace raytrace::formats {
namespace {

struct TxRow {
  double x, time, error;
  std::int64_t code;
};

constexpr std::size_t tx_fields = 4;

std::optional<TxRow> tx_row_of(const Cells& cells) {
  if (cells.size() != tx_fields) return std::nullopt;
  std::array<double, tx_fields - 1> numbers = {};
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = read_point_number(cells[i]).value_or(NAN);
    if (!std::isfinite(numbers[i])) return std::nullopt;
  }
  const std::optional<std::int64_t> code = text::parse_integer(cells.back());
  if (!code) return std::nullopt;
  return TxRow{numbers[0], numbers[1], numbers[2], *code};
}

/// Between blanks, or else by column: wide numbers touch.
std::optional<TxRow> parse_tx_row(std::string_view line, Cells& cells) {
  split_cells(line, blanks, cells);
  if (const std::optional<TxRow> row = tx_row_of(cells)) return row;
  constexpr std::size_t field_width = 10;
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  if (line.size() != tx_fields * field_width) return std::nullopt;
  cells.clear();
  for (std::size_t i = 0; i < tx_fields; ++i)
    cells.push_back(text::trim(line.substr(i * field_width, field_width)));
  return tx_row_of(cells);
}

/// Numbers stations by their x, as they first appear.
class StationsByX {
 public:
  int number_of(double x, std::int64_t line) {
    const auto [entry, is_new] = numbers_.try_emplace(x, static_cast<int>(numbers_.size()));
    if (is_new) {
      points_.x.push_back(x);
      points_.lines.push_back(line);
    }
    return entry->second;
  }

  const PointTable& as_they_appear() const { return points_; }

  /// Renumbers `rows` to match.
  PointTable by_rising_x(std::vector<int>& rows) const {
    PointTable sorted;
    std::vector<int> places(numbers_.size());
    for (const auto& [x, number] : numbers_) {
      places[number] = static_cast<int>(sorted.x.size());
      sorted.x.push_back(x);
      sorted.lines.push_back(points_.lines[number]);
    }
    for (int& row : rows) row = places[row];
    return sorted;
  }

 private:
  std::map<double, int> numbers_;
  PointTable points_;
};

bool next_tx_line(TextLines& lines) {
  while (lines.next()) {
    if (!is_empty_row(lines.line()) && !comment_in(lines.line())) return true;
  }
  return false;
}

}  // namespace

PickFile read_rayinvr_picks(const PickRequest& request) {
  const std::filesystem::path& file = request.file;
  PickFile picks;
  StationsByX shots, receivers;
  LabelCollector codes;
  std::optional<int> shot;
  bool ended = false;
  Cells cells;
  TextLines lines(file);
  while (next_tx_line(lines)) {
    const std::int64_t line = lines.number();
    const std::optional<TxRow> row = parse_tx_row(lines.line(), cells);
    const double x = row ? convert_length(row->x, LengthUnit::km, request.survey_units) + 0.0 : NAN;
    if (!row || !std::isfinite(x)) {
      refuse_line(
          file, line,
          "'{}' is not x, time, error and a whole code; write those four, each 10 wide or between blanks",
          text::excerpt(text::trim(lines.line())));
    }
    if (ended = row->code == -1; ended) break;
    if (row->code == 0) {
      if (std::abs(row->time) != 1) {
        refuse_line(
            file, line,
            "the code 0 starts a shot, whose second number is 1 or -1, not {}; give a pick another code",
            row->time);
      }
      shot = shots.number_of(x, line);
      continue;
    }
    if (!shot)
      refuse_line(file, line, "this pick has no shot; put a line 'X 1 0 0' above it, with the shot's x");
    if (std::ssize(picks.times) == most_picks)
      refuse_line(file, line, "the picks are past the limit of {}; split the survey", most_picks);
    picks.shots.rows.push_back(*shot);
    picks.receivers.rows.push_back(receivers.number_of(x, line));
    codes.add(std::to_string(row->code), line);
    picks.times.push_back(row->time);
    picks.errors.push_back(row->error);
    picks.lines.push_back(line);
  }
  if (picks.times.empty()) refuse("file", file, "holds no picks; check that it is the right file");
  if (!ended) {
    request.log.warning("{}: has no last line with the code -1, so it may have been cut short",
                        file.string());
  } else if (next_tx_line(lines)) {
    request.log.warning("{}:{}: this and the rest follow the code -1, which ends the file, and are not read",
                        file.string(), lines.number());
  }
  picks.phases = std::move(codes).take();
  picks.stations = {shots.as_they_appear(), receivers.by_rising_x(picks.receivers.rows)};
  request.log.info("read {} of {} at {} from {}", text::counted(picks.times.size(), "pick"),
                   text::counted(picks.stations->shots.x.size(), "shot"),
                   text::counted(picks.stations->receivers.x.size(), "receiver"), file.string());
  return picks;
}

}  // namespace raytrace::formats
