#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "formats/picks/pick_columns.hpp"
#include "formats/picks/pick_file.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/table.hpp"

namespace raytrace::formats {
namespace {

/// With named stations a row has one number, so a row whose time is bad holds none, like a title.
void check_titles(const TableLayout& layout, const PickRequest& request) {
  if (layout.doubtful_title > 0) {
    refuse_line(request.file, layout.doubtful_title,
                "this is like the picks below, but its time is not a number; write one there, or put # "
                "before the line");
  }
  const bool is_header =
      layout.last_title == layout.header_line && std::ranges::any_of(layout.header, PickColumns::is_time);
  if (layout.last_title == 0 || is_header) return;
  request.log.warning(
      "{}:{}: taken for a title; if it is a pick, give it a time, and if not, put # before it",
      request.file.string(), layout.last_title);
}

/// Spreadsheets and pandas write a flag as a word.
bool is_valid_row(const Table& table, const Row& row, std::size_t column) {
  const std::string word = text::lower(row[column]);
  return word == "true" || (word != "false" && table.finite_number(row, column) != 0);
}

Headings pick_headings(const Table& table, const PickRequest& request) {
  const TableLayout& layout = table.layout();
  if (!request.columns.empty()) return given_headings(table, request.columns);
  if (layout.header_known) return layout.header;
  const Headings usual = {parse_heading("shot"), parse_heading("receiver"), parse_heading("t")};
  if (!layout.header.empty() || layout.width != usual.size()) {
    refuse("columns", request.file,
           "has no header that names shot, receiver and time; add one, or name each of its {} as in "
           "`columns: [shot, receiver, t]`. For pyGIMLi's or rayinvr's file, give format: sgt or rayinvr",
           text::counted(layout.width, "column"));
  }
  request.log.warning(
      "{}: has no header; the columns are read as shot, receiver and t in s unless `columns` says otherwise",
      request.file.string());
  return usual;
}

}  // namespace

PickFile read_pick_table(const PickRequest& request) {
  const Table table(
      request.file,
      {.least_numbers = 1, .is_header = PickColumns::is_header, .is_unit = PickColumns::is_unit});
  if (table.rows() > most_picks)
    refuse("file", request.file, "has {} rows, past the limit of {}; split the survey", table.rows(),
           most_picks);
  check_titles(table.layout(), request);
  const Headings headings = pick_headings(table, request);
  const PickColumns columns(headings, request.file, request.log);

  PickFile picks;
  picks.times.reserve(table.rows());
  picks.lines.reserve(table.rows());
  LabelCollector shots, receivers, shot_names, receiver_names, phases;
  table.for_each_row([&](const Row& row) {
    const auto collect = [&](LabelCollector& labels, std::size_t column, std::string_view noun) {
      if (row[column].empty())
        refuse_line(request.file, row.line, "names no {}; fill it in, or put # before the line", noun);
      labels.add(cell_text(row[column]), row.line);
    };
    table.check_width(row, headings.size());
    if (columns.valid && !is_valid_row(table, row, *columns.valid)) return;
    collect(shots, columns.shot, "shot");
    collect(receivers, columns.receiver, "receiver");
    if (columns.shot_name) shot_names.add(cell_text(row[*columns.shot_name]), row.line);
    if (columns.receiver_name) receiver_names.add(cell_text(row[*columns.receiver_name]), row.line);
    picks.times.push_back(columns.seconds(table.finite_number(row, columns.time)));
    picks.lines.push_back(row.line);
    if (columns.phase) collect(phases, *columns.phase, "phase");
    if (!columns.error) return;
    picks.errors.push_back(
        row[*columns.error].empty()
            ? std::numeric_limits<double>::quiet_NaN()
            : columns.error_seconds(table.number(row, *columns.error), picks.times.back()));
  });
  if (table.rows() == 0) refuse("file", request.file, "holds no picks; check that it was saved whole");
  report_invalid_rows(request.file, std::ssize(picks.times), table.rows(), request.log);
  picks.shots = std::move(shots).take();
  picks.receivers = std::move(receivers).take();
  picks.shot_names = std::move(shot_names).take();
  picks.receiver_names = std::move(receiver_names).take();
  picks.phases = std::move(phases).take();
  request.log.info("read {} from {}, line {} on: {}", text::counted(picks.times.size(), "pick"),
                   request.file.string(), table.layout().first_line, columns.description());
  return picks;
}

}  // namespace raytrace::formats
