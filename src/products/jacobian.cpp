#include "products/jacobian.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/formations.hpp"
#include "run/scene.hpp"

namespace raytrace::products {
namespace {

/// The midpoint rule integrates a B-spline to about a percent with this many points in each of its cells.
constexpr double points_a_cell = 2;

/// Rows of the matrix, each summed leg by leg along a path.
class JacobianRows {
 public:
  explicit JacobianRows(const survey::Survey& survey)
      : inversion_(*survey.inversion),
        per_cell_(1 / inversion_.spacing.x, 1 / inversion_.spacing.z),
        parts_(survey.model.formations.size()),
        sums_(inversion_.unknowns()) {
    std::int64_t first = 0;
    for (const model::NodeGrid& grid : inversion_.grids) {
      parts_[grid.formation] = {&grid, first};
      first += grid.size();
    }
  }

  void add_leg(int formation, const Vec<double, 2>& from, const Vec<double, 2>& to, double time) {
    const Part& part = parts_[formation];
    if (part.grid == nullptr || !(time > 0)) return;
    const Vec<double, 2> leg = to - from;
    const double cells = std::max(std::abs(leg.x) * per_cell_.x, std::abs(leg.z) * per_cell_.z);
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

  void add_row(const std::vector<kernels::Waypoint<2>>& path) {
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

  /// The sums for the 4 x 4 nodes about the cell that the path is in.
  struct Cell {
    const Part* part = nullptr;
    std::array<std::int64_t, 4> columns, rows;
    std::array<std::array<double, 4>, 4> sums;
  };

  void add_point(const Part& part, const Vec<double, 2>& point, double time) {
    const model::SplineWeights across = spline_weights(part.grid->x, point.x);
    const model::SplineWeights down = spline_weights(part.grid->z, point.z);
    if (cell_.part != &part || cell_.columns[1] != across.nodes[1] || cell_.rows[1] != down.nodes[1]) {
      leave_cell();
      cell_ = {&part, across.nodes, down.nodes, {}};
    }
    for (int i = 0; i < 4; ++i) {
      for (int k = 0; k < 4; ++k) cell_.sums[i][k] += time * across.weights[i] * down.weights[k];
    }
  }

  void leave_cell() {
    const Part* part = std::exchange(cell_.part, nullptr);
    if (part == nullptr) return;
    for (int i = 0; i < 4; ++i) {
      for (int k = 0; k < 4; ++k) {
        const std::int64_t node = part->first + cell_.columns[i] * part->grid->z.count + cell_.rows[k];
        if (sums_[node] == 0) touched_.push_back(static_cast<int>(node));
        sums_[node] += cell_.sums[i][k];
      }
    }
  }

  const survey::Inversion& inversion_;
  Vec<double, 2> per_cell_;
  std::vector<Part> parts_;  ///< of each formation
  Cell cell_;
  std::vector<double> sums_;  ///< of this row, for every unknown
  std::vector<int> touched_;
  std::vector<std::int64_t> ends_;
  std::vector<int> nodes_;
  std::vector<float> values_;
};

/// A head wave's leg lies on an interface, or to either side of a curved one, so its speed tells the rock.
int formation_of_leg(const model::Model& model, const Vec<double, 2>& from, const Vec<double, 2>& to,
                     double time) {
  constexpr double most_sag = 0.05;  // of the leg's length
  const Vec<double, 2> middle = (from + to) / 2;
  const double length = norm(to - from);
  const auto formation_at = [&](double below) {
    return model.layers[model.layer_at({middle.x, middle.z + below})].formation;
  };
  const int upper = formation_at(-most_sag * length), lower = formation_at(most_sag * length);
  if (upper == lower) return upper;
  const auto mismatch = [&](int formation) {
    return std::abs(model::velocity_in(model, physics::Wave::p, formation, middle).value * time - length);
  };
  int best = formation_at(0);
  for (const int other : {upper, lower}) {
    constexpr double clearly = 0.5;  // where the speeds are alike, the position decides
    if (mismatch(other) < clearly * mismatch(best)) best = other;
  }
  return best;
}

/// Whether the model's bottom edge holds a path up, though neither of its ends lies there.
bool runs_on_floor(const model::Model& model, const std::vector<kernels::Waypoint<2>>& path) {
  const auto is_on_floor = [&](const auto& point) {
    return point.position.z >= model.height - model.rounding();
  };
  return !is_on_floor(path.front()) && !is_on_floor(path.back()) &&
         std::ranges::count_if(path, is_on_floor) > 1;
}

/// The samples of some rays, end to end.
struct RaySamples {
  std::vector<std::int64_t> starts;
  std::vector<double> t, x, z;
};

RaySamples sample_rays(const run::Batch& batch, const kernels::RaySource<2>& rays, int count,
                       double interval) {
  const auto trace = [&](const kernels::SampleWriter<double, 2>& writer) {
    const kernels::EvenPathJob<double, 2> job = {rays, {}, {interval}, writer};
    batch.queue.trace(batch.run.scene.tracing(job, batch.run.survey.trace.max_time), count);
  };
  const run::Buffer<int> counts(batch.queue, count);
  trace({.counts = counts.data()});
  const std::vector<std::int64_t> starts = run::starts_of(counts.read());
  const run::Buffer placed(batch.queue, starts);
  const std::int64_t samples = starts.back();
  const run::Buffer<double> t(batch.queue, samples), x(batch.queue, samples), z(batch.queue, samples);
  trace({.columns = {t.data(), {x.data(), z.data()}, {}}, .capacity = samples, .starts = placed.data()});
  return {starts, t.read(), x.read(), z.read()};
}

}  // namespace

void put_jacobian(const run::Batch& batch, std::span<const LeastTimePath> paths) {
  const survey::Survey& survey = batch.run.survey;
  // A GPU has fewer workers than there are cores, and this is most of what they do.
  const int shares = std::max(1, batch.run.context.threads / batch.run.capacity.workers);
  std::vector<JacobianRows> rows(shares, JacobianRows(survey));
  parallel_for(shares, shares, 1, [&](std::int64_t share, std::int64_t /*end*/) {
    for (std::size_t i = paths.size() * share / shares; i < paths.size() * (share + 1) / shares; ++i)
      rows[share].add_row(paths[i].found.path);
  });
  for (const JacobianRows& part : rows) part.put(batch);
  batch.add_to("paths_on_floor", std::ranges::count_if(paths, [&](const LeastTimePath& path) {
                 return runs_on_floor(survey.model, path.found.path);
               }));
}

void put_jacobian(const run::Batch& batch, const run::RaySet<2>& arrivals) {
  const survey::Survey& survey = batch.run.survey;
  const model::Model& model = survey.model;
  const Vec<double, 2>& spacing = survey.inversion->spacing;
  // A leg is straight and evenly timed, so it must be short beside the model too.
  constexpr double least_legs_across = 100;
  const double leg =
      std::min(std::min(spacing.x, spacing.z) / points_a_cell, model.size() / least_legs_across);
  const double interval = leg / model.p_scales.fastest;
  constexpr double bytes_a_sample = 6 * sizeof(double);  // t, x and z, on the backend and on the host
  const int together = static_cast<int>(std::clamp<double>(
      batch.run.worker_bytes() / (bytes_a_sample * survey.trace.max_time / interval), 1, arrivals.count()));

  for (int first = 0; first < arrivals.count(); first += together) {
    const int count = std::min(together, arrivals.count() - first);
    const RaySamples samples = sample_rays(batch, arrivals.from(first), count, interval);
    JacobianRows rows(survey);
    for (int ray = 0; ray < count; ++ray) {
      for (std::int64_t i = samples.starts[ray] + 1; i < samples.starts[ray + 1]; ++i) {
        const Vec<double, 2> from(samples.x[i - 1], samples.z[i - 1]), to(samples.x[i], samples.z[i]);
        const double time = samples.t[i] - samples.t[i - 1];
        rows.add_leg(formation_of_leg(model, from, to, time), from, to, time);
      }
      rows.end_row();
    }
    rows.put(batch);
  }
}

}  // namespace raytrace::products
