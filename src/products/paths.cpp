#include "products/paths.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "products/states.hpp"
#include "run/scene.hpp"
#include "survey/scales.hpp"

namespace raytrace::products {
namespace {

/// The GPU makes samples a thousand times faster than a disk takes them, so it traces each ray twice: to
/// count its samples, then to write them packed. A CPU traces once, into a slot for each ray, and needs the
/// second pass only when a ray overflows its slot.
template <class T, int D>
class PathTracer {
 public:
  PathTracer(const run::Batch& batch, const run::RaySet<D>& rays, const PathRequest& request)
      : batch_(batch), run_(batch.run), rays_(rays), request_(request) {
    const auto& fields = request.paths.fields;
    const auto wanted = [&](const char* name) { return std::count(fields.begin(), fields.end(), name) > 0; };
    const bool local_slowness = run_.survey.model.frame.radius != 0 && (wanted("px") || wanted("pz"));
    wanted_ = {wanted("t"),
               from_space<D>(Vec<int, 3>(wanted("x"), wanted("y"), wanted("z") || local_slowness)),
               from_space<D>(Vec<int, 3>(wanted("px"), wanted("py"), wanted("pz")))};
    column_count_ = wanted_.t + sum_of(wanted_.position) + sum_of(wanted_.slowness);
    constexpr double share_for_samples = 0.75;  // the rest is for the rays' ends and the pieces being sent
    places_ = static_cast<std::int64_t>(share_for_samples * run_.kernel_bytes() /
                                        static_cast<double>(column_count_ * sizeof(T))) +
              1;
  }

  std::int64_t trace(const kernels::Ends<T, D>& ends) {
    std::int64_t slot = 0;
    std::int64_t together = rays_.count();
    if (run_.on_host()) {
      const std::int64_t fewest = std::min(rays_.count(), 2 * run_.capacity.rays_at_once);
      const auto likely = static_cast<std::int64_t>(samples_a_ray(run_.survey, request_.paths));
      slot =
          std::min(likely, places_ / std::max<std::int64_t>(fewest, 1)) | 1;  // odd, to spread over the cache
      together = std::max<std::int64_t>(fewest, places_ / slot);
    }
    std::int64_t steps = 0;
    for (std::int64_t first = 0; first < rays_.count(); first += together) {
      const auto count = static_cast<int>(std::min(together, rays_.count() - first));
      steps += trace_group(static_cast<int>(first), count, slot, ends.from(static_cast<int>(first)));
    }
    return steps;
  }

 private:
  using Columns = kernels::PathPoint<T*, D>;

  std::int64_t trace_group(int first, int count, std::int64_t slot, const kernels::Ends<T, D>& ends) {
    const run::Buffer<int> counted(batch_.queue, count);
    const Columns slots = allocate(slot * count);
    const std::int64_t steps =
        launch(first, count, ends, {.columns = slots, .capacity = slot, .counts = counted.data()});
    const std::vector<int> counts = counted.read();
    const std::vector<std::int64_t> starts = run::starts_of(counts);
    batch_.out.put_each(request_.owner + "/path_start", count, [&](std::int64_t i) { return starts[i]; });
    batch_.out.put(request_.owner + "/path_count", counts);

    const int longest = *std::max_element(counts.begin(), counts.end());
    if (longest <= slot) {
      put_slots(slots, slot, starts);
    } else {
      constexpr int most_windows_a_ray = 16;  // a ray longer than the buffer is traced again for each
      put_windows(first, starts,
                  std::min(starts.back(), std::max<std::int64_t>(places_, longest / most_windows_a_ray + 1)));
    }
    return steps;
  }

  void put_slots(const Columns& slots, std::int64_t slot, const std::vector<std::int64_t>& starts) const {
    put_states(batch_, request_.group, slots, starts.back(),
               [&](const T* column, std::int64_t first, std::span<T> out) {
                 for (std::int64_t ray = ray_at(starts, first); !out.empty(); ++ray) {
                   const std::int64_t count =
                       std::min<std::int64_t>(starts[ray + 1] - first, std::ssize(out));
                   std::copy_n(column + ray * slot + (first - starts[ray]), count, out.begin());
                   first += count;
                   out = out.subspan(count);
                 }
               });
  }

