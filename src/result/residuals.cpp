#include "result/residuals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "survey/residuals.hpp"

namespace raytrace::result {
namespace {

using survey::Match;

constexpr std::int64_t residual_rows_at_once = 1 << 15;  // a few hundred kB a column, which stay in the cache

/// Typed access to the columns of a result that is being closed.
struct ClosingColumns {
  const Layout& layout;
  const std::vector<std::int64_t>& rows;
  const ReadColumn& read;
  const WriteColumn& write;

  const Column& at(std::string_view path) const {
    if (const Column* column = layout.find(path)) return *column;
    throw std::runtime_error(fmt::format("/residuals needs /{}, which is missing", path));
  }

  std::int64_t rows_of(std::string_view path) const { return rows[layout.index_of(at(path))]; }

  /// A run of rows from the `first` on. T must be the column's type.
  template <class T>
  std::vector<T> piece(std::string_view path, std::int64_t first,
                       std::int64_t most = residual_rows_at_once) const {
    const Column& column = at(path);
    std::vector<T> values(std::min(most, rows_of(path) - first) * column.row_values());
    read(column, first * column.row_bytes(), std::as_writable_bytes(std::span(values)));
    return values;
  }

  template <class ValueOf>
  void fill(std::string_view path, ValueOf value_of_row) const {
    const Column& column = at(path);
    std::vector<decltype(value_of_row(0))> values;
    for (std::int64_t first = 0; first < column.rows(); first += residual_rows_at_once) {
      values.resize(std::min(residual_rows_at_once, column.rows() - first));
      for (std::int64_t i = 0; i < std::ssize(values); ++i) values[i] = value_of_row(first + i);
      write(column, first * column.row_bytes(), std::as_bytes(std::span(values)));
    }
  }
};

survey::Picks stored_picks(const ClosingColumns& columns) {
  survey::Picks picks;
  for (std::int64_t group = 0; group < columns.rows_of("phases/in_group"); ++group) {
    const auto is_member = columns.piece<std::uint8_t>("phases/in_group", group, 1);
    std::vector<int>& phases = picks.groups.emplace_back();
    for (int phase = 0; phase < std::ssize(is_member); ++phase) {
      if (is_member[phase] != 0) phases.push_back(phase);
    }
  }
  const std::int64_t count = columns.rows_of("residuals/shot");
  picks.rows.reserve(count);
  for (std::int64_t first = 0; first < count; first += residual_rows_at_once) {
    const auto shots = columns.piece<std::int32_t>("residuals/shot", first);
    const auto receivers = columns.piece<std::int32_t>("residuals/receiver", first);
    const auto groups = columns.piece<std::uint16_t>("residuals/group", first);
    const auto times = columns.piece<double>("residuals/observed", first);
    const auto errors = columns.piece<double>("residuals/error", first);
    for (std::size_t i = 0; i < shots.size(); ++i) {
      if (groups[i] >= picks.groups.size() || picks.groups[groups[i]].empty())
        throw std::runtime_error("/residuals/group is out of range");
      picks.rows.push_back({shots[i], receivers[i], groups[i], times[i], errors[i]});
    }
  }
  return picks;
}

void match_stored_arrivals(const ClosingColumns& columns, survey::Matcher& matcher) {
  for (std::int64_t first = 0; first < columns.rows_of("arrivals/t"); first += residual_rows_at_once) {
    const auto shots = columns.piece<std::int32_t>("arrivals/shot", first);
    const auto receivers = columns.piece<std::int32_t>("arrivals/receiver", first);
    const auto phases = columns.piece<std::uint16_t>("arrivals/phase", first);
    const auto times = columns.piece<double>("arrivals/t", first);
    for (std::size_t i = 0; i < shots.size(); ++i) matcher.add(shots[i], receivers[i], phases[i], times[i]);
  }
}

}  // namespace

Attributes derive_residuals(const Layout& layout, const std::vector<std::int64_t>& rows, const Shard& shard,
                            const ReadColumn& read, const WriteColumn& write) {
  if (layout.find("residuals/t") == nullptr) return {};
  const ClosingColumns columns = {layout, rows, read, write};
  const survey::Picks picks = stored_picks(columns);
  survey::Matcher matcher(picks);
  match_stored_arrivals(columns, matcher);
  const std::vector<Match>& matches = matcher.matches();
  columns.fill("residuals/phase",
               [&](std::int64_t i) { return static_cast<std::uint16_t>(matches[i].phase); });
  columns.fill("residuals/t", [&](std::int64_t i) { return matches[i].time; });
  columns.fill("residuals/residual", [&](std::int64_t i) { return picks.rows[i].time - matches[i].time; });

  survey::Misfit misfit;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (picks.rows[i].shot % shard.count == shard.index) misfit.add(picks.rows[i], matches[i]);
  }
  return {{"residuals/rms", misfit.rms()},
          {"residuals/chi2", misfit.chi2()},
          {"residuals/matched", misfit.matched()},
          {"residuals/unmatched", misfit.unmatched()}};
}

std::string misfit_text(const Attributes& attributes) {
  if (!attributes.contains("residuals/matched")) return {};
  const auto matched = value_of<std::int64_t>(attributes, "residuals/matched");
  const auto unmatched = value_of<std::int64_t>(attributes, "residuals/unmatched");
  const std::string counts = fmt::format("{} of {} picks have no arrival", unmatched, matched + unmatched);
  if (matched == 0) return counts;
  return fmt::format("rms {:.4g} ms, chi2 {:.4g}; {}", 1e3 * value_of<double>(attributes, "residuals/rms"),
                     value_of<double>(attributes, "residuals/chi2"), counts);
}

void warn_of_unmatched_picks(const Log& log, const survey::Survey& survey, const Attributes& attributes) {
  const auto unmatched = value_of<std::int64_t>(attributes, "residuals/unmatched");
  if (unmatched == 0) return;
  const bool first_breaks = !survey.has_events();
  const char* remedy = survey.output.has_arrivals_by(survey::Method::eikonal)
                           ? "their wave cannot get there, or their receivers are outside the model"
                       : first_breaks
                           ? "for first breaks, which reach into shadows, give the arrivals method: eikonal"
                           : "smooth the model's corners, or give those picks more phases";
  log.warning(
      "{} of {} picks have no arrival, so their residuals are NaN, and rms and chi2 leave them out: {}",
      unmatched, unmatched + value_of<std::int64_t>(attributes, "residuals/matched"), remedy);
}

}  // namespace raytrace::result
