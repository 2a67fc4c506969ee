#include "products/coverage.hpp"

#include <algorithm>
#include <vector>

#include "products/mesh.hpp"
#include "products/states.hpp"
#include "trace/ruler_buffer.hpp"
#include "trace/scene.hpp"

namespace raytrace::products {
namespace {

/// Traces rays through a mesh, as polylines that stay within a thousandth of a cell of them.
template <class T>
class CellTracer {
 public:
  CellTracer(const trace::Batch& batch, const survey::Mesh& edges)
      : CellTracer(batch, ModelMesh(batch.run.survey.model, edges)) {}

  std::int64_t cells() const { return std::int64_t{x_.ruler.count - 1} * (z_.ruler.count - 1); }

  /// `writer` says where the visits go.
  std::int64_t trace(const kernels::RaySource& rays, int count, kernels::CellWriter<T> writer) const {
    const survey::Survey& survey = batch_.run.survey;
    writer.x_edges = x_.ruler;
    writer.z_edges = z_.ruler;
    writer.width = static_cast<T>(survey.model.width);
    writer.height = static_cast<T>(survey.model.height);
    writer.frame = survey.model.frame;
    writer.sliver = static_cast<T>(sliver_);
    const kernels::CellJob<T> job = {rays, {}, {static_cast<T>(tolerance_), 0}, writer};
    return batch_.queue.trace(batch_.run.scene.tracing(job, survey.trace.max_time), count);
  }

 private:
  CellTracer(const trace::Batch& batch, const ModelMesh& mesh)
      : batch_(batch),
        x_(batch.queue, {mesh.x.begin(), mesh.x.end()}),
        z_(batch.queue, {mesh.z.begin(), mesh.z.end()}) {
    const double size = batch.run.survey.model.size();
    sliver_ = std::max(1e-9, 1.0 * epsilon<T>) * size;
    tolerance_ = std::clamp(1e-3 * mesh.finest(), 1e-6 * size, 1e-5 * size);
  }

  const trace::Batch& batch_;
  trace::RulerBuffer<T> x_, z_;
  double sliver_ = 0;
  double tolerance_ = 0;
};

template <class T>
void illuminate_with(const trace::Batch& batch, const trace::RaySet& rays) {
  const CellTracer<T> tracer(batch, batch.run.survey.output.illumination->edges);
  const auto hits = trace::zeros<kernels::Word>(batch.queue, tracer.cells());
  const auto quanta = trace::zeros<kernels::Word>(batch.queue, tracer.cells());
  const double quantum = batch.out.find("illumination/length")->factor;
  batch.add_to("steps",
               tracer.trace(rays.from(0), rays.count(),
                            {.hits = hits.data(), .quanta = quanta.data(), .per_quantum = 1 / quantum}));

  const auto put = [&](const char* path, const trace::Buffer<kernels::Word>& sums) {
    batch.out.put_pieces<kernels::Word>(path, sums.size(),
                                        [&](std::int64_t first, auto out) { sums.read(first, out); });
  };
  put("illumination/hits", hits);
  put("illumination/length_quanta", quanta);
}

/// Appends rows of visits as rows of the matrix: sorted by cell, with a cell's visits summed.
void put_rows(const trace::Batch& batch, std::vector<kernels::CellVisit> visits,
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

trace::Stage illumination_stage(const trace::Run& run) {
  const survey::Survey& survey = run.survey;
  const survey::Mesh& edges = survey.output.illumination->edges;
  const auto work = [single =
                         survey.trace.precision == survey::Precision::float32](const trace::Batch& batch) {
    (single ? illuminate_with<float> : illuminate_with<double>)(batch, trace::RaySet(batch));
  };
  // Each batch hands over whole maps, so it should have more steps than they have cells.
  const double worth_a_map =
      10.0 * static_cast<double>(edges.x.count * edges.z.count) * survey.trace.step / survey.trace.max_time;
  return {.counter = "rays_mapped",
          .units = "rays of coverage",
          .total = run.shots() * survey.rays_per_shot(),
          .batch_size = std::max(trace::rays_a_batch(run, 1), std::min(worth_a_map, 1e5)),
          .work = work};
}

void illuminate(const trace::Batch& batch, const trace::RaySet& arrivals) {
  illuminate_with<double>(batch, arrivals);
}

void put_sensitivity(const trace::Batch& batch, const trace::RaySet& arrivals) {
  const CellTracer<double> tracer(batch, *batch.run.survey.output.sensitivity);
  const trace::Buffer<int> counted(batch.queue, arrivals.count());
  batch.add_to("steps", tracer.trace(arrivals.from(0), arrivals.count(), {.counts = counted.data()}));
  const std::vector<int> counts = counted.read();

  const double most_visits = batch.run.worker_bytes() / (2 * sizeof(kernels::CellVisit));
  for (int first = 0, end = 0; first < arrivals.count(); first = end) {
    for (double visits = 0; end < arrivals.count() && (end == first || visits < most_visits); ++end)
      visits += counts[end];
    const std::vector<std::int64_t> starts = trace::starts_of({counts.begin() + first, counts.begin() + end});
    const trace::Buffer placed(batch.queue, starts);
    const auto visits = trace::zeros<kernels::CellVisit>(batch.queue, starts.back());
    tracer.trace(arrivals.from(first), end - first, {.starts = placed.data(), .visits = visits.data()});
    put_rows(batch, visits.read(), starts);
  }
}

}  // namespace raytrace::products