  void put_windows(int first_ray, const std::vector<std::int64_t>& starts, std::int64_t room) {
    const run::Buffer placed(batch_.queue, starts);
    const Columns columns = allocate(room);
    for (std::int64_t window = 0; window < starts.back(); window += room) {
      const std::int64_t count = std::min(room, starts.back() - window);
      const int low = ray_at(starts, window);
      const int high = ray_at(starts, window + count - 1);
      launch(first_ray + low, high - low + 1, {},
             {.columns = columns, .capacity = count, .starts = placed.data() + low, .window = window});
      put_states(batch_, request_.group, columns, count, packed_reader(batch_.queue));
    }
  }

  static int ray_at(const std::vector<std::int64_t>& starts, std::int64_t sample) {
    return static_cast<int>(std::upper_bound(starts.begin(), starts.end(), sample) - starts.begin()) - 1;
  }

  /// Gives up the columns before.
  Columns allocate(std::int64_t places) {
    storage_ = {};
    storage_ = run::Buffer<T>(batch_.queue, places * column_count_);
    T* next = storage_.data();
    const auto column = [&](int wanted) {
      return wanted != 0 ? std::exchange(next, next + places) : nullptr;
    };
    return {column(wanted_.t), per_axis(column, wanted_.position), per_axis(column, wanted_.slowness)};
  }

  std::int64_t launch(int first, int count, const kernels::Ends<T, D>& ends,
                      const kernels::SampleWriter<T, D>& writer) const {
    const survey::Paths& paths = request_.paths;
    const auto run = [&](const auto& job) {
      return batch_.queue.trace(run_.scene.tracing(job, run_.survey.trace.max_time, rays_.kind()), count);
    };
    if (paths.tolerance == 0) {
      return run(
          kernels::EvenPathJob<T, D>{rays_.from(first), ends, {static_cast<T>(paths.interval)}, writer});
    }
    const kernels::ThinningSampler<T, D> sampler = {static_cast<T>(paths.tolerance),
                                                    static_cast<T>(1 / paths.interval)};
    return run(kernels::ThinPathJob<T, D>{rays_.from(first), ends, sampler, writer});
  }

  const run::Batch& batch_;
  const run::Run& run_;
  const run::RaySet<D>& rays_;
  const PathRequest& request_;
  kernels::PathPoint<int, D> wanted_;  ///< 1 for each column to store
  int column_count_ = 0;
  std::int64_t places_ = 0;  ///< samples that fit the worker's memory
  run::Buffer<T> storage_;
};

}  // namespace

template <class T, int D>
std::int64_t trace_paths(const run::Batch& batch, const run::RaySet<D>& rays, const PathRequest& request,
                         const kernels::Ends<T, D>& ends) {
  return PathTracer<T, D>(batch, rays, request).trace(ends);
}

template std::int64_t trace_paths(const run::Batch&, const run::RaySet<2>&, const PathRequest&,
                                  const kernels::Ends<float, 2>&);
template std::int64_t trace_paths(const run::Batch&, const run::RaySet<2>&, const PathRequest&,
                                  const kernels::Ends<double, 2>&);
template std::int64_t trace_paths(const run::Batch&, const run::RaySet<3>&, const PathRequest&,
                                  const kernels::Ends<float, 3>&);
template std::int64_t trace_paths(const run::Batch&, const run::RaySet<3>&, const PathRequest&,
                                  const kernels::Ends<double, 3>&);

double samples_a_ray(const survey::Survey& survey, const survey::Paths& paths) {
  // Its ends, and down and up through each formation, twice over.
  const double on_boundaries = 4 + 4 * static_cast<double>(survey.model.formations.size());
  return survey::path_samples(survey, paths).of_very_long_ray + on_boundaries;
}

}  // namespace raytrace::products
