#include "products/search_budget.hpp"

#include <algorithm>
#include <cmath>

#include "base/memory.hpp"
#include "products/arrival.hpp"
#include "products/tables.hpp"
#include "search/fan/two_point.hpp"
#include "survey/lattice.hpp"

namespace raytrace::products {
namespace {

constexpr double megabyte = 1 << 20;
/// With less than this for its rays and tubes, a worker would spend its time starting launches.
constexpr double least_working_bytes = 4 * megabyte;
/// A table is made in parts no smaller than this, since each part costs a whole search.
constexpr double least_table_part = 16 * megabyte;
/// What lets a worker search at full speed in a rough model: on a CPU one or two fans with their rays'
/// points, and on a GPU the tubes of the fans that fill it.
constexpr double ample_for_a_core = 96 * megabyte;
constexpr double ample_for_a_stream = 256 * megabyte;
constexpr double queued_share = 0.125;  ///< a search sends little, and only at its end
constexpr double open_share = 1.0 / 3;  ///< of a fan's rays, in its largest round
constexpr double likely_rays_a_receiver = 4;

/// The likely bytes of one shot and phase.
struct FanBytes {
  double table, points, tubes, found;

  FanBytes(const survey::Survey& survey, const search::FanSettings& settings) {
    const survey::Output& output = survey.output;
    const double open = open_share * settings.likely_rays;
    table = output.has_tables_by(survey::Method::rays) ? bytes_of_a_table(*output.tables) : 0;
    points = open * settings.likely_points * sizeof(kernels::RayPoint);
    tubes = 2 * open * search::FanSearch::bytes_a_tube;  // the lists, and one part of them as kernels take it
    found = !output.has_arrivals_by(survey::Method::rays)
                ? 0
                : likely_rays_a_receiver * survey.receivers_a_shot() * search::TwoPointSearch::bytes_a_ray;
  }
};

}  // namespace

SearchBudget::SearchBudget(const survey::Survey& survey, const search::FanSettings& settings,
                           const kernels::Capacity& capacity, const run::Memory& memory, std::int64_t shots) {
  const bool on_host = capacity.device_bytes == 0;
  const auto phases = static_cast<double>(survey.phases.size());
  const FanBytes fan(survey, settings);

  // A shot's arrivals are sorted together, so they cannot be divided. Nor can the solver's lattice.
  const double arrivals =
      fan.found == 0
          ? 0
          : survey.receivers_a_shot() * (phases * sizeof(Arrival) + search::TwoPointSearch::bytes_a_ray);
  const double solver = survey.output.uses_solver()
                            ? survey::solver_share * survey::least_memory(survey, survey.trace.spacing.length)
                            : 0;
  const double table_on_host = on_host ? fan.table : 0;
  const double wanted_workers =
      std::min<double>(capacity.workers, static_cast<double>(std::max<std::int64_t>(shots, 1)));
  auto total = static_cast<double>(memory.bytes);
  if (memory.is_default) {
    const double ample = (on_host ? ample_for_a_core : ample_for_a_stream) + table_on_host + arrivals;
    total =
        std::max(total, std::min(wanted_workers * ample + solver, static_cast<double>(machine_memory()) / 2));
  }
  queued = queued_share * total;
  const double for_workers = total - queued - solver;
  workers = static_cast<int>(
      std::clamp(for_workers / (least_working_bytes + table_on_host + arrivals), 1.0, wanted_workers));
  const double host = std::max(for_workers / workers - arrivals, least_working_bytes);
  const double device = on_host ? host : static_cast<double>(capacity.device_bytes);

  const double fit =
      on_host ? host / (fan.table + fan.points + fan.tubes + fan.found)
              : std::min(device / (fan.table + fan.points / open_share), host / (fan.tubes + fan.found));
  const double shots_a_worker = std::ceil(static_cast<double>(shots) / workers);
  fans = static_cast<int>(
      std::max(1.0, std::min(fit, phases * std::min<double>(capacity.shots_a_search, shots_a_worker))));

  const double tables = std::min(fans * fan.table, std::max(device - least_working_bytes, least_table_part));
  columns = fan.table == 0 ? 0 : survey.output.tables->nodes.x.count;
  if (tables < fan.table)
    columns = std::max<std::int64_t>(
        1, static_cast<std::int64_t>(static_cast<double>(columns) * tables / fan.table));

  // The rest goes to each part by its likely need.
  const double rest = std::max(device - tables, least_working_bytes);
  const double scale = on_host ? rest / (fan.points + fan.tubes + fan.found) : host / (fan.tubes + fan.found);
  room = {on_host ? scale * fan.points : rest, scale * fan.tubes, scale * fan.found};
  host_bytes = queued + solver + workers * (arrivals + (on_host ? tables + rest : host));
}

}  // namespace raytrace::products
