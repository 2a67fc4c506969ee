#include "check.hpp"

#include <fmt/core.h>

#include "io/size_text.hpp"
#include "products/schema.hpp"

namespace raytrace::app {

void check(const std::string& file, const std::vector<std::string>& overrides) {
  const survey::Survey survey = survey::load(file, overrides);
  fmt::print("{}", survey.resolved);
  fmt::print("# {} rays (shots: {}, phases: {}, angles: {})\n", survey.shots.size() * survey.rays_per_shot(),
             survey.shots.size(), survey.phases.size(), survey.angles.count);
  fmt::print("# likely output size: {}\n", io::size_text(products::layout_of(survey, {}).likely_bytes()));
}

}  // namespace raytrace::app
