#include "session/inverter.hpp"

#include <cmath>
#include <utility>

#include "base/memory.hpp"
#include "base/round_numbers.hpp"
#include "base/text.hpp"
#include "invert/matching.hpp"
#include "products/produce.hpp"
#include "session/inversion_surveys.hpp"
#include "session/saved_inversion.hpp"
#include "store/destination.hpp"
#include "store/staged_file.hpp"
#include "survey/lattice.hpp"
#include "survey/nodes.hpp"

namespace raytrace::session {
namespace {

void log_plan(const Log& log, const survey::Survey& start) {
  const survey::Inversion& inversion = *start.inversion;
  const std::string_view unit = name_of(start.units);
  log.info("inverting {} for {} nodes, {:.4g} by {}{:.4g} {} apart, with {}",
           text::counted(std::ssize(start.picks->rows), "pick"), inversion.unknowns(), inversion.spacing.x,
           start.model.is_3d() ? fmt::format("{:.4g} by ", inversion.spacing.y) : "", inversion.spacing.z,
           unit,
           start.output.has_arrivals_by(survey::Method::rays)
               ? "rays"
               : fmt::format("first breaks on a lattice of {} {}", start.trace.spacing.length, unit));
  if (inversion.cuts_start)
    log.warning("invert.bounds: the starting vp reaches past them, and is cut to the bounds");
}

/// The options with one backend for all the models, as the two round differently.
Options prepare(const Context& context, Runner& runner, const survey::Survey& start, Options options) {
  check(options.backend, context.threads);
  survey::require_room_for_lattice(start, options.memory.bytes, options.memory.is_default);
  if (const double bytes = survey::likely_jacobian_bytes(start);
      bytes > static_cast<double>(machine_memory())) {
    throw InputError(fmt::format(
        "invert.spacing: for these picks and nodes the Jacobian takes about {}, and this machine has {} of "
        "memory; make it larger",
        size_text(static_cast<std::int64_t>(bytes)), size_text(machine_memory())));
  }
  log_plan(context.log, start);
  const double models = 2 + start.inversion->iterations / 2.0;  // few inversions take all that they may
  options.backend.kind = runner.choose(context, options.backend, models * products::likely_steps(start, {}));
  return options;
}

/// A model can come to fit the lattice's errors. They are taken for half of what twice the spacing changes:
/// all of it would hold for a solver of first order, and a third for one of second.
void judge_lattice(const Log& log, const survey::Survey& start, const std::vector<double>& times,
                   const result::MemoryResult& coarse) {
  constexpr double error_per_change = 0.5;
  constexpr double harmless_chi2 = 0.25;  // half the picks' errors, which adds 12% to the residuals
  const survey::Matcher matcher = invert::match_picks(*start.picks, coarse);
  survey::Misfit change;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!std::isnan(times[i]))
      change.add({.time = times[i], .error = start.picks->rows[i].error}, matcher.matches()[i]);
  }
  const std::string error = fmt::format("the lattice errs by about {:.2g} ms in the final model",
                                        1000 * change.rms() * error_per_change);
  if (change.chi2() * square(error_per_change) <= harmless_chi2 * std::max(1.0, start.inversion->chi2))
    return log.info("{}", error);
  log.warning("{}, which is not small beside the picks' errors; invert again with trace.spacing: {}", error,
              down_to_two_digits(start.trace.spacing.length / 2));
}

/// The survey of the final model.
survey::Survey iterate(const Context& context, Runner& runner, const InversionSurveys& surveys,
                       const Options& options, invert::State& state, const std::function<void()>& keep) {
  const invert::Forward forward = [&](std::span<const double> unknowns) {
    return runner.trace(surveys.quiet(), surveys.trial(unknowns), options);
  };
  invert::Outcome outcome = invert::descend(context, surveys.start(), forward, state, keep);
  if (surveys.start().output.has_arrivals_by(survey::Method::eikonal)) {
    survey::Survey coarse = surveys.trial(state.unknowns);
    coarse.trace.spacing.length *= 2;
    coarse.output.jacobian = false;
    judge_lattice(context.log, surveys.start(), outcome.times,
                  runner.trace(surveys.quiet(), coarse, options));
  }
  return surveys.outcome(state.unknowns, std::move(outcome.report));
}

/// Holds the destination's lock meanwhile, so an unwritable or taken one is refused before the work.
survey::Survey iterate_beside(const Context& context, Runner& runner, const InversionSurveys& surveys,
                              const Options& options, const std::filesystem::path& file,
                              const SavedInversion& saved) {
  store::StagedFile staged(context, file, store::StagedFile::Start::as_left);
  invert::State state = saved.read(surveys.start().inversion->unknowns());
  // A result that was begun is that of the saved model, and of no other.
  if (state.unknowns.empty()) staged.clear();
  try {
    return iterate(context, runner, surveys, options, state, [&] {
      staged.clear();
      saved.write(state);
    });
  } catch (...) {
    if (state.iterates.size() > 1)
      context.log.info("finished iterations are saved; run it again to go on from there");
    throw;
  }
}

}  // namespace

result::MemoryResult invert_to_memory(const Context& context, Runner& runner, const input::Draft& draft,
                                      const Options& options) {
  const InversionSurveys surveys(context, draft);
  const Options settled = prepare(context, runner, surveys.start(), options);
  invert::State state;
  return runner.trace(context, iterate(context, runner, surveys, settled, state, [] {}), settled);
}

bool invert_to_file(const Context& context, Runner& runner, const input::Draft& draft, const Options& options,
                    const FileOptions& file) {
  const InversionSurveys surveys(context, draft);
  const SavedInversion saved(context, file.path, surveys.fingerprint());
  if (store::already_done(context,
                          {file.path, surveys.fingerprint(), {}, file.force, surveys.start().inputs})) {
    saved.remove();
    return false;
  }
  const Options settled = prepare(context, runner, surveys.start(), options);
  runner.trace_to_file(context, iterate_beside(context, runner, surveys, settled, file.path, saved), settled,
                       file);
  saved.remove();
  return true;
}

}  // namespace raytrace::session
