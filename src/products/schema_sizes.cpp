#include "products/schema_sizes.hpp"

#include <algorithm>
#include <cmath>

namespace raytrace::products {

RowGuess guess_arrivals(const survey::Survey& survey, std::int64_t shots) {
  const double receivers_per_shot =
      survey.pairs ? static_cast<double>(survey.pairs->size()) / static_cast<double>(survey.shots.size())
                   : static_cast<double>(survey.receivers.size());
  const double pairs =
      static_cast<double>(shots) * receivers_per_shot * static_cast<double>(survey.phases.size());
  if (survey.output.arrivals->first_only) return {pairs, pairs};
  return {1.5 * pairs, 100 * pairs};
}

RowGuess guess_samples(const survey::Survey& survey, const survey::Paths& paths, const RowGuess& rays) {
  const model::Model& model = survey.model;
  const double length = std::sqrt(model.width * model.height);
  const double velocity = (model.p_scales.slowest + model.p_scales.fastest) / 2;
  const double seconds = std::min(survey.trace.max_time, length / velocity);
  const double interval = paths.interval > 0 ? paths.interval : survey.trace.step;
  double samples = seconds / interval;
  // A chord c of an arc of radius R strays from it by c^2 / 8R; R is taken as a tenth of the length.
  if (paths.tolerance > 0) samples = std::min(samples, std::sqrt(length / paths.tolerance));
  return {rays.likely * (samples + 2), rays.most * (survey.trace.max_time / interval + 2)};
}

RowGuess guess_crossings(const survey::Mesh& edges, const RowGuess& rays) {
  const auto across = static_cast<double>(edges.x.count + edges.z.count);
  return {rays.likely * across / 2, rays.most * across};
}

}  // namespace raytrace::products
