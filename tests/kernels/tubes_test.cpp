#include <array>

#include "gradient.hpp"
#include "kernels/fan/fan_job.hpp"
#include "kernels/fan/fan_trials.hpp"
#include "kernels/passes.hpp"
#include "kernels/rays/shooting_job.hpp"
#include "near.hpp"
#include "tolerances.hpp"

namespace raytrace::kernels {
namespace {

using physics::Status;

constexpr double point_rounding = 1e-3;   ///< m: a fan's points are floats, whose last place at 4 km is 5e-4
constexpr double curvature_error = 1e-4;  ///< 1/s: bounds the error of a stored curvature times the velocity
constexpr double guessed_angle = 1e-3;    ///< degrees: a candidate is interpolated across a tube of 2 degrees
constexpr double guessed_time = 1e-3;     ///< s: likewise
constexpr double aimed_angle = 1e-6;      ///< a share: above the angle that wanted_miss spans
/// A share: a miss changes the time abreast only to second order, which leaves the steps.
constexpr double aimed_time = 1e-10;
constexpr double node_angle = 0.01;   ///< degrees: a node's angle is interpolated across the same tube
constexpr double front_error = 0.01;  ///< m: the error of a curve between two rays, where the chord's is 1.4
constexpr double round_figure = 0.1;  ///< a share: for a figure that only sets the scene

constexpr SearchLengths lengths = {.ray_spacing = 100, .resolution = 0.08F};

/// Two rays of the gradient, with their points.
struct TracedTube {
  static constexpr int capacity = 200;
  gradient::Box<double> box;
  Fan fan = {.launch = {.position = gradient::shot}, .divergence = 8000 * radians_per_degree};
  std::vector<RayPoint> points = std::vector<RayPoint>(2 * capacity);
  Tube tube;

  TracedTube(double from, double to, double stop_time)
      : tube{.a = points.data(), .b = points.data() + capacity, .from = from, .to = to} {
    fan.launch.stop_time = stop_time;
    const std::array<FanRay, 2> rays = {{{from}, {to}}};
    int overflows = 0;
    const FanJob<physics::Dynamic<double>> job = {&fan,          rays.data(), 0.02,      0.02,
                                                  points.data(), capacity,    &overflows};
    gradient::trace_one_by_one(tracer(), job, 2);
    REQUIRE(overflows == 0);
  }

  physics::Tracer<physics::BoxMedium<physics::Isotropic<2>, double>, physics::Rk4<double>> tracer() const {
    return box.tracer(physics::Rk4<double>(0.005));
  }

  Verdict verdict(bool from_wavefronts = false) const {
    Verdict found;
    JudgeTubes{&fan, &tube, lengths, true, from_wavefronts, &found}(0);
    return found;
  }

