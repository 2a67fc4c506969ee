#include <limits>

#include "formats/picks/pick_columns.hpp"
#include "formats/picks/pick_file.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/table.hpp"

namespace raytrace::formats {
namespace {

Headings pick_headings(const Table& table, const PickRequest& request) {
  const TableLayout& layout = table.layout();
  if (!request.columns.empty()) return given_headings(table, request.columns);
  if (layout.header_known) return layout.header;
  const Headings usual = {parse_heading("shot"), parse_heading("receiver"), parse_heading("t")};
  if (!layout.header.empty() || layout.width != usual.size()) {
    refuse("columns", request.file,
           "has no header that names shot, receiver and time; add one, or name each of its {} columns as in "
           "`columns: [shot, receiver, t]`. For pyGIMLi's or rayinvr's file, give format: sgt or rayinvr",
           layout.width);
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
  const Headings headings = pick_headings(table, request);
  const PickColumns columns(headings, request.file, request.log);

  PickFile picks;
  picks.times.reserve(table.rows());
  picks.lines.reserve(table.rows());
  LabelCollector shots, receivers, phases;
  table.for_each_row([&](const Row& row) {
    const auto collect = [&](LabelCollector& labels, std::size_t column, std::string_view noun) {
      if (row[column].empty())
        refuse_line(request.file, row.line, "names no {}; fill it in, or put # before the line", noun);
      labels.add(cell_text(row[column]), row.line);
    };
    table.check_width(row, headings.size());
    collect(shots, columns.shot, "shot");
    collect(receivers, columns.receiver, "receiver");
    picks.times.push_back(columns.seconds(table.finite_number(row, columns.time)));
    picks.lines.push_back(row.line);
    if (columns.phase) collect(phases, *columns.phase, "phase");
    if (!columns.error) return;
    picks.errors.push_back(
        row[*columns.error].empty()
            ? std::numeric_limits<double>::quiet_NaN()
            : columns.error_seconds(table.number(row, *columns.error), picks.times.back()));
  });
  if (picks.times.empty()) refuse("file", request.file, "holds no picks; check that it was saved whole");
  picks.shots = std::move(shots).take();
  picks.receivers = std::move(receivers).take();
  picks.phases = std::move(phases).take();
  request.log.info("read {} picks from {}, line {} on: {}", picks.times.size(), request.file.string(),
                   table.layout().first_line, columns.description());
  return picks;
}

}  // namespace raytrace::formats
