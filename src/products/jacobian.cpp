#include "products/jacobian.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/rock.hpp"
#include "run/scene.hpp"

namespace raytrace::products {
namespace {

/// The midpoint rule integrates a B-spline to about a percent with this many points in each of its cells.
constexpr double points_a_cell = 2;

/// Rows of the matrix, each summed leg by leg along a path.
template <int D>
class JacobianRows {
 public:
  explicit JacobianRows(const survey::Survey& survey)
      : inversion_(*survey.inversion),
        per_cell_(per_axis([](double size) { return 1 / size; }, from_space<D>(inversion_.spacing))),
        parts_(survey.model.formations.size()),
        sums_(inversion_.unknowns()) {
    std::int64_t first = 0;
    for (const model::NodeGrid& grid : inversion_.grids) {
      parts_[grid.formation] = {&grid, first};
      first += grid.size();
    }
  }

  void add_leg(int formation, const Vec<double, D>& from, const Vec<double, D>& to, double time) {
    const Part& part = parts_[formation];
    if (part.grid == nullptr || !(time > 0)) return;
    const Vec<double, D> leg = to - from;
    double cells = 0;
    for (int axis = 0; axis < D; ++axis) cells = std::max(cells, std::abs(leg[axis]) * per_cell_[axis]);
    const int points = 1 + static_cast<int>(points_a_cell * cells);
    for (int i = 0; i < points; ++i) add_point(part, from + ((i + 0.5) / points) * leg, time / points);
  }

  void end_row() {
    leave_cell();
    for (const int node : touched_) {
      if (sums_[node] == 0) continue;
      nodes_.push_back(node);
      values_.push_back(static_cast<float>(-std::exchange(sums_[node], 0)));
    }
    touched_.clear();
    ends_.push_back(std::ssize(nodes_));
  }

  void add_row(const std::vector<kernels::Waypoint<D>>& path) {
    for (std::size_t i = 1; i < path.size(); ++i)
      add_leg(path[i].formation, path[i - 1].position, path[i].position, path[i].time - path[i - 1].time);
    end_row();
  }

  void put(const run::Batch& batch) const {
    batch.out.put("jacobian/indptr", ends_);
    batch.out.put("jacobian/indices", nodes_);
    batch.out.put("jacobian/data", values_);
  }

 private:
  struct Part {
    const model::NodeGrid* grid = nullptr;  ///< null if the formation is not inverted
    std::int64_t first = 0;                 ///< of its unknowns
  };

  /// The columns of nodes about a cell that lie at one x.
  static constexpr int across = D == 3 ? 4 : 1;

  /// The sums for the nodes about the cell that the path is in, four along each axis.
  struct Cell {
    const Part* part = nullptr;
    std::array<std::int64_t, 4> x, y, z;
    std::array<std::array<double, 4>, std::size_t{4} * across> sums;
  };

  void add_point(const Part& part, const Vec<double, D>& point, double time) {
    const model::SplineWeights x = spline_weights(part.grid->x, point.x);
    const model::SplineWeights y = D == 3 ? spline_weights(part.grid->y, point[1]) : model::no_axis;
    const model::SplineWeights z = spline_weights(part.grid->z, point.z);
    if (cell_.part != &part || cell_.x[1] != x.nodes[1] || cell_.y[1] != y.nodes[1] ||
        cell_.z[1] != z.nodes[1]) {
      leave_cell();
      cell_ = {&part, x.nodes, y.nodes, z.nodes, {}};
    }
    for (int i = 0; i < 4 * across; ++i) {
      const double share = time * x.weights[i / across] * y.weights[i % across];
      for (int k = 0; k < 4; ++k) cell_.sums[i][k] += share * z.weights[k];
    }
  }

  void leave_cell() {
    const Part* part = std::exchange(cell_.part, nullptr);
    if (part == nullptr) return;
    for (int i = 0; i < 4 * across; ++i) {
      const std::int64_t column = cell_.x[i / across] * part->grid->across() + cell_.y[i % across];
      for (int k = 0; k < 4; ++k) {
        const std::int64_t node = part->first + column * part->grid->z.count + cell_.z[k];
        if (sums_[node] == 0) touched_.push_back(static_cast<int>(node));
        sums_[node] += cell_.sums[i][k];
      }
    }
  }

  const survey::Inversion& inversion_;
  Vec<double, D> per_cell_;
  std::vector<Part> parts_;  ///< of each formation
  Cell cell_;
  std::vector<double> sums_;  ///< of this row, for every unknown
  std::vector<int> touched_;
  std::vector<std::int64_t> ends_;
  std::vector<int> nodes_;
  std::vector<float> values_;
};

/// A head wave's leg lies on an interface, or to either side of a curved one, so its speed tells the rock.
template <int D>
int formation_of_leg(const model::Model& model, const Vec<double, D>& from, const Vec<double, D>& to,
                     double time) {
  constexpr double most_sag = 0.05;  // of the leg's length
  const Vec<double, D> middle = (from + to) / 2;
  const double length = norm(to - from);
  const auto formation_at = [&](double below) {
    return model.formation_of(model.layer_at(search::at_depth(middle, middle.z + below)));
  };
  const int upper = formation_at(-most_sag * length), lower = formation_at(most_sag * length);
  if (upper == lower) return upper;
  const auto mismatch = [&](int formation) {
    return std::abs(model::ray_speed_in(model, physics::Wave::p, formation, middle, to - from) * time -
                    length);
  };
  int best = formation_at(0);
  for (const int other : {upper, lower}) {
    constexpr double clearly = 0.5;  // where the speeds are alike, the position decides
    if (mismatch(other) < clearly * mismatch(best)) best = other;
  }
  return best;
}

/// Whether the model's bottom edge holds a path up, though neither of its ends lies there.
template <int D>
bool runs_on_floor(const model::Model& model, const std::vector<kernels::Waypoint<D>>& path) {
  const auto is_on_floor = [&](const auto& point) {
    return point.position.z >= model.height - model.rounding();
  };
  return !is_on_floor(path.front()) && !is_on_floor(path.back()) &&
         std::ranges::count_if(path, is_on_floor) > 1;
}

/// The samples of some rays, end to end.
template <int D>
struct RaySamples {
  std::vector<std::int64_t> starts;
  std::vector<double> t;
  Vec<std::vector<double>, D> positions;

