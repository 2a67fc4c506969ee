#include "result/schema_sizes.hpp"

#include <algorithm>
#include <cmath>

#include "survey/lattice.hpp"
#include "survey/scales.hpp"

namespace raytrace::result {

RowGuess guess_arrivals(const survey::Survey& survey, std::int64_t shots) {
  const double pairs =
      static_cast<double>(shots) * survey.receivers_a_shot() * static_cast<double>(survey.phases.size());
  if (survey.output.arrivals->first_only) return {pairs, pairs};
  constexpr double likely_a_pair = 1.5;  // one, and a triplication here and there
  constexpr double most_a_pair = 100;
  return {likely_a_pair * pairs, most_a_pair * pairs};
}

RowGuess guess_samples(const survey::Survey& survey, const survey::Paths& paths, const RowGuess& rays) {
  constexpr double ends = 2;
  if (paths.interval == 0) {
    const double across = sum_of(survey::lattice_size(survey.model, survey.trace.spacing.length).cells);
    return {rays.likely * across / 2, rays.most * 2 * across};
  }
  return {rays.likely * (survey::path_samples(survey, paths).typical + ends),
          rays.most * (survey.trace.max_time / paths.interval + ends)};
}

RowGuess guess_crossings(const survey::Mesh& edges, const RowGuess& rays) {
  const auto across = static_cast<double>(edges.x.count + edges.y.count + edges.z.count);
  return {rays.likely * across / 2, rays.most * across};
}

}  // namespace raytrace::result
