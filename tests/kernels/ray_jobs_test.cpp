#include <algorithm>

#include "gradient.hpp"
#include "kernels/expand_patches.hpp"
#include "near.hpp"
#include "tolerances.hpp"

namespace raytrace::gradient {
namespace {

using physics::Status;

constexpr double short_step_error = 1e-10;  ///< a share of the time: what RK4's 4 ms steps leave
constexpr double long_step_error = 1e-9;    ///< the same for samples within 10 ms steps

TEST_CASE_TEMPLATE("rays end on time, exactly on an edge or at their stop, however they are paused", T, float,
                   double) {
  const Box<T> box;
  const auto tracer = box.tracer(physics::Rk4<T>(0.004));
  const auto launches = fan(35, -85, 85, 1.401);
  Rows<T> rows(launches.size()), paused(launches.size());
  const int steps =
      trace_one_by_one(tracer, kernels::EndJob<T, 2>{{launches.data()}, rows.ends()}, launches.size());
  CHECK(steps == trace_one_by_one(tracer, kernels::EndJob<T, 2>{{launches.data()}, paused.ends()},
                                  launches.size(), 7));
  CHECK((paused.t == rows.t && paused.position.x == rows.position.x && paused.status == rows.status));

  int steps_by_time = 0;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const Vec<double, 2> end = rows.at(i);
    CHECK(rows.t[i] == near(time_to(end), short_step_error + 4 * epsilon<T>));
    const Status expected = end.z == 0            ? Status::top
                            : end.z == box_size.z ? Status::bottom
                            : end.x == 0          ? Status::left
                                                  : Status::max_time;
    CHECK(rows.status[i] == expected);
    CHECK((rows.t[i] == T(1.401)) == (expected == Status::max_time));
    steps_by_time += static_cast<int>(std::ceil(rows.t[i] / 0.004));
  }
  CHECK(steps == steps_by_time);
  for (const Status status : {Status::top, Status::bottom, Status::left, Status::max_time}) {
    CHECK(std::count(rows.status.begin(), rows.status.end(), status) > 0);
  }
}

TEST_CASE("a source that starts within a fan goes round its angles and on to the next shot") {
  const std::vector<physics::Launch<2>> fans = {{.phase = 0}, {.phase = 1}, {.phase = 2}};
  const std::vector<double> angles = {30, 10, 20};  // of 10, 20, 30, from the third on
  const kernels::RaySource<2> source = {fans.data(), angles.data(), 3, 2, 0};
  CHECK((source[0].phase == 0 && source[0].angle == 30));
  CHECK((source[1].phase == 1 && source[1].angle == 10));
  CHECK((source[4].phase == 2 && source[4].angle == 10));
}

TEST_CASE("even samples are the same in a ray's own rows and through any window on packed rows") {
  const Box<double> box;
  const auto tracer = box.tracer(physics::Rk4<double>(0.01));
  const auto launches = fan(3, 20, 70, 0.5);
  const auto trace_into = [&](const kernels::SampleWriter<double, 2>& writer) {
    trace_one_by_one(tracer, kernels::EvenPathJob<double, 2>{{launches.data()}, {}, {0.025}, writer}, 3);
  };
  constexpr int samples = 21;  // the end is the last sample, not one more
  std::vector<int> counts(3);
  Rows<double> whole(3 * samples);
  trace_into({.columns = whole.ends().points, .capacity = samples, .counts = counts.data()});
  CHECK(counts == std::vector(3, samples));
  for (int row = 0; row < 3 * samples; ++row) {
    CHECK(whole.t[row] == near(0.025 * (row % samples), last_places));
    CHECK(time_to(whole.at(row)) == near(whole.t[row], long_step_error));
  }

  const std::vector<std::int64_t> starts = {0, samples, 2 * samples};
  Rows<double> window(31);
  trace_into({.columns = window.ends().points, .capacity = 30, .starts = starts.data(), .window = 15});
  for (int row = 0; row < 30; ++row) CHECK(window.position.x[row] == whole.position.x[15 + row]);
  CHECK(window.t[30] == 0);
}

TEST_CASE("a thinned path stays within its tolerance of the circle, and uses most of it") {
  const Box<double> box;
  const auto launches = fan(2, 50, 50, 9);
  const double radius = v0 / g / std::sin(50 * radians_per_degree);
  const Vec<double, 2> centre = {shot.x + v0 / g / std::tan(50 * radians_per_degree), -v0 / g};
  for (const double tolerance : {0.01, 5.0}) {
    Rows<double> path(1000);
    int count = 0;
    const kernels::ThinPathJob<double, 2> job = {
        {launches.data()},
        {},
        {tolerance, 0},
        {.columns = path.ends().points, .capacity = 1000, .counts = &count}};
    trace_one_by_one(box.tracer(physics::Rk4<double>(0.01)), job, 1);
    double worst = 0;
    for (int i = 1; i < count; ++i)
      worst = max(worst, radius - norm((path.at(i - 1) + path.at(i)) / 2 - centre));
    CHECK(worst <= tolerance);
    CHECK(worst > tolerance / 2);
    CHECK(path.at(count - 1).z == 0);
  }
}

/// The visits of a straight path to a mesh with edges at 0, 1, 2 and 3 on each axis.
template <int D>
std::vector<kernels::CellVisit> visits_of(const Vec<double, D>& from, const Vec<double, D>& to) {
  const double marks[] = {0, 1, 2, 3};
  std::vector<kernels::CellVisit> visits(20);
  int count = 0;
  kernels::CellWriter<double, D> writer = {.sliver = 1e-12, .counts = &count, .visits = visits.data()};
  for (int axis = 0; axis < D; ++axis) {
    writer.edges[axis] = {marks, 4};
    writer.size[axis] = 9;
  }
  typename kernels::CellWriter<double, D>::PerRay walk;
  writer.start(0, {0, from, to - from}, walk);
  writer.add_boundary({1, to, to - from}, walk);
  writer.finish(0, walk);
  visits.resize(count);
  return visits;
}

TEST_CASE("a path's length goes to the cells that it crosses, and none to those whose corner it touches") {
  const auto diagonal = visits_of<2>({-1, -1}, {2.5, 2.5});
  REQUIRE(diagonal.size() == 3);
  for (int i = 0; i < 3; ++i) {
    CHECK(diagonal[i].cell == 4 * i);
    CHECK(diagonal[i].length == near(std::sqrt(2) * (i < 2 ? 1 : 0.5), formula_rounding));
  }
  CHECK(visits_of<2>({1, 0.5}, {0.5, 0.5}).at(0).cell == 0);  // from an edge, only the cell that it goes into
  CHECK(visits_of<2>({1, 0.5}, {1.5, 0.5}).at(0).cell == 3);

  std::vector<int> cells;
  double length = 0;
  for (const kernels::CellVisit& visit : visits_of<3>({0.5, 0.2, 2.9}, {2.5, 1.2, 0.9})) {
    cells.push_back(visit.cell);
    length += visit.length;
  }
  CHECK(cells == std::vector{2, 11, 10, 19, 22, 21});
  CHECK(length == near(3, formula_rounding));
}

TEST_CASE("a grid's patches are its spline") {
  std::vector<double> coefficients(5 * 6);
  for (std::size_t i = 0; i < coefficients.size(); ++i) coefficients[i] = std::sin(1.0 * i * i);
  const physics::Field<double> spline = {coefficients.data(), physics::Storage::bspline64,
                                         physics::lattice_of<2>({5, 2}, {10, 4}, {1, 2})};
  std::vector<Patch<double>> patches(2 * 3);
  for (int cell = 0; cell < 6; ++cell) kernels::ExpandPatches<double>{spline, patches.data()}(cell);
  const physics::Field<double> expanded = {patches.data(), physics::Storage::patches, spline.lattice};
  for (const Vec<double, 2> at : {Vec<double, 2>(1, 1), {17, 5}, {3, 11}, {25, -2}}) {
    CHECK(sample(expanded, at).value == sample(spline, at).value);
  }
}

}  // namespace
}  // namespace raytrace::gradient
