#include "products/eikonal/tables.hpp"

#include <algorithm>
#include <cmath>

#include "physics/launch.hpp"
#include "search/eikonal/first_break.hpp"

namespace raytrace::products {
namespace {

/// A ray is the least-time path unless the solver is earlier by more than it usually errs: by this share of
/// the time that the slowest wave takes for a cell, and this share of the time itself.
constexpr double error_in_cells = 0.05;
constexpr double error_in_time = 1e-4;
/// Where fronts focus or meet, the solver errs by up to a third of a cell's time. Up to this share, its lead
/// is checked against its path.
constexpr double worst_error_in_cells = 0.5;

/// Consecutive nodes of one table.
struct Stretch {
  int source;
  const survey::Phase& phase;
  int first_node, count;
  std::int64_t offset;  ///< among the places that were asked for
};

/// Calls visit(stretch) for `count` places from `first` on, among those of tables that follow each other.
template <class Visit>
void for_each_stretch(const survey::Survey& survey, std::int64_t first, std::int64_t count,
                      std::int64_t longest, Visit visit) {
  const survey::Mesh& mesh = survey.output.tables->nodes;
  const std::int64_t nodes = mesh.nodes(), phases = std::ssize(survey.phases);
  for (std::int64_t done = 0; done < count;) {
    const std::int64_t table = (first + done) / nodes, node = (first + done) % nodes;
    const std::int64_t length = std::min({nodes - node, count - done, longest});
    visit(Stretch{static_cast<int>(table / phases), survey.phases[table % phases], static_cast<int>(node),
                  static_cast<int>(length), done});
    done += length;
  }
}

std::int64_t places_a_shot(const survey::Survey& survey) {
  const survey::Mesh& mesh = survey.output.tables->nodes;
  return std::ssize(survey.phases) * mesh.nodes();
}

/// The places of phases with events are left undefined.
template <int D>
void read_times(const run::Batch& batch, const Solver& solver, const Solutions<D>& solutions,
                std::int64_t first, std::span<float> out) {
  const run::Buffer<float> times = run::zeros<float>(batch.queue, std::ssize(out));
  for_each_stretch(batch.run.survey, first, std::ssize(out), std::ssize(out), [&](const Stretch& stretch) {
    if (!stretch.phase.events.empty()) return;
    const physics::Wave wave = stretch.phase.wave;
    solutions[wave].read_table(batch.queue, stretch.source, solver.table_sites<D>(wave).in_kernels(),
                               stretch.first_node, stretch.count, times.data() + stretch.offset);
  });
  times.read(0, out);
}

/// One path gives both a node's angle and its azimuth.
template <int D>
void put_take_offs(const run::Batch& batch, const Solver& solver, const Solutions<D>& solutions, int workers,
                   std::int64_t places) {
  if (batch.out.find("tables/first/angle") == nullptr && batch.out.find("tables/first/azimuth") == nullptr)
    return;
  constexpr double most_at_once = 1 << 20;  // several times what fills a GPU
  const auto longest = 1 + static_cast<std::int64_t>(std::min(
                               solver.scratch_bytes(workers) / search::bytes_a_first_break<D>, most_at_once));
  for_each_stretch(batch.run.survey, 0, places, longest, [&](const Stretch& stretch) {
    const kernels::TableNodes<D>& nodes = solver.table_sites<D>(stretch.phase.wave).on_host();
    std::vector<search::Goal<D>> goals(stretch.count);
    for (int i = 0; i < stretch.count; ++i) goals[i] = {{nodes[stretch.first_node + i]}, stretch.source};
    const std::vector<search::FirstBreak<D>> found =
        first_breaks(batch.queue, solutions[stretch.phase.wave], goals, false);
    const auto put = [&](const char* path, auto degrees_of) {
      batch.out.put_each(path, stretch.count, [&](std::int64_t i) {
        return found[i].exists() ? static_cast<float>(degrees_of(found[i].leaving)) : not_a_number<float>;
      });
    };
    put("tables/first/angle", [](const Vec<double, D>& way) { return physics::angle_of(way); });
    if constexpr (D == 3)
      put("tables/first/azimuth", [](const Vec<double, D>& way) { return physics::azimuth_of(way); });
    if (const auto lost = std::ranges::count_if(found, &search::FirstBreak<D>::is_lost); lost > 0)
      batch.add_to("lost_paths", lost);
  });
}

/// Whether the solver's lead over a ray is its own error, as its path is no quicker.
template <int D>
bool lead_is_error(const search::FirstBreak<D>& found, const search::WaveSpeed<D>& speed, double ray_time) {
  return !found.is_lost && time_along(found.path, speed) * (1 + error_in_time) >= ray_time;
}

/// The nodes of a stretch, counted from its start, at which the solver's time takes the place of the ray's.
template <int D>
std::vector<int> nodes_won_by_solver(const run::Batch& batch, const Solver& solver,
                                     const Solutions<D>& solutions, const Stretch& stretch,
                                     const float* by_ray, const float* least) {
  const physics::Wave wave = stretch.phase.wave;
  const search::Lattice<D>& lattice = solver.lattice<D>(wave);
  const model::Model& model = batch.run.survey.model;
  // Just past a head wave's crossover the path may follow the direct wave, and would deny a true lead.
  const double certain_lead = model.formations.size() == 1 ? worst_error_in_cells : error_in_cells;
  std::vector<int> won, doubtful;
  for (int i = 0; i < stretch.count; ++i) {
    const double lead = (by_ray[i] - least[i] * (1 + error_in_time)) / lattice.seconds();
    if (std::isnan(by_ray[i]) || lead > certain_lead) {
      won.push_back(i);
    } else if (lead > error_in_cells) {
      doubtful.push_back(i);
    }
  }

  const kernels::TableNodes<D>& nodes = solver.table_sites<D>(wave).on_host();
  const double bytes_a_node =
      search::bytes_a_first_break<D> + search::bytes_a_path<D>(model.size() / lattice.length());
  const auto at_once =
      1 + static_cast<std::size_t>(solver.scratch_bytes(batch.run.capacity.workers) / bytes_a_node);
  for (std::size_t done = 0; done < doubtful.size();) {
    std::vector<search::Goal<D>> goals(std::min(at_once, doubtful.size() - done));
    for (std::size_t k = 0; k < goals.size(); ++k)
      goals[k] = {{nodes[stretch.first_node + doubtful[done + k]]}, stretch.source};
    for (const search::FirstBreak<D>& found : first_breaks(batch.queue, solutions[wave], goals, true)) {
      const int i = doubtful[done++];
      if (!lead_is_error(found, lattice.speed(), by_ray[i])) won.push_back(i);
    }
  }
  return won;
}

template <int D>
std::vector<bool> fill_times(const run::Batch& batch, const Solver& solver, std::int64_t start,
                             std::int64_t count, const ReadTimes& read_rays) {
  const survey::Survey& survey = batch.run.survey;
  const std::int64_t places = places_a_shot(survey);
  std::vector<bool> by_solver(count);
  const auto first_shot = static_cast<int>(start / places);
  const auto end_shot = static_cast<int>((start + count - 1) / places) + 1;
  const Groups groups = solver.share_out(std::int64_t{end_shot - first_shot} * batch.run.capacity.workers);
  for (int shot = first_shot; shot < end_shot; shot += groups.size) {
    const std::vector<survey::Station> shots = batch.stations(shot, std::min(groups.size, end_shot - shot));
    const std::int64_t begin = std::max(start, shot * places);
    const std::int64_t end = std::min(start + count, (shot + std::ssize(shots)) * places);
    Solutions<D> solutions;
    solver.solve(shots, groups, solutions);
    const auto fill = [&](std::int64_t done, std::span<float> times) {
      read_rays(begin + done - start, times);
      const std::int64_t first = begin + done - shot * places;
      std::vector<float> least(times.size());
      read_times(batch, solver, solutions, first, least);
      for_each_stretch(survey, first, std::ssize(times), std::ssize(times), [&](const Stretch& stretch) {
        if (!stretch.phase.events.empty()) return;
        for (const int node : nodes_won_by_solver(batch, solver, solutions, stretch, &times[stretch.offset],
                                                  &least[stretch.offset])) {
          const std::int64_t i = stretch.offset + node;
          times[i] = least[i];
          by_solver[begin + done - start + i] = true;
        }
      });
    };
    batch.out.put_pieces<float>("tables/first/t", end - begin, fill);
  }
  return by_solver;
}

}  // namespace

template <int D>
void put_eikonal_tables(const run::Batch& batch, const Solver& solver, const Solutions<D>& solutions,
                        int workers) {
  const std::int64_t places = batch.count * places_a_shot(batch.run.survey);
  batch.out.put_pieces<float>("tables/first/t", places, [&](std::int64_t first, std::span<float> out) {
    read_times(batch, solver, solutions, first, out);
  });
  put_take_offs(batch, solver, solutions, workers, places);
  batch.out.put_each("tables/first/amplitude", places,
                     [](std::int64_t /*place*/) { return not_a_number<float>; });
}

std::vector<bool> put_filled_times(const run::Batch& batch, const Solver& solver, std::int64_t start,
                                   std::int64_t count, const ReadTimes& read_rays) {
  return (batch.run.survey.model.is_3d() ? fill_times<3> : fill_times<2>)(batch, solver, start, count,
                                                                          read_rays);
}

template void put_eikonal_tables(const run::Batch&, const Solver&, const Solutions<2>&, int);
template void put_eikonal_tables(const run::Batch&, const Solver&, const Solutions<3>&, int);

}  // namespace raytrace::products
