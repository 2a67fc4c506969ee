#include "products/coverage.hpp"

#include <algorithm>
#include <vector>

#include "products/mesh.hpp"
#include "products/states.hpp"
#include "run/ruler_buffer.hpp"
#include "run/scene.hpp"

namespace raytrace::products {
namespace {

/// How near a ray its polyline stays. As shares of the model's size, the bounds are what float32 can follow
/// and what a coarse mesh still needs for a ray's whole length.
constexpr double share_of_cell = 1e-3;
constexpr double finest_share = 1e-6;
constexpr double coarsest_share = 1e-5;

/// `writer` says where the visits go, and this adds what it must know of the mesh and the model.
template <class T, int D>
kernels::CellWriter<T, D> on_mesh(kernels::CellWriter<T, D> writer, const Vec<Ruler<T>, D>& edges,
                                  const model::Model& model) {
  writer.edges = edges;
  writer.size = vec_cast<T>(model.extent<D>());
  writer.frame = model.frame;
  writer.sliver = static_cast<T>(std::max(model.rounding(), epsilon<T> * model.size()));
  return writer;
}

/// Walks along polylines through a mesh, on the host.
template <int D>
void walk_along(const std::vector<Polyline<D>>& paths, const survey::Mesh& edges, const model::Model& model,
                const kernels::CellWriter<double, D>& outputs) {
  const ModelMesh mesh(model, edges);
  const auto ruler = [](std::span<const double> lines) { return run::ruler_of<double>(lines, lines.data()); };
  const auto writer = on_mesh(outputs, per_axis(ruler, mesh.lines<D>()), model);
  for (int i = 0; i < std::ssize(paths); ++i) {
    const Polyline<D>& path = paths[i];
    typename kernels::CellWriter<double, D>::PerRay walk = {};
    writer.start(i, {0, path[0], path[std::min<std::size_t>(1, path.size() - 1)] - path[0]}, walk);
    for (const Vec<double, D>& point : path) writer.add_boundary({.position = point}, walk);
    writer.finish(i, walk);
  }
}

double per_quantum(const run::Batch& batch) { return 1 / batch.out.find("illumination/length")->factor; }

/// Traces rays through a mesh, as polylines.
template <class T, int D>
class CellTracer {
 public:
  CellTracer(const run::Batch& batch, const survey::Mesh& edges) : batch_(batch), cells_(edges.cells()) {
    const model::Model& model = batch.run.survey.model;
    const ModelMesh mesh(model, edges);
    const auto place = [&](std::span<const double> lines) {
      return marks_.emplace_back(batch.queue, std::vector<T>(lines.begin(), lines.end())).ruler;
    };
    edges_ = per_axis(place, mesh.lines<D>());
    tolerance_ =
        std::clamp(share_of_cell * mesh.finest(), finest_share * model.size(), coarsest_share * model.size());
  }

  std::int64_t cells() const { return cells_; }

  /// So many of the rays, from one on. `writer` says where the visits go.
  std::int64_t trace(const run::RaySet<D>& rays, int first, int count,
                     const kernels::CellWriter<T, D>& writer) const {
    const survey::Survey& survey = batch_.run.survey;
    const kernels::CellJob<T, D> job = {
        rays.from(first), {}, {static_cast<T>(tolerance_), 0}, on_mesh(writer, edges_, survey.model)};
    return batch_.queue.trace(batch_.run.scene.tracing(job, survey.trace.max_time, rays.kind()), count);
  }

 private:
  const run::Batch& batch_;
  std::int64_t cells_;
  std::vector<run::RulerBuffer<T>> marks_;
  Vec<Ruler<T>, D> edges_;
  double tolerance_ = 0;
};

template <class T, int D>
void illuminate_with(const run::Batch& batch, const run::RaySet<D>& rays) {
  const CellTracer<T, D> tracer(batch, batch.run.survey.output.illumination->edges);
  const auto hits = run::zeros<kernels::Word>(batch.queue, tracer.cells());
  const auto quanta = run::zeros<kernels::Word>(batch.queue, tracer.cells());
  batch.add_to(
      "steps",
      tracer.trace(rays, 0, rays.count(),
                   {.hits = hits.data(), .quanta = quanta.data(), .per_quantum = per_quantum(batch)}));

  const auto put = [&](const char* path, const run::Buffer<kernels::Word>& sums) {
    batch.out.put_pieces<kernels::Word>(path, sums.size(),
                                        [&](std::int64_t first, auto out) { sums.read(first, out); });
  };
  put("illumination/hits", hits);
  put("illumination/length_quanta", quanta);
}

template <int D>
void illuminate_by_angles(const run::Batch& batch) {
  const bool single = batch.run.survey.trace.in_single();
  (single ? illuminate_with<float, D> : illuminate_with<double, D>)(batch, run::RaySet<D>(batch));
}

/// Appends rows of visits as rows of the matrix: sorted by cell, with a cell's visits summed.
void put_rows(const run::Batch& batch, std::vector<kernels::CellVisit> visits,
              std::span<const std::int64_t> starts) {
  std::vector<std::int64_t> ends;
  std::size_t kept = 0;
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    const auto begin = visits.begin() + starts[row];
    const auto end = visits.begin() + starts[row + 1];
    std::stable_sort(begin, end, [](const auto& a, const auto& b) { return a.cell < b.cell; });
    const std::size_t row_start = kept;
    for (auto visit = begin; visit != end; ++visit) {
      if (kept > row_start && visits[kept - 1].cell == visit->cell) {
        visits[kept - 1].length += visit->length;
      } else if (visit->length > 0) {
        visits[kept++] = *visit;
      }
    }
    ends.push_back(static_cast<std::int64_t>(kept));
  }
  const auto count = static_cast<std::int64_t>(kept);
  batch.out.put("sensitivity/indptr", ends);
  batch.out.put_each("sensitivity/indices", count, [&](std::int64_t i) { return visits[i].cell; });
  batch.out.put_each("sensitivity/data", count, [&](std::int64_t i) { return visits[i].length; });
}

}  // namespace

