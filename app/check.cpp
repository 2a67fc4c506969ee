#include "check.hpp"

#include <fmt/core.h>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "cpu/backend.hpp"
#include "layer_table.hpp"
#include "process.hpp"
#include "products/peak_memory.hpp"
#include "products/step_error.hpp"
#include "result/schema.hpp"
#include "session/options.hpp"
#include "survey/lattice.hpp"
#include "survey/nodes.hpp"
#include "survey_file.hpp"

namespace raytrace::app {
namespace {

/// Empty if the survey has no lattice. Throws InputError if it is past the limits.
std::string lattice_line(const survey::Survey& survey) {
  if (survey::solved_waves(survey).empty()) return "";
  const double spacing = survey.trace.spacing.length;
  const survey::LatticeSize size = survey::lattice_size(survey.model, spacing);
  if (!size.is_within_limits()) survey::require_room_for_lattice(survey, session::Options().memory.bytes);
  return fmt::format("# lattice: {} nodes, which need --memory {} or more\n", size.text(),
                     memory_setting(survey::least_memory(survey, spacing)));
}

std::string memory_line(const survey::Survey& survey, const result::Layout& layout, int threads,
                        const raytrace::run::Memory& memory) {
  const kernels::Capacity capacity = cpu::open_backend(threads, cpu::instruction_sets().back())->capacity();
  const products::PeakMemory peak = products::likely_peak(survey, layout, capacity, memory);
  const auto text = [](double bytes) { return size_text(static_cast<std::int64_t>(bytes)); };
  return fmt::format("# expected peak memory: {} on {} (the program and the model take {})\n",
                     text(peak.model + peak.work), text::counted(threads, "CPU thread"), text(peak.model));
}

}  // namespace

void check(const RunOptions& options) {
  Context& context = process_context();
  context.threads = options.threads;
  const raytrace::run::Memory memory = session::parse_memory(options.memory);
  const survey::Survey survey = load_survey(options.survey, options.overrides);
  const std::string lattice = lattice_line(survey);  // before any output, as it may refuse
  products::warn_of_long_step(context, survey, *cpu::open_backend(1, cpu::instruction_sets().back()));
  fmt::print("{}", survey.resolved);
  fmt::print("{}", layer_table(survey));
  fmt::print("# {} (shots: {}, phases: {}, angles: {}{})\n",
             text::counted(survey.shots.size() * survey.rays_per_shot(), "ray"), survey.shots.size(),
             survey.phases.size(), survey.angles.count,
             survey.model.is_3d() ? fmt::format(", azimuths: {}", survey.azimuths.count) : "");
  if (survey.picks && survey.pairs)
    fmt::print("# {} of {} of shot and receiver\n", text::counted(std::ssize(survey.picks->rows), "pick"),
               text::counted(std::ssize(*survey.pairs), "pair"));
  if (survey.inversion) {
    fmt::print(
        "# invert solves for {} nodes, and holds a Jacobian of about {}; the rest is for a plain run\n",
        survey.inversion->unknowns(),
        size_text(static_cast<std::int64_t>(survey::likely_jacobian_bytes(survey))));
  }
  fmt::print("{}", lattice);
  const result::Layout layout = result::layout_of(survey, {});
  fmt::print("{}", memory_line(survey, layout, context.threads, memory));
  fmt::print("# likely output size: {}\n", size_text(layout.likely_bytes()));
}

}  // namespace raytrace::app
