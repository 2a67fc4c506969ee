#include "products/search_budget.hpp"

#include <doctest/doctest.h>

#include "input/load.hpp"
#include "input/trees.hpp"

namespace raytrace::products {
namespace {

constexpr std::size_t mebibyte = 1 << 20;
constexpr kernels::Capacity cores = {.workers = 16, .shots_a_search = 2};
constexpr kernels::Capacity gpu = {.workers = 8, .shots_a_search = 256, .device_bytes = 4096 * mebibyte};

SearchBudget budget_of(const kernels::Capacity& capacity, const run::Memory& memory, int receivers,
                       int nodes) {
  const survey::Survey survey = input::load(Context(), input::tree_of(fmt::format(R"(
model: {{x: [0, 5000], z: [0, 2000], vp: {{value: 1800, gradient: {{z: 0.6}}}}}}
shots: {{x: 0, z: 0}}
receivers: {{x: {{from: 0, to: 5000, count: {0}}}, z: 0}}
output: {{arrivals: true, tables: {{x: {{from: 0, to: 5000, count: {1}}}, z: {{from: 0, to: 2000, count: {1}}}}}}}
)",
                                                                                  receivers, nodes)));
  return {survey, search::FanSettings(survey), capacity, memory, 10000};
}

TEST_CASE("a search is planned within the memory asked for, on either backend") {
  for (const kernels::Capacity& capacity : {cores, gpu}) {
    for (const std::size_t bytes : {64 * mebibyte, 256 * mebibyte, 2048 * mebibyte}) {
      for (const auto& [receivers, nodes] :
           {std::pair(10, 10), std::pair(200'000, 10), std::pair(500, 4000)}) {
        const SearchBudget budget = budget_of(capacity, {bytes, false}, receivers, nodes);
        CHECK(budget.queued + budget.likely_bytes <= 1.001 * static_cast<double>(bytes));
        CHECK(
            (budget.workers >= 1 && budget.fans >= 1 && budget.table_share > 0 && budget.receiver_share > 0));
        CHECK((budget.table_share == 1 || budget.fans == 1));
      }
    }
  }
}

TEST_CASE("a GPU keeps rays and tables in its own memory, and searches many shots at once") {
  const SearchBudget budget = budget_of(gpu, {}, 500, 400);
  CHECK(budget.fans > 10);
  CHECK(budget.room.points > 2048.0 * mebibyte);
  CHECK(budget.room.points < 4096.0 * mebibyte);
  CHECK(budget_of(gpu, {64 * mebibyte, false}, 500, 4000).table_share == 1);
  CHECK(budget_of(cores, {64 * mebibyte, false}, 500, 4000).table_share < 0.5);
}

}  // namespace
}  // namespace raytrace::products