double bytes_of_maps(const survey::Survey& survey) {
  if (!survey.output.illumination) return 0;
  const survey::Mesh& edges = survey.output.illumination->edges;
  return 4.0 * sizeof(kernels::Word) * static_cast<double>(edges.nodes());
}

run::Stage illumination_stage(const run::Run& run) {
  const survey::Survey& survey = run.survey;
  const survey::Mesh& edges = survey.output.illumination->edges;

  // Each batch hands over whole maps, so it should have more steps than they have cells, yet be saved soon.
  constexpr double steps_a_cell = 10;
  constexpr double most_rays = 1e5;
  const double worth_a_map = steps_a_cell * static_cast<double>(edges.nodes()) / run.most_steps_a_ray();
  const double maps_that_fit =
      static_cast<double>(run.memory.bytes) / bytes_of_maps(survey) - 1;  // the sink has a sum
  return {.counter = "rays_mapped",
          .units = "rays of coverage",
          .total = run.shots() * survey.rays_per_shot(),
          .batch_size = std::max(run::rays_a_batch(run, 1), std::min(worth_a_map, most_rays)),
          .most_workers = static_cast<int>(std::clamp<double>(
              run.memory.is_default ? huge<double> : maps_that_fit, 1, run.capacity.workers)),
          .work = survey.model.is_3d() ? illuminate_by_angles<3> : illuminate_by_angles<2>};
}

template <int D>
void illuminate(const run::Batch& batch, const run::RaySet<D>& arrivals) {
  illuminate_with<double>(batch, arrivals);
}

template <int D>
void put_sensitivity(const run::Batch& batch, const run::RaySet<D>& arrivals) {
  const CellTracer<double, D> tracer(batch, *batch.run.survey.output.sensitivity);
  const run::Buffer<int> counted(batch.queue, arrivals.count());
  batch.add_to("steps", tracer.trace(arrivals, 0, arrivals.count(), {.counts = counted.data()}));
  const std::vector<int> counts = counted.read();

  const double most_visits = batch.run.worker_bytes() / (2 * sizeof(kernels::CellVisit));
  for (int first = 0, end = 0; first < arrivals.count(); first = end) {
    for (double visits = 0; end < arrivals.count() && (end == first || visits < most_visits); ++end)
      visits += counts[end];
    const std::vector<std::int64_t> starts = run::starts_of({counts.begin() + first, counts.begin() + end});
    const run::Buffer placed(batch.queue, starts);
    const auto visits = run::zeros<kernels::CellVisit>(batch.queue, starts.back());
    tracer.trace(arrivals, first, end - first, {.starts = placed.data(), .visits = visits.data()});
    put_rows(batch, visits.read(), starts);
  }
}

template <int D>
void illuminate(const run::Batch& batch, const std::vector<Polyline<D>>& paths) {
  const survey::Survey& survey = batch.run.survey;
  const survey::Mesh& edges = survey.output.illumination->edges;
  std::vector<kernels::Word> hits(edges.cells()), quanta(hits.size());
  walk_along(paths, edges, survey.model,
             {.hits = hits.data(), .quanta = quanta.data(), .per_quantum = per_quantum(batch)});
  batch.out.put("illumination/hits", hits);
  batch.out.put("illumination/length_quanta", quanta);
}

template <int D>
void put_sensitivity(const run::Batch& batch, const std::vector<Polyline<D>>& paths) {
  const survey::Survey& survey = batch.run.survey;
  std::vector<int> counts(paths.size());
  walk_along(paths, *survey.output.sensitivity, survey.model, {.counts = counts.data()});
  const std::vector<std::int64_t> starts = run::starts_of(counts);
  std::vector<kernels::CellVisit> visits(starts.back());
  walk_along(paths, *survey.output.sensitivity, survey.model,
             {.starts = starts.data(), .visits = visits.data()});
  put_rows(batch, std::move(visits), starts);
}

template void illuminate(const run::Batch&, const run::RaySet<2>&);
template void put_sensitivity(const run::Batch&, const run::RaySet<2>&);
template void illuminate(const run::Batch&, const std::vector<Polyline<2>>&);
template void put_sensitivity(const run::Batch&, const std::vector<Polyline<2>>&);
template void illuminate(const run::Batch&, const run::RaySet<3>&);
template void put_sensitivity(const run::Batch&, const run::RaySet<3>&);
template void illuminate(const run::Batch&, const std::vector<Polyline<3>>&);
template void put_sensitivity(const run::Batch&, const std::vector<Polyline<3>>&);

}  // namespace raytrace::products
