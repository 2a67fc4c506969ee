#include "base/parallel.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

#include "base/error.hpp"

namespace raytrace {
namespace {

TEST_CASE("parallel_for visits each index once and passes on a failure") {
  std::vector<int> visits(100);
  parallel_for(3, 100, 7, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) ++visits[i];
  });
  CHECK(std::count(visits.begin(), visits.end(), 1) == 100);
  const auto fail_last = [](std::int64_t, std::int64_t end) {
    if (end == 100) throw InputError("last");
  };
  CHECK_THROWS_AS(parallel_for(3, 100, 1, fail_last), InputError);
}

}  // namespace
}  // namespace raytrace
