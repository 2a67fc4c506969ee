// The loop is built here for the baseline instructions, which fuse no operations, so a lane must give the
// very bits of a lone ray. tests/cli compares the wider sets.

#include "cpu/packet_loop.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "kernels/gradient.hpp"
#include "kernels/two_layers.hpp"
#include "physics/laws/vertical_axis.hpp"

namespace raytrace::cpu {
namespace {

using gradient::Rows;

/// Rays of very different lengths, so that lanes end and are refilled at different steps. Some are skipped.
std::vector<physics::Launch<2>> mixed_rays(int count) {
  std::vector<physics::Launch<2>> launches = gradient::fan(40, -120, 120, 0);
  std::mt19937 random(3);
  for (physics::Launch<2>& launch : launches)
    launch.stop_time = std::uniform_real_distribution(-0.2, 1.6)(random);
  std::shuffle(launches.begin(), launches.end(), random);
  launches.resize(count);
  return launches;
}

template <class Tracer, class Job>
std::int64_t in_packets(const Tracer& tracer, const Job& job, int count, const StopRequest& stop) {
  return trace_in_packets(tracer, job, single_ray_code<Tracer, Job>, count, stop);
}

/// Traces ends and even samples both ways.
template <class Tracer>
void check_against_lone_rays(const Tracer& tracer, int count) {
  using T = typename Tracer::Real;
  constexpr int capacity = 20;
  const auto launches = mixed_rays(count);
  const auto job_into = [&](Rows<T>& ends, Rows<T>& samples) {
    return kernels::EvenPathJob<T, 2>{
        {launches.data()}, ends.ends(), {T(0.1)}, {samples.ends().points, capacity}};
  };
  Rows<T> ends(count), lone_ends(count), samples(count * capacity), lone_samples(count * capacity);
  CHECK(in_packets(tracer, job_into(ends, samples), count, StopRequest()) ==
        gradient::trace_one_by_one(tracer, job_into(lone_ends, lone_samples), count));
  for (const auto& [got, want] : {std::pair(&ends, &lone_ends), std::pair(&samples, &lone_samples)}) {
    CHECK(got->status == want->status);
    CHECK(got->t == want->t);
    CHECK(got->position.x == want->position.x);
    CHECK(got->slowness.z == want->slowness.z);
  }
  for (int i = 0; i < count; ++i)
    CHECK((ends.status[i] == physics::Status::running) == (launches[i].stop_time < 0));
}

TEST_CASE("lanes give the bits of lone rays, with no rays, fewer than the lanes, and many more") {
  const gradient::Box<float> box;
  for (const int count : {0, 1, 3, 9, 40})
    check_against_lone_rays(box.tracer(physics::Rk4<float>(0.01)), count);
}

TEST_CASE("so they do in a grid, where each lane changes cells at its own steps") {
  constexpr int columns = 40, rows = 15;
  std::vector<Patch<float>> patches(columns * rows);
  for (int i = 0; i < columns * rows; ++i) {  // rough on purpose: the wrong cell would show
    patches[i] = {{2000 + 150.0F * static_cast<float>(i % rows) + static_cast<float>(i % 7), 0.8F}};
  }
  const physics::Lattice<double, 2> wide =
      physics::lattice_of<2>({100, 100}, {200, 200}, {columns - 1, rows - 1});
  const physics::Lattice<float, 2> lattice = {
      vec_cast<float>(wide.origin), vec_cast<float>(wide.spacing),  vec_cast<float>(wide.per_spacing),
      vec_cast<float>(wide.last),   vec_cast<float>(wide.per_span), vec_cast<float>(wide.bias)};
  auto tracer = gradient::Box<float>().tracer(physics::Rk4<float>(0.01));
  tracer.medium = decltype(tracer.medium)::of(patches.data(), lattice, tracer.medium.size, 1e-8F, 100);
  check_against_lone_rays(tracer, 40);
}

TEST_CASE("so they do under another law, with a stepper whose lanes reject steps") {
  const gradient::Box<double, physics::VerticalAxis> box({0.3, 0.1});
  check_against_lone_rays(box.tracer(gradient::within(1e-5)), 40);
}

TEST_CASE("so they do across an interface, which a rejected step must not bring nearer") {
  const gradient::TwoLayers earth;
  check_against_lone_rays(earth.tracer(gradient::within(1e-5)), 40);
}

TEST_CASE("the loop gives up when it is asked to stop") {
  const gradient::Box<float> box;
  const auto launches = gradient::fan(2, 0, 10, 0.5);
  Rows<float> ends(2);
  StopRequest stop;
  stop.make();
  const kernels::EvenPathJob<float, 2> job = {{launches.data()}, ends.ends(), {1}, {}};
  CHECK(in_packets(box.tracer(physics::Rk4<float>(1e-5)), job, 2, stop) == 0);
  CHECK(ends.status[0] == physics::Status::running);
}

TEST_CASE_TEMPLATE("each lane loads its own patch", T, float, double) {
  constexpr int count = Lanes<T>::count;
  alignas(16) Patch<T> stored[count];
  for (int i = 0; i < 16 * count; ++i) stored[i / 16].c[i % 16] = static_cast<T>(i);
  Patch<Lanes<T>> loaded;
  load_lanes(loaded, [&](int i) { return stored + (count - 1 - i); });
  for (int i = 0; i < 16 * count; ++i) CHECK(lane(loaded.c[i % 16], count - 1 - i / 16) == static_cast<T>(i));
}

}  // namespace
}  // namespace raytrace::cpu
