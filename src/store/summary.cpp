#include "store/summary.hpp"

#include <fmt/core.h>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "result/residuals.hpp"
#include "store/result_file.hpp"

namespace raytrace::store {
namespace {

using text::counted;
using Lines = std::vector<std::string>;

std::string line(std::string_view label, const std::string& text) {
  return fmt::format("{:<13}{}", label, text);
}

std::string shape_of(const result::Column& column) {
  Lines sizes;
  for (const result::Dimension& dimension : column.dimensions) {
    sizes.push_back(fmt::format("{} {}", dimension.name, dimension.size));
  }
  return text::joined(sizes, ", ");
}

std::int64_t count_of(const ResultFile& result, const std::string& name) {
  return result::value_of<std::int64_t>(result.layout().attributes, name);
}

void add_rays(const ResultFile& result, Lines& lines) {
  const result::Column& status = result.column("rays/status");
  if (status.rows() == 0 && count_of(result, "shots_solved") > 0) return;
  Lines ends;
  for (const std::string& name : status.flags) {
    if (const auto count = count_of(result, "rays/" + name + "_count"); count > 0) {
      ends.push_back(fmt::format("{} {}", count, name));
    }
  }
  lines.push_back(
      line("rays", fmt::format("{}{}{}", status.rows(), ends.empty() ? "" : ": ", text::joined(ends, ", "))));
  const auto drift = result::value_of<double>(result.layout().attributes, "rays/largest_drift");
  const auto drifting = count_of(result, "rays/drifting");
  lines.push_back(line("accuracy", fmt::format("largest drift {:.2g}", drift) +
                                       (drifting > 0 ? "; large for " + counted(drifting, "ray") : "")));
  if (const auto paths = result.columns_in("paths"); !paths.empty()) {
    lines.push_back(line("paths", counted(paths.front()->rows(), "sample")));
  }
}

void add_products(const ResultFile& result, Lines& lines) {
  const result::Layout& layout = result.layout();
  if (const result::Column* times = layout.find("arrivals/t")) {
    lines.push_back(line("arrivals", fmt::format("{}; {} of {} pairs have no arrival", times->rows(),
                                                 count_of(result, "arrivals/empty_pairs"),
                                                 count_of(result, "arrivals/pairs"))));
  }
  if (const auto late = count_of(result, "arrivals/late_pairs"); late > 0) {
    lines.push_back(line("late pairs",
                         fmt::format("{}: their first ray is missing, or later than the least time", late)));
  }
  if (const std::string misfit = result::misfit_text(layout.attributes); !misfit.empty())
    lines.push_back(line("residuals", misfit));
  if (const auto first = result.columns_in("tables/first");
      !first.empty() && layout.find("tables/count") == nullptr)
    lines.push_back(line("tables", shape_of(*first.front())));
  for (const char* path : {"tables/count", "illumination/hits", "seismograms/data"}) {
    if (const result::Column* column = layout.find(path))
      lines.push_back(line(result::group_of(path), shape_of(*column)));
  }
  if (const result::Column* ends = layout.find("sensitivity/indptr")) {
    lines.push_back(
        line("sensitivity", fmt::format("{} x {}, {}", ends->rows() - 1, ends->width,
                                        counted(layout.slices_of(*ends).rows(), "entry", "entries"))));
  }
}

void add_inversion(const ResultFile& result, Lines& lines) {
  const result::Column* iterates = result.layout().find("inversion/chi2");
  if (iterates == nullptr) return;
  const auto attribute = [&](const char* name) {
    return result::value_of<double>(result.layout().attributes, name);
  };
  lines.push_back(line(
      "inversion", fmt::format("{} toward a chi2 of {}; {:.3g}% of the model is not constrained",
                               counted(iterates->rows() - 1, "iteration"), attribute("inversion/target_chi2"),
                               100 * attribute("inversion/unconstrained"))));
}

void add_doubts(const ResultFile& result, Lines& lines) {
  const auto note = [&](const char* counter, const char* text, const char* noun) {
    if (const auto count = count_of(result, counter); count > 0)
      lines.push_back(line("note", fmt::format(fmt::runtime(text), counted(count, noun))));
  };
  note("unresolved_tubes", "refinement hit its limit in {}", "ray tube");
  note("doubtful_shots", "arrivals may be missing for {}", "shot");
  note("doubtful_pairs", "arrivals may be missing for {} of shot and receiver", "pair");
  note("unpolished_hits", "{} held a receiver but gave no two-point ray", "tube");
  note("silent_head_waves", "the seismograms leave out {}", "head wave");
  note("unknown_amplitudes", "{} met an interface with an anisotropic side, and got no amplitude", "arrival");
  note("lost_paths", "{} could not be followed to the end", "least-time path");
}

void add_timings(const ResultFile& result, Lines& lines) {
  const auto steps = count_of(result, "steps");
  const auto seconds = result::value_of<double>(result.layout().attributes, "trace_seconds");
  const auto solved = count_of(result, "shots_solved");
  Lines work;
  if (steps > 0 || solved == 0) work.push_back(counted(steps, "step"));
  if (solved > 0) work.push_back("first breaks of " + counted(solved, "shot"));
  std::string text = fmt::format("{} in {:.3f} s", text::joined(work, " and "), seconds);
  if (seconds > 0 && solved == 0)
    text += fmt::format(" ({:.3g} a second)", static_cast<double>(steps) / seconds);
  lines.push_back(line("tracing", text + " on " + text::joined(result.record().engines, " and ")));
  if (const auto resumed = count_of(result, "resumed_rays"); resumed > 0) {
    lines.push_back(line("resumed", counted(resumed, "ray") + " from an interrupted run"));
  }
}

Lines summary_of(const ResultFile& result) {
  const result::Shard& shard = result.record().shard;
  const std::int64_t shots = result.column("shots/x").rows();
  const auto bytes = static_cast<std::int64_t>(std::filesystem::file_size(result.path()));
  Lines lines = {
      line("result", fmt::format("{} ({})", result.path().string(), size_text(bytes))),
      line("shots", shard.count == 1 ? std::to_string(shots)
                                     : fmt::format("{} of {} (shard {}/{})", shard.shots_among(shots), shots,
                                                   shard.index, shard.count))};
  add_rays(result, lines);
  add_products(result, lines);
  add_inversion(result, lines);
  add_doubts(result, lines);
  add_timings(result, lines);
  return lines;
}

}  // namespace

std::string summarize(const std::filesystem::path& result) {
  return text::joined(summary_of(ResultFile(result)), "\n");
}

std::string describe(const Log& log, const std::filesystem::path& result) {
  constexpr const char* type_names[] = {"uint8", "uint16", "int32", "int64", "float32", "float64"};
  const ResultFile file(result);
  file.check_values_or_warn(log);
  Lines lines = summary_of(file);
  lines.push_back(line("phases", text::joined(file.strings("phases/name"), ", ")));
  lines.push_back(
      line("made by", fmt::format("raytrace {}, in {} precision", file.record().version,
                                  result::value_of<std::string>(file.layout().attributes, "precision"))));
  lines.emplace_back();
  for (const result::Column& column : file.layout().columns) {
    lines.push_back(fmt::format("/{:<28}{:<9}{:<8}{}", column.path, type_names[static_cast<int>(column.type)],
                                column.units, shape_of(column)));
  }
  return text::joined(lines, "\n");
}

}  // namespace raytrace::store
