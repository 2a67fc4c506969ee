#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>
#include <vector>

#include "kernels/fan/split_tubes.hpp"

namespace raytrace::kernels {
namespace {

using Parameters = std::vector<double>;
using Sides = std::vector<std::pair<double, double>>;

/// Pieces between rays of a fan that have yet to be traced.
Siblings between(const Parameters& parameters, int fan = 0) {
  Siblings made = {.pieces = static_cast<int>(parameters.size()) - 1};
  for (int i = 0; i <= made.pieces; ++i) made.rays[i].start = {parameters[i], fan};
  return made;
}

template <class List>
List sorted(List list) {
  std::ranges::sort(list);
  return list;
}

Parameters parameters_of(const std::vector<FanRay>& rays) {
  Parameters parameters;
  for (const FanRay& ray : rays) parameters.push_back(ray.parameter);
  return parameters;
}

Sides sides_of(const std::vector<Tube>& tubes) {
  Sides sides;
  for (const Tube& tube : tubes) sides.emplace_back(tube.from, tube.to);
  return sides;
}

/// One round of a search of two fans. No ray is traced: each point's time is its ray's parameter.
struct Round {
  static constexpr int capacity = 8, room = 32;
  std::array<Fan, 2> fans = {};
  std::vector<Siblings> siblings, splits;
  std::vector<int> order;  ///< in which the passes take the siblings
  std::vector<FanRay> new_rays, old_rays;
  std::vector<RayPoint> new_points, old_points;
  std::vector<Tube> tubes, resolved, unresolved;
  std::vector<Wavefront> wavefronts;
  std::vector<CriticalRay> critical_rays;
  ListRays::Counts listed = {};
  std::array<FanTally, 2> tallies = {};
  std::array<int, 4> rounds_in_use = {};

  /// `number` is the round's, or KeptRay::given_up if it keeps no points.
  explicit Round(std::vector<Siblings> all, int number = 0, std::vector<int> turns = {})
      : siblings(std::move(all)), order(std::move(turns)), new_rays(room), old_rays(room) {
    if (order.empty()) {
      order.resize(siblings.size());
      std::iota(order.begin(), order.end(), 0);
    }
    run(ListRays{siblings.data(), new_rays.data(), old_rays.data(), &listed});
    new_rays.resize(listed.new_rays);
    old_rays.resize(listed.old_rays);
    new_points = points_of(new_rays);
    old_points = points_of(old_rays);
    tubes.resize(listed.tubes);
    run(FormTubes{siblings.data(), new_points.data(), old_points.data(), capacity, number, tubes.data()});
  }

  template <class Judge>
  void split(Judge verdict_of, std::array<std::uint8_t, 2> may_split = {1, 1}) {
    std::vector<Verdict> verdicts;
    for (const Tube& tube : tubes) verdicts.push_back(verdict_of(tube));
    splits.resize(room);
    resolved.resize(room);
    unresolved.resize(room);
    critical_rays.resize(room);
    SplitTubes::Counts counts = {};
    run(SplitTubes{fans.data(), siblings.data(), tubes.data(), verdicts.data(),
                   wavefronts.empty() ? nullptr : wavefronts.data(), may_split.data(), splits.data(),
                   resolved.data(), unresolved.data(), critical_rays.data(), &counts, tallies.data(),
                   rounds_in_use.data()});
    splits.resize(counts.splits);
    resolved.resize(counts.resolved);
    unresolved.resize(counts.unresolved);
    critical_rays.resize(counts.critical_rays);
  }

  template <class Kernel>
  void run(const Kernel& pass) const {
    for (const int index : order) pass(index);
  }

  static std::vector<RayPoint> points_of(const std::vector<FanRay>& rays) {
    std::vector<RayPoint> points;
    for (const FanRay& ray : rays)
      points.insert(points.end(), capacity, {.t = static_cast<float>(ray.parameter)});
    return points;
  }

