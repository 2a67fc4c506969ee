// A new law, stepper or dimension needs no change to the code that traces rays and keeps them.

#include "gradient.hpp"
#include "near.hpp"
#include "physics/laws/vertical_axis.hpp"
#include "two_layers.hpp"

namespace raytrace::gradient {
namespace {

constexpr double step_error = 1e-9;  ///< a share: what RK4's 5 ms steps leave in a time, a place or the drift
constexpr double layered_error = 1e-8;  ///< a share: the same for either stepper, with a hit on an interface

TEST_CASE("in elliptical rock times are those of isotropic rock that is squeezed sideways") {
  constexpr double stretch = 1.3;
  constexpr double epsilon = (stretch * stretch - 1) / 2;
  const Box<double, physics::VerticalAxis> box({epsilon, epsilon});
  const auto launches = fan(9, -80, 80, 1.5);
  Rows<double> rows(launches.size());
  trace_one_by_one(box.tracer(physics::Rk4<double>(0.005)),
                   kernels::EndJob<double, 2>{{launches.data()}, rows.ends()}, launches.size());
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const Vec<double, 2> end = rows.at(i);
    CHECK(rows.t[i] == near(time_to({shot.x + (end.x - shot.x) / stretch, end.z}), step_error));
    CHECK(rows.drift[i] < step_error);
  }
}

template <class Stepper>
void check_two_layers(const Stepper& stepper) {
  const TwoLayers earth;
  const std::vector<physics::Launch<2>> launches = {
      {.position = shot, .angle = 20, .stop_time = 9},
      {.position = shot, .angle = 20, .stop_time = 9, .phase = 1},
      {.position = shot, .angle = 31, .stop_time = 9}};
  Rows<double> rows(3);
  trace_one_by_one(earth.tracer(stepper), kernels::EndJob<double, 2>{{launches.data()}, rows.ends()}, 3);
  CHECK(rows.status == std::vector{physics::Status::bottom, physics::Status::top, physics::Status::critical});

  const double p = std::sin(20 * radians_per_degree) / v0;
  const auto cosine = [p](double v) { return std::sqrt(1 - square(p * v)); };
  const double run = (cosine(v0) - cosine(v0 + g * TwoLayers::depth)) / (p * g);
  const double down = time_to({shot.x + run, TwoLayers::depth});
  const double below = (box_size.z - TwoLayers::depth) / cosine(TwoLayers::basement) / TwoLayers::basement;
  CHECK(rows.t[0] == near(down + below, layered_error));
  CHECK(rows.t[1] == near(2 * down, layered_error));
  CHECK(rows.at(1).x == near(shot.x + 2 * run, layered_error));
  CHECK(rows.at(2).z == TwoLayers::depth);
}

TEST_CASE("either stepper takes rays through an interface, back from it, and to it past the critical angle") {
  check_two_layers(physics::Rk4<double>(0.005));
  check_two_layers(within(1e-6));
}

/// The gradient below a surface, with no sides.
struct HalfSpace {
  using Law = physics::Isotropic<3>;
  using Real = double;
  using Route = physics::OneLegRoute<double, 3>;
  using Point = Vec<double, 3>;
  template <class N>
  struct Local {};
  static constexpr int step_cost = 1;
  static constexpr double longest_step = 1000;

  static bool favours_lockstep() { return false; }
  static Route begin(const physics::Launch<3>& /*launch*/, const Point& /*direction*/) { return {}; }
  static Sample<double, 3> rock_at(const Route& /*route*/, const Point& at) {
    return {v0 + g * at.z, {0, 0, g}};
  }
  static Local<double> locate(const Route& /*route*/, const Point& /*at*/) { return {}; }
  template <class State>
  static State rate(Local<double>& /*local*/, const Route* routes, const State& state,
                    physics::Stage /*stage*/) {
    return Law::rate(state, rock_at(*routes, state.position));
  }

  template <class Step>
  static bool is_clear(Local<double>& /*local*/, const Route* /*routes*/, const Step& step,
                       bool /*accepted*/) {
    return step.at(1).position.z > 0;
  }

  template <class Stepper, class Ray, class Step>
  static physics::Hit<double> step_to_hit(const Stepper& stepper, const Ray& ray, double duration,
                                          Step& step) {
    step = physics::take_step(stepper, ray.state(), duration, [&](const auto& at, physics::Stage) {
      return Law::rate(at, rock_at(ray.route, at.position));
    });
    physics::Hit<double> hit;
    hit.consider(physics::Boundary::above, first_closing(step.position().z, 0.0));
    return hit;
  }

  template <class Step, class State>
  static bool meet(physics::Boundary /*boundary*/, const Step& /*step*/, double /*spent*/, State& /*state*/,
                   Route& route) {
    route.status = physics::Status::top;
    return false;
  }
};

TEST_CASE("in three dimensions a ray keeps to the plane of its azimuth, and is the ray of that plane") {
  const physics::Tracer<HalfSpace, physics::Rk4<double>> tracer = {{}, physics::Rk4<double>(0.005)};
  const physics::Launch<3> launch = {.angle = 60, .azimuth = 210, .stop_time = 9};
  Rows<double, 3> end(1), samples(100);
  int count = 0;
  const kernels::EvenPathJob<double, 3> job = {
      {&launch}, end.ends(), {0.1}, {.columns = samples.ends().points, .capacity = 100, .counts = &count}};
  trace_one_by_one(tracer, job, 1);

  const double range = 2 * v0 / g / std::tan(60 * radians_per_degree);
  CHECK(end.status[0] == physics::Status::top);
  CHECK(end.at(0).x == near(-range / 2, step_error));
  CHECK(end.at(0).y == near(-range * std::sqrt(0.75), step_error));
  REQUIRE(count == 15);
  for (int i = 0; i < count; ++i) {
    const Vec<double, 3> at = samples.at(i);
    CHECK(samples.t[i] == near(time_to({shot.x + std::hypot(at.x, at.y), at.z}), step_error));
  }
}

}  // namespace
}  // namespace raytrace::gradient
