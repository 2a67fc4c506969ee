#include "check.hpp"

#include <fmt/core.h>

#include "base/memory.hpp"
#include "input/load.hpp"
#include "layer_table.hpp"
#include "process.hpp"
#include "result/schema.hpp"
#include "session/options.hpp"
#include "survey/lattice.hpp"
#include "survey_file.hpp"

namespace raytrace::app {
namespace {

/// Empty if the survey has no lattice. Throws InputError if it is past the limits.
std::string lattice_line(const survey::Survey& survey) {
  if (survey::solved_waves(survey).empty()) return "";
  const double spacing = survey.trace.spacing.length;
  const survey::LatticeSize size = survey::lattice_size(survey.model, spacing);
  if (!size.is_within_limits()) survey::require_room_for_lattice(survey, session::Options().memory.bytes);
  return fmt::format("# lattice: {:.0f} x {:.0f} nodes, which need --memory {} or more\n", size.cells.x + 1,
                     size.cells.z + 1, memory_setting(survey::least_memory(survey, spacing)));
}

}  // namespace

void check(const std::string& file, const std::vector<std::string>& overrides) {
  input::Node tree = read_survey(file, overrides);
  const survey::Survey survey = input::load(process_context(), tree);
  const std::string lattice = lattice_line(survey);  // before any output, as it may refuse
  fmt::print("{}", survey.resolved);
  fmt::print("{}", layer_table(survey, *tree.child("model")));
  fmt::print("# {} rays (shots: {}, phases: {}, angles: {})\n", survey.shots.size() * survey.rays_per_shot(),
             survey.shots.size(), survey.phases.size(), survey.angles.count);
  fmt::print("{}", lattice);
  fmt::print("# likely output size: {}\n", size_text(result::layout_of(survey, {}).likely_bytes()));
}

}  // namespace raytrace::app
