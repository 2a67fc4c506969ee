#pragma once

#include <cmath>
#include <vector>

#include "kernels/rays/path_job.hpp"
#include "kernels/rays/traced_ray.hpp"
#include "physics/integrate/dormand_prince.hpp"
#include "physics/laws/isotropic.hpp"
#include "physics/media/box_medium.hpp"
#include "physics/media/field.hpp"

/// Rock whose velocity grows evenly with depth, where rays are circles, and the means to trace them by hand.
namespace raytrace::gradient {

inline constexpr double v0 = 2000;
inline constexpr double g = 0.8;
inline constexpr Vec<double, 2> box_size = {8000, 3000};
inline constexpr Vec<double, 2> shot = {3000, 0};

/// The traveltime from the shot.
inline double time_to(const Vec<double, 2>& point) {
  return 2 / g * std::asinh(g * norm(point - shot) / (2 * std::sqrt(v0 * (v0 + g * point.z))));
}

/// A box of one cell. The law's first parameter is the velocity, and any others are constant.
template <class T, class Law = physics::Isotropic<2>>
struct Box {
  alignas(64) Patch<T> patches[Law::parameters] = {{{static_cast<T>(v0), static_cast<T>(g)}}};

  explicit Box(const std::vector<T>& others = {}) {
    for (int i = 1; i < Law::parameters; ++i) patches[i] = {{others[i - 1]}};
  }

  template <class Stepper>
  auto tracer(const Stepper& stepper) const {
    using Medium = physics::BoxMedium<Law, T>;
    return physics::Tracer<Medium, Stepper>{
        Medium::of(patches, physics::Field<T>().lattice, vec_cast<T>(box_size), T(1e-8), 1000), stepper};
  }
};

/// Error-controlled steps for the box.
inline physics::DormandPrince within(double tolerance) {
  return {tolerance, norm(box_size), 1e-9, 0.01, 0.2, 0.005};
}

/// Rays evenly spread between two angles.
inline std::vector<physics::Launch<2>> fan(int count, double from, double to, double stop_time) {
  std::vector<physics::Launch<2>> launches(count, {.position = shot, .stop_time = stop_time});
  for (int i = 0; i < count; ++i) launches[i].angle = from + (to - from) * i / (count - 1);
  return launches;
}

/// Columns of points, with room for ends.
template <class T, int D = 2>
struct Rows {
  std::vector<T> t, drift;
  Vec<std::vector<T>, D> position, slowness;
  std::vector<physics::Status> status;

  explicit Rows(std::size_t count) : t(count), drift(count), status(count, physics::Status::running) {
    for (int axis = 0; axis < D; ++axis) position[axis] = slowness[axis] = t;
  }

  kernels::Ends<T, D> ends() {
    kernels::Ends<T, D> columns = {{t.data()}, drift.data(), status.data()};
    for (int axis = 0; axis < D; ++axis) {
      columns.points.position[axis] = position[axis].data();
      columns.points.slowness[axis] = slowness[axis].data();
    }
    return columns;
  }

  Vec<double, D> at(std::size_t row) const {
    return per_axis([row](const std::vector<T>& column) -> double { return column[row]; }, position);
  }
};

/// As a GPU does it, with a pause every so many steps. Returns the steps taken.
template <class Tracer, class Job>
int trace_one_by_one(const Tracer& tracer, const Job& job, std::size_t count,
                     float steps_a_launch = huge<float>) {
  int steps = 0;
  for (int i = 0; i < static_cast<int>(count); ++i) {
    kernels::TracedRay<Tracer, Job> traced;
    if (!traced.start(tracer, job, i)) continue;
    while (traced.running()) traced.trace(tracer, job, traced.ray.clock.steps + steps_a_launch);
    steps += traced.finish(tracer, job);
  }
  return steps;
}

}  // namespace raytrace::gradient