  Vec<double, D> at(std::int64_t sample) const {
    return per_axis([&](const std::vector<double>& all) { return all[sample]; }, positions);
  }
};

template <int D>
RaySamples<D> sample_rays(const run::Batch& batch, const kernels::RaySource<D>& rays, int count,
                          double interval) {
  const auto trace = [&](const kernels::SampleWriter<double, D>& writer) {
    const kernels::EvenPathJob<double, D> job = {rays, {}, {interval}, writer};
    batch.queue.trace(batch.run.scene.tracing(job, batch.run.survey.trace.max_time), count);
  };
  const run::Buffer<int> counts(batch.queue, count);
  trace({.counts = counts.data()});
  const std::vector<std::int64_t> starts = run::starts_of(counts.read());
  const run::Buffer placed(batch.queue, starts);
  const std::int64_t samples = starts.back();
  const run::Buffer<double> t(batch.queue, samples), positions(batch.queue, D * samples);
  kernels::PathPoint<double*, D> columns = {t.data()};
  for (int axis = 0; axis < D; ++axis) columns.position[axis] = positions.data() + axis * samples;
  trace({.columns = columns, .capacity = samples, .starts = placed.data()});
  RaySamples<D> found = {starts, t.read()};
  for (int axis = 0; axis < D; ++axis) found.positions[axis] = positions.read(axis * samples, samples);
  return found;
}

template <int D>
void put_rows_of(const run::Batch& batch, std::span<const LeastTimePath<D>> paths) {
  // A GPU has fewer workers than there are cores, and this is most of what they do.
  const int shares = std::max(1, batch.run.context.threads / batch.run.capacity.workers);
  std::vector<JacobianRows<D>> rows(shares, JacobianRows<D>(batch.run.survey));
  parallel_for(shares, shares, 1, [&](std::int64_t share, std::int64_t /*end*/) {
    for (std::size_t i = paths.size() * share / shares; i < paths.size() * (share + 1) / shares; ++i)
      rows[share].add_row(paths[i].found.path);
  });
  for (const JacobianRows<D>& part : rows) part.put(batch);
}

}  // namespace

template <int D>
void put_jacobian(const run::Batch& batch, std::span<const LeastTimePath<D>> paths) {
  const survey::Survey& survey = batch.run.survey;
  put_rows_of(batch, paths);
  batch.add_to("paths_on_floor", std::ranges::count_if(paths, [&](const LeastTimePath<D>& path) {
                 return runs_on_floor(survey.model, path.found.path);
               }));
}

template <int D>
void put_jacobian(const run::Batch& batch, const run::RaySet<D>& arrivals) {
  const survey::Survey& survey = batch.run.survey;
  const model::Model& model = survey.model;
  // A leg is straight and evenly timed, so it must be short beside the model too.
  constexpr double least_legs_across = 100;
  const double leg =
      std::min(survey.inversion->finest_spacing() / points_a_cell, model.size() / least_legs_across);
  const double interval = leg / model.p_scales.fastest;
  constexpr double bytes_a_sample =
      2.0 * (1 + D) * sizeof(double);  // time and position, on the backend and on the host
  const int together = static_cast<int>(std::clamp<double>(
      batch.run.worker_bytes() / (bytes_a_sample * survey.trace.max_time / interval), 1, arrivals.count()));

  for (int first = 0; first < arrivals.count(); first += together) {
    const int count = std::min(together, arrivals.count() - first);
    const RaySamples<D> samples = sample_rays(batch, arrivals.from(first), count, interval);
    JacobianRows<D> rows(survey);
    for (int ray = 0; ray < count; ++ray) {
      for (std::int64_t i = samples.starts[ray] + 1; i < samples.starts[ray + 1]; ++i) {
        const Vec<double, D> from = samples.at(i - 1), to = samples.at(i);
        const double time = samples.t[i] - samples.t[i - 1];
        rows.add_leg(formation_of_leg(model, from, to, time), from, to, time);
      }
      rows.end_row();
    }
    rows.put(batch);
  }
}

template void put_jacobian(const run::Batch&, std::span<const LeastTimePath<2>>);
template void put_jacobian(const run::Batch&, std::span<const LeastTimePath<3>>);
template void put_jacobian(const run::Batch&, const run::RaySet<2>&);
template void put_jacobian(const run::Batch&, const run::RaySet<3>&);

}  // namespace raytrace::products