  void check_that_tubes_have_their_rays() const {
    for (const Tube& tube : tubes) {
      CHECK(tube.a->t == tube.from);
      CHECK(tube.b->t == tube.to);
    }
  }
};

auto into(int pieces) {
  return [=](const Tube& /*tube*/) { return Verdict{.pieces = static_cast<std::uint8_t>(pieces)}; };
}

TEST_CASE("new rays and those that were given up are listed once, and kept ones not at all") {
  const RayPoint kept = {.t = 10};
  Siblings mixed = between({10, 11, 12, 13});
  mixed.rays[0].points = &kept;
  mixed.rays[0].round = 0;
  mixed.rays[3].round = KeptRay::given_up;
  const Round round({between({0, 2, 4}), mixed}, 1);
  CHECK(parameters_of(round.new_rays) == Parameters{0, 2, 4, 11, 12});
  CHECK(parameters_of(round.old_rays) == Parameters{13});
  CHECK(sides_of(round.tubes) == Sides{{0, 2}, {2, 4}, {10, 11}, {11, 12}, {12, 13}});
  round.check_that_tubes_have_their_rays();
  CHECK(round.siblings[1].rays[0].round == 0);
  CHECK(round.siblings[1].rays[3].round == 1);

  const Round again(round.siblings, 2);
  CHECK(again.new_rays.empty());
  CHECK(again.old_rays.empty());
}

TEST_CASE("neighbours in the list trace a ray that was given up once, if it is of one fan") {
  for (const int fan : {0, 1}) {
    Siblings left = between({0, 1, 2}), right = between({2, 3, 4}, fan);
    left.rays[2].round = right.rays[0].round = KeptRay::given_up;
    const Round round({left, right}, 1, {1, 0});
    CHECK(parameters_of(round.old_rays) == Parameters(1 + fan, 2));
    round.check_that_tubes_have_their_rays();
  }
}

TEST_CASE("a split keeps its end rays and divides the parameter evenly") {
  for (int pieces = 2; pieces <= JudgeTubes::most_pieces; ++pieces) {
    Round round({between({0, 6, 18}, 1)}, 2);
    round.split([&](const Tube& tube) { return into(tube.from == 6 ? pieces : 1)(tube); });
    CHECK(sides_of(round.resolved) == Sides{{0, 6}});
    CHECK(round.unresolved.empty());
    CHECK(round.tallies[0].new_rays == 0);
    CHECK(round.tallies[1].new_rays == pieces - 1);
    CHECK(round.tallies[1].new_tubes == pieces);
    CHECK(round.rounds_in_use == std::array{0, 0, 1, 0});

    const Round next(round.splits, 3);
    CHECK(std::ssize(next.new_rays) == pieces - 1);
    CHECK(next.old_rays.empty());
    REQUIRE(std::ssize(next.tubes) == pieces);
    CHECK(next.tubes.front().a == round.tubes[1].a);
    CHECK(next.tubes.back().b == round.tubes[1].b);
    for (const Tube& tube : next.tubes) {
      CHECK(tube.to - tube.from == 12.0 / pieces);
      CHECK(tube.fan == 1);
    }
    next.check_that_tubes_have_their_rays();
  }
}

TEST_CASE("the end rays of a split are traced again if their round kept no points") {
  Round round({between({0, 2})}, KeptRay::given_up);
  round.split(into(2));
  CHECK(round.rounds_in_use == std::array{0, 0, 0, 0});
  const Round next(round.splits, 1);
  CHECK(parameters_of(next.new_rays) == Parameters{1});
  CHECK(parameters_of(next.old_rays) == Parameters{0, 2});
  next.check_that_tubes_have_their_rays();
}

TEST_CASE("a tube that is split on a wavefront is final up to there, and its pieces go on from there") {
  Round round({between({0, 2})});
  round.wavefronts.resize(1);
  round.split([](const Tube& /*tube*/) { return Verdict{.narrow_for = 3, .pieces = 2}; });
  REQUIRE(round.resolved.size() == 1);
  CHECK(round.resolved[0].stop == round.tubes[0].a + 3);

  const Round next(round.splits, 1);
  REQUIRE(next.new_rays.size() == 1);
  CHECK(next.new_rays[0].wavefront == round.wavefronts.data());
  CHECK(next.new_rays[0].share == 0.5);
  CHECK(next.listed.points_skipped == 3);
  CHECK(next.tubes[0].a == round.resolved[0].stop);
  CHECK(next.tubes[0].b == next.new_points.data());
  CHECK(next.tubes[1].b == round.tubes[0].b + 3);
  CHECK(next.tubes[1].joint == round.resolved[0].stop);
}

TEST_CASE("a fan that may have no more rays leaves its wide tubes unresolved, even beside a narrow one") {
  Round round({between({0, 2, 4, 6}, 0), between({10, 12}, 1)});
  const auto verdict_of = [](const Tube& tube) {
    return tube.from == 0 ? Verdict{.pieces = 1, .is_narrow = true} : Verdict{.pieces = 2};
  };
  round.split(verdict_of, {0, 1});
  CHECK(sides_of(round.resolved) == Sides{{0, 2}});
  CHECK(sides_of(round.unresolved) == Sides{{2, 4}, {4, 6}});
  CHECK(round.tallies[0].unresolved == 2);
  CHECK(round.tallies[0].new_rays == 0);
  CHECK(round.tallies[1].unresolved == 0);
  REQUIRE(round.splits.size() == 1);
  CHECK(round.splits[0].rays[0].start.fan == 1);
}

TEST_CASE("a tube with no digits left is unresolved, unless a narrow sibling shows that it holds a shadow") {
  for (const bool has_narrow_sibling : {false, true}) {
    Round round({between({0, 1, std::nextafter(1.0, 2.0)})});
    round.split([&](const Tube& tube) {
      return tube.from == 0 ? Verdict{.pieces = 1, .is_narrow = has_narrow_sibling} : Verdict{.pieces = 4};
    });
    CHECK(round.splits.empty());
    CHECK(round.unresolved.size() == (has_narrow_sibling ? 0 : 1));
    CHECK(round.resolved.size() + round.unresolved.size() == 2);
  }
}

TEST_CASE("the order of the siblings changes nothing but the order of the lists") {
  const auto outcome = [](const std::vector<int>& order) {
    Round round({between({0, 4, 8}), between({8, 12}), between({20, 24, 28, 32}, 1)}, 0, order);
    round.check_that_tubes_have_their_rays();
    round.split(
        [](const Tube& tube) {
          const bool is_sound = tube.from == 4 || tube.from == 24;
          return is_sound ? Verdict{.pieces = 1, .holds_critical_ray = true} : Verdict{.pieces = 4};
        },
        {1, 0});
    const Round next(round.splits, 1);
    next.check_that_tubes_have_their_rays();
    Parameters critical;
    for (const CriticalRay& ray : round.critical_rays) critical.push_back(ray.angle);
    CHECK(sorted(critical) == Parameters{6, 26});
    return std::tuple(sorted(parameters_of(round.new_rays)), sorted(sides_of(round.resolved)),
                      sorted(sides_of(round.unresolved)), sorted(sides_of(next.tubes)),
                      round.tallies[0].new_rays, round.tallies[1].unresolved);
  };
  std::vector<int> order = {0, 1, 2};
  const auto first = outcome(order);
  while (std::ranges::next_permutation(order).found) CHECK(outcome(order) == first);
}

}  // namespace
}  // namespace raytrace::kernels