  std::vector<Candidate> candidates_for(const Vec<double, 2>& position) const {
    const Receiver receiver = {position, 0, 0, 7};
    const auto depth = static_cast<float>(position.z);
    const Spread spread = {&receiver, {&position.x, 1}, 0, depth, depth};
    std::vector<Candidate> candidates(8);
    int count = 0;
    constexpr int shares = 3;
    for (int i = 0; i < shares; ++i)
      SeekReceivers{&fan, &tube, lengths, &spread, candidates.data(), 8, &count, shares}(i);
    candidates.resize(count);
    return candidates;
  }
};

/// Where the ray of an angle is at a time.
Vec<double, 2> point_on_ray(double degrees, double time) {
  const double first = degrees * radians_per_degree;
  const double now = 2 * std::atan(std::tan(first / 2) * std::exp(gradient::g * time));
  const double radius = gradient::v0 / gradient::g / std::sin(first);
  return gradient::shot +
         radius * Vec<double, 2>(std::cos(first) - std::cos(now), std::sin(now) - std::sin(first));
}

TEST_CASE("a fan's points lie on their ray, with the tube's width per radian") {
  const TracedTube traced(40, 41, 0.51);
  for (int i = 0; i <= 26; ++i) {
    const RayPoint& point = traced.points[i];
    const double t = min(0.02 * i, 0.51);
    CHECK(point.t == static_cast<float>(t));
    CHECK(norm(vec_cast<double>(point.position) - point_on_ray(40, t)) < point_rounding);
    CHECK(point.Q ==
          near(norm(point_on_ray(40.001, t) - point_on_ray(39.999, t)) / (0.002 * radians_per_degree),
               float_rounding));
    CHECK(point.curvature * gradient::v0 ==
          near(gradient::g * std::sin(40 * radians_per_degree), curvature_error));
    CHECK(point.ends_ray() == (i == 26));
  }
}

TEST_CASE("a tube is split by how far its rays part") {
  // At 0.8 s these rays are about 39 m apart for each degree.
  CHECK(norm(point_on_ray(41, 0.8) - point_on_ray(40, 0.8)) == near(39, round_figure));
  CHECK(TracedTube(40, 42, 0.8).verdict().pieces == 1);
  CHECK(TracedTube(40, 44, 0.8).verdict().pieces == 2);
  CHECK(TracedTube(40, 53, 0.8).verdict().pieces == JudgeTubes::most_pieces);

  const TracedTube wide(40, 48, 0.8);
  const int last_narrow = wide.verdict(true).narrow_for;
  CHECK(distance(wide.tube.a[last_narrow], wide.tube.b[last_narrow]) < 75);
  CHECK(distance(wide.tube.a[last_narrow + 1], wide.tube.b[last_narrow + 1]) >= 75);
}

TEST_CASE("near rays are halved if the wavefront between them may be folded") {
  TracedTube traced(40, 40.5, 0.8);
  REQUIRE(traced.verdict().pieces == 1);
  RayPoint& point = traced.points[20];
  SUBCASE("one is ahead of the other") { point.position = point.position + 3 * normalised(point.slowness); }
  SUBCASE("they are nearer than Q says") { point.Q += 2000; }
  CHECK(traced.verdict().pieces == 2);
}

TEST_CASE(
    "rays that end differently are split until they hold only a demarcation, and then a few times more") {
  const auto with_ends = [](double width, Status a, Status b, int demarcation_splits) {
    TracedTube traced(40, 40 + width, 0.09);
    traced.points[5].status = a;
    traced.points[TracedTube::capacity + 5].status = b;
    traced.tube.demarcation_splits = demarcation_splits;
    return traced.verdict();
  };
  const Verdict wide = with_ends(0.1, Status::top, Status::no_turn, 0);
  CHECK((wide.pieces == 4 && !wide.holds_demarcation));
  const Verdict narrow = with_ends(1e-4, Status::top, Status::no_turn, 3);
  CHECK((narrow.pieces == 4 && narrow.holds_demarcation && !narrow.holds_critical_ray));
  CHECK(with_ends(1e-4, Status::top, Status::no_turn, JudgeTubes::demarcation_splits_from_shot).pieces == 1);
  CHECK(with_ends(1e-4, Status::top, Status::right, 0).pieces == 1);  // they hug the corner

  const Verdict critical = with_ends(1e-4, Status::subcritical, Status::critical, 40);
  CHECK((critical.pieces == 4 && critical.holds_critical_ray));
}

TEST_CASE("legs end together only if their chord follows the boundary") {
  const CompareRays compare = {lengths};
  const auto on_parabola = [](float x, float curvature) {
    return RayPoint{
        .position = {x, curvature * x * x / 2}, .boundary_slope = curvature * x, .status = Status::running};
  };
  // A chord of 40 leaves the parabola by 200 times its curvature.
  CHECK(compare.legs_end_together(on_parabola(0, 1.9e-4F), on_parabola(40, 1.9e-4F)));
  CHECK_FALSE(compare.legs_end_together(on_parabola(0, 2.1e-4F), on_parabola(40, 2.1e-4F)));
  CHECK_FALSE(compare.legs_end_together(on_parabola(0, 0), on_parabola(101, 0)));
}

TEST_CASE("a receiver in a tube gets one candidate, and shooting brings that onto it") {
  const TracedTube traced(40, 42, 0.8);
  CHECK(traced.candidates_for(point_on_ray(42.3, 0.6)).empty());
  std::vector<Candidate> candidates = traced.candidates_for(point_on_ray(41.3, 0.613));
  REQUIRE(candidates.size() == 1);
  CHECK(abs(candidates[0].parameter - 41.3) < guessed_angle);
  CHECK(abs(candidates[0].time - 0.613) < guessed_time);
  CHECK((candidates[0].receiver.index == 7 && candidates[0].bracket.exists()));

  Aim aim = {};
  int rounds = 0;
  for (int unsettled = 1; unsettled > 0; ++rounds) {
    unsettled = 0;
    gradient::trace_one_by_one(
        traced.tracer(), ShootingJob<FanTrials>{{&traced.fan, 0.1}, candidates.data(), &aim, 0.1, &unsettled},
        1);
  }
  CHECK(rounds <= 3);
  CHECK(aim.best.miss <= wanted_miss * aim.best.length());
  CHECK(aim.best.time_abreast() == near(0.613, aimed_time));
  CHECK(aim.best.parameter == near(41.3, aimed_angle));
}

TEST_CASE("a tube gives its arrival once to each node in it, and to no other") {
  const TracedTube traced(40, 42, 0.8);
  const Vec<double, 2> inside = point_on_ray(40.7, 0.5);
  const std::array xs = {inside.x, inside.x + 100};
  std::array<Word, 4> entries;
  entries.fill(TableEntry::empty);
  std::array<unsigned, 2> counts = {};
  const TableSet tables = {
      .axes = {{{xs.data(), 2}, xs.data()}, {{&inside.z, 1}, &inside.z}},
      .phases = 1,
      .counts = counts.data(),
      .tables = {{entries.data(), TableField::t}, {entries.data() + 2, TableField::angle}},
      .table_count = 2};
  int shares = 1;
  SUBCASE("on one thread") {}
  SUBCASE("on several") { shares = 3; }
  for (int i = 0; i < shares; ++i)
    GridTubes<>{&traced.fan, &traced.tube, lengths, tables, {}, 0.8, {}, shares}(i);
  CHECK(counts == std::array{1U, 0U});
  CHECK(TableEntry::value(entries[0]) == near(0.5, float_rounding));
  CHECK(std::isnan(TableEntry::value(entries[1])));
  CHECK(abs(TableEntry::value(entries[2]) - 40.7) < node_angle);
  CHECK(TableEntry::pack(1, 9) < TableEntry::pack(2, -9));
}

TEST_CASE("a ray that starts between two points of a circular wavefront starts on the circle") {
  const auto on_circle = [](double degrees) {
    const Vec<float, 2> normal = vec_cast<float>(physics::direction_of(degrees));
    return RayPoint{.position = 1000 * normal, .slowness = normal / 2000};
  };
  physics::Launch<2> launch;
  const RayPoint a = on_circle(20), b = on_circle(26);
  start_on({a.position, a.slowness, b.position, b.slowness}, 0.5, launch);
  CHECK(abs(norm(launch.position) - 1000) < front_error);
  CHECK(launch.angle == near(23, float_rounding));
}

}  // namespace
}  // namespace raytrace::kernels
