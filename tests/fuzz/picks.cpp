#include <algorithm>
#include <cmath>

#include "formats/picks/pick_file.hpp"
#include "fuzz/scratch_input.hpp"

namespace raytrace::formats {
namespace {

constexpr std::string_view target = FUZZ_TARGET;

void check_rows(const LabelColumn& column, std::size_t rows, std::size_t choices) {
  require(column.rows.size() == rows);
  for (const int row : column.rows) require(row >= 0 && static_cast<std::size_t>(row) < choices);
}

void check_picks(unsigned options, const std::filesystem::path& file) {
  PickRequest request = {.file = file, .is_3d = (options & 2) != 0};
  if ((options & 1) != 0) request.columns = {"shot", "receiver", "t"};
  const PickFile picks = target == "sgt"  ? read_sgt(request)
                         : target == "tx" ? read_rayinvr_picks(request)
                                          : read_pick_table(request);
  const std::size_t rows = picks.times.size();
  require(rows > 0 && picks.lines.size() == rows && (picks.errors.empty() || picks.errors.size() == rows));
  require(std::ranges::all_of(picks.times, [](double time) { return std::isfinite(time); }));
  const auto& stations = picks.stations;
  check_rows(picks.shots, rows, stations ? stations->shots.x.size() : picks.shots.labels.size());
  check_rows(picks.receivers, rows, stations ? stations->receivers.x.size() : picks.receivers.labels.size());
  check_rows(picks.phases, picks.phases.labels.empty() ? 0 : rows, picks.phases.labels.size());
}

}  // namespace
}  // namespace raytrace::formats

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return raytrace::read_as_file(data, size, raytrace::formats::check_picks);
}
