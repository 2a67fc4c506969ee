#include "products/rays.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "products/paths.hpp"
#include "products/states.hpp"
#include "run/scene.hpp"

namespace raytrace::products {
namespace {

constexpr double numbers_a_row = 16;  ///< as much memory as a ray's end, its identity and its path's index
/// A GPU worker's results can wait where they are, so the way to the writer need only keep the disk busy.
constexpr std::size_t most_queued_from_gpu = 32 << 20;

/// Appends value_of(ray / run) for the batch's rays, working it out once for each run.
template <class ValueOf>
void put_runs(const run::Batch& batch, const char* path, std::int64_t run, ValueOf value_of) {
  using Value = decltype(value_of(run));
  batch.out.put_pieces<Value>(path, batch.count, [&](std::int64_t first, std::span<Value> out) {
    for (std::int64_t ray = batch.first + first; !out.empty();) {
      const std::int64_t count = std::min<std::int64_t>(run - ray % run, std::ssize(out));
      std::fill_n(out.begin(), count, value_of(ray / run));
      out = out.subspan(count);
      ray += count;
    }
  });
}

void put_identities(const run::Batch& batch) {
  const survey::Survey& survey = batch.run.survey;
  const std::int64_t angles = survey.angles.count;
  put_runs(batch, "rays/shot", survey.rays_per_shot(),
           [&](std::int64_t shot) { return static_cast<int>(batch.run.shard.shot(shot)); });
  put_runs(batch, "rays/azimuth", angles,
           [&](std::int64_t fan) { return survey.azimuths[fan % survey.azimuths.count]; });
  put_runs(batch, "rays/phase", survey.rays_per_phase(),
           [&](std::int64_t fan) { return static_cast<std::uint16_t>(fan % std::ssize(survey.phases)); });
  batch.out.put_pieces<double>("rays/angle", batch.count, [&](std::int64_t first, std::span<double> out) {
    std::int64_t angle = (batch.first + first) % angles;
    for (double& value : out) {
      value = survey.angles[angle];
      if (++angle == angles) angle = 0;
    }
  });
}

void put_statuses(const run::Batch& batch, const run::Buffer<physics::Status>& statuses) {
  std::array<std::int64_t, std::size(physics::status_names)> counts = {};
  batch.out.put_pieces<physics::Status>("rays/status", batch.count,
                                        [&](std::int64_t first, std::span<physics::Status> out) {
                                          statuses.read(first, out);
                                          for (const physics::Status status : out)
                                            ++counts[static_cast<int>(status)];
                                        });
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) batch.add_to(std::string("rays/") + physics::status_names[i] + "_count", counts[i]);
  }
}

template <class T>
void put_drifts(const run::Batch& batch, const T* drifts) {
  T largest = 0;
  std::int64_t large = 0;
  batch.out.put_pieces<T>("rays/drift", batch.count, [&](std::int64_t first, std::span<T> out) {
    packed_reader(batch.queue)(drifts, first, out);
    for (const T drift : out) {
      largest = std::max(largest, drift);
      large += drift > large_drift ? 1 : 0;
    }
  });
  batch.out.tally().peaks["rays/largest_drift"] = largest;
  batch.add_to("rays/drifting", large);
}

template <class T, int D>
void trace_rays(const run::Batch& batch) {
  const survey::Survey& survey = batch.run.survey;
  const run::RaySet<D> rays(batch);
  constexpr std::int64_t numbers_an_end = 2 * D + 2;  // time, position, slowness and drift
  const run::Buffer<T> numbers(batch.queue, numbers_an_end * batch.count);
  const run::Buffer<physics::Status> statuses(batch.queue, batch.count);
  T* next = numbers.data();
  const auto column = [&](int /*axis*/ = 0) { return std::exchange(next, next + batch.count); };
  const kernels::Ends<T, D> ends = {
      {column(), per_axis(column, Vec<int, D>()), per_axis(column, Vec<int, D>())},
      column(),
      statuses.data()};

  if (survey.output.paths) {
    batch.add_to("steps", trace_paths(batch, rays, {*survey.output.paths, "rays", "paths"}, ends));
  } else {
    const kernels::EndJob<T, D> job = {rays.from(0), ends};
    batch.add_to("steps", batch.queue.trace(batch.run.scene.tracing(job, survey.trace.max_time, rays.kind()),
                                            batch.count));
  }
  put_identities(batch);
  put_states(batch, "rays", ends.points, batch.count, packed_reader(batch.queue));
  put_drifts(batch, ends.drift);
  put_statuses(batch, statuses);
}

}  // namespace

run::Stage ray_stage(const run::Run& run) {
  const survey::Survey& survey = run.survey;
  const bool single = survey.trace.in_single();
  const auto& paths = survey.output.paths;
  const double numbers =
      numbers_a_row + (paths ? samples_a_ray(survey, *paths) * static_cast<double>(paths->fields.size()) : 0);
  return {.counter = "rays_traced",
          .units = "rays",
          .total = run.shots() * survey.rays_per_shot(),
          .batch_size = run::rays_a_batch(run, numbers * (single ? sizeof(float) : sizeof(double))),
          .most_queued = run.on_host() ? SIZE_MAX : most_queued_from_gpu,
          .work = survey.model.is_3d() ? (single ? trace_rays<float, 3> : trace_rays<double, 3>)
                                       : (single ? trace_rays<float, 2> : trace_rays<double, 2>)};
}

}  // namespace raytrace::products
