#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "kernels/eikonal/backtrack.hpp"
#include "kernels/eikonal/sweep.hpp"

using namespace raytrace;
using namespace raytrace::kernels;

namespace {

constexpr double fine_rms = 1e-4;       ///< of the time across: the solver's error on 20 cells
constexpr double path_slowness = 0.01;  ///< a path's direction comes from the slope of the lattice's times
/// In times of about 5: a source 1e6 away gives a front that is plane to this.
constexpr double plane_front = 1e-6;
/// In those times: the reference samples a triangle at hundredths of its sides.
constexpr double sampling_step = 1e-2;

/// A cube or a square of uncut cells, in which the velocity goes from 1 at the top to 2 at the bottom.
template <int D>
class GradedBox {
 public:
  using Law = IsotropicFront<D>;
  using Point = Vec<double, D>;

  static Point all(double value) {
    return per_axis([&](double /*zero*/) { return value; }, Point{});
  }

  GradedBox(int cells, const Point& source)
      : cells_(cells), source_(source), coordinates_(vec_cast<float>(source)) {
    const auto shape = LatticeShape<D>::of(vec_cast<int>(all(cells)), vec_cast<float>(all(1)));
    slowness_.resize(shape.node_count);
    paces_.assign(shape.node_count, unreached);
    for_each(vec_cast<int>(all(cells + 1)), [&](const Vec<int, D>& index) {
      const Point at = vec_cast<double>(index);
      slowness_[shape.node(index)] = static_cast<float>(1 / velocity(at));
      if (norm(at - source) < 2)
        paces_[shape.node(index)] = -static_cast<float>(exact(at) / norm(at - source));
    });
    constexpr int tile_nodes = 64;
    for (int direction = 0; direction < 1 << D; ++direction) {
      int flipped = 0;
      for (int axis = 0; axis < D; ++axis)
        flipped = flipped * shape.tile_side + unpacked<D>(direction, 1)[axis] * (shape.tile_side - 1);
      for (int i = 0; i < tile_nodes; ++i) visits_.push_back(i ^ flipped);
    }
    spans_.assign(shape.tile_count, {0, tile_nodes});
    lattice_ = {.shape = shape,
                .node_count = shape.node_count,
                .slowness = slowness_.data(),
                .tile_visits = spans_.data(),
                .visits = visits_.data(),
                .visit_count = tile_nodes};
    view_ = {paces_.data(), 1, {}};
    for (int axis = 0; axis < D; ++axis) view_.sources[axis] = &coordinates_[axis];
    settle();
  }

  double velocity(const Point& at) const { return 1 + at.z / cells_; }
  double exact(const Point& at) const {
    return cells_ * std::acosh(1 + squared_norm(at - source_) /
                                       (2 * square(cells_) * velocity(at) * velocity(source_)));
  }

  /// As a share of the time across, at points between the nodes of the upper half, where no ray meets the
  /// bottom.
  double rms_error() const {
    const TimeField<Law> field(lattice_, view_, 0, source_);
    constexpr int along = 7;
    double sum = 0;
    for_each(vec_cast<int>(all(along)), [&](const Vec<int, D>& index) {
      Point at = (1.0 * cells_ / along) * (vec_cast<double>(index) + all(0.4));
      at.z /= 2;
      sum += square(field.time_at(at) - exact(at));
    });
    return std::sqrt(sum / std::pow(along, D)) / cells_;
  }

  Trail<D> trail_to(const Point& at) const {
    const Target<D> target = {at, 0};
    Trail<D> trail = {};
    Backtrack<Law>{lattice_, view_, &source_, &target, &trail}(0);
    return trail;
  }

 private:
  template <class Visit>
  static void for_each(const Vec<int, D>& counts, Visit visit) {
    for (Vec<int, D> index = {}; index[0] < counts[0];) {
      visit(index);
      int axis = D - 1;
      while (++index[axis] == counts[axis] && axis > 0) index[axis--] = 0;
    }
  }

  void settle() {
    std::vector<std::uint8_t> due(lattice_.shape.tile_count, 1);
    using Sweep = LatticeSweep<Law>;
    for (int number = 0, changed = 1; changed != 0; ++number) {
      REQUIRE(number < 100);
      changed = 0;
      const Sweep sweep = {lattice_, view_, due.data(), &changed, Sweep::direction_of(number), settled};
      for_each(lattice_.shape.tiles,
               [&](const Vec<int, D>& place) { sweep.template sweep_tile<float>(place, 0); });
    }
  }

  int cells_;
  Point source_;
  Vec<float, D> coordinates_;
  std::vector<float> slowness_, paces_;
  std::vector<int> visits_;
  std::vector<Span> spans_;
  CutLattice<D> lattice_;
  Paces<D> view_;
};

template <int D>
void check_box() {
  using Box = GradedBox<D>;
  const Box coarse(10, Box::all(3.37)), fine(20, Box::all(6.37));
  CHECK(fine.rms_error() < fine_rms);
  CHECK(coarse.rms_error() > 3 * fine.rms_error());

  // In a vertical gradient, a ray keeps its horizontal slowness.
  auto target = Box::all(18);
  target.z = 2;
  const Trail<D> trail = fine.trail_to(target);
  const auto horizontal = [](auto direction) { return std::sqrt(1 - square(direction.z)); };
  const auto chord = trail.first.position - Box::all(6.37);
  CHECK_FALSE(trail.is_lost);
  CHECK(horizontal(trail.heading) / fine.velocity(target) ==
        doctest::Approx(horizontal(normalised(chord)) / fine.velocity(Box::all(6.37) + chord / 2))
            .epsilon(path_slowness));
}

}  // namespace

TEST_CASE("the same sweep is of second order in 2-D and 3-D, and its paths are rays") {
  check_box<2>();
  check_box<3>();
}

TEST_CASE("the quickest path from a triangle is the least over all its points") {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp, cert-msc32-c): the same cases each time
  std::uniform_real_distribution<double> uniform(-1, 1);
  using Point = Vec<double, 3>;
  const auto any_point = [&] { return Point{uniform(random), uniform(random), uniform(random)}; };
  const Point from_source = {0, 0, 1e6};  // so far that the front is plane
  for (int trial = 0; trial < 50; ++trial) {
    FaceWave<double, 3> wave = {};
    for (int i = 0; i < 3; ++i) {
      wave.corners[i] = any_point();
      wave.slownesses[i] = 1;
      wave.times[i] = 5 + uniform(random) / 2;
      wave.distances[i] = norm(from_source + wave.corners[i]);
    }
    constexpr int steps = 100;
    double least = huge<double>;
    for (int i = 0; i <= steps; ++i) {
      for (int j = 0; i + j <= steps; ++j) {
        const Point w = Point(i, j, steps - i - j) / steps;
        const Point foot = w.x * wave.corners[0] + w.y * wave.corners[1] + w.z * wave.corners[2];
        least = std::min(least, dot(w, Point(wave.times[0], wave.times[1], wave.times[2])) + norm(foot));
      }
    }
    const double found = IsotropicFront<3>::quickest(wave, {1}, from_source, norm(from_source)).end_time;
    CHECK(found <= least + plane_front);
    CHECK(found > least - sampling_step);
  }
}
