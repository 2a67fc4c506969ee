#include "survey/lattice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/memory.hpp"
#include "base/round_numbers.hpp"
#include "model/formations.hpp"
#include "model/interfaces.hpp"

namespace raytrace::survey {
namespace {

/// Farther out, float32 places a node no better than to a hundredth of a cell.
constexpr double most_cells_along = 1e5;
/// Nodes, vertices and visits are counted in an int.
constexpr double most_nodes = 1e9;
constexpr double most_pieces = 1e8;

/// The rows that a top passes through, from the model's left edge to its right.
double rows_crossed(const model::Top& top, double height, double row) {
  double climb = 0;
  for (const model::CurvePiece& piece : top.pieces) {
    const auto depth = [&](double share) {
      return std::clamp(model::value_at(piece, std::lerp(piece.left, piece.right, share)), 0.0, height);
    };
    climb += std::abs(depth(0.5) - depth(0)) + std::abs(depth(1) - depth(0.5));
  }
  return climb / row;
}

double count_pieces(const model::Model& model, const Vec<double, 2>& cells) {
  if (!model::has_interfaces(model)) return 0;
  double rows = 0, kinks = 0;
  const int tops = model::formation_count(model);
  for (int formation = 0; formation < tops; ++formation) {
    const model::Top& top = model::top_of(model, formation);
    rows += rows_crossed(top, model.height, model.height / cells.z);
    if (top.kink > 0) kinks += static_cast<double>(top.pieces.size());
  }
  // A top adds a piece wherever it goes, and the cell itself and one on either side are kept as pieces too.
  const double strips = std::min(cells.x + kinks, most_strips_a_column * cells.x);
  const double crossed = tops * strips + rows;
  return crossed + std::min(3 * crossed, strips * cells.z);
}

}  // namespace

double LatticeSize::nodes() const {
  constexpr double padding = 12;  // to whole tiles, and a margin
  return (cells.x + padding) * (cells.z + padding);
}

double LatticeSize::bytes() const {
  constexpr double bytes_a_node = 12;    // its rock, its first piece, and its formation while cutting
  constexpr double bytes_a_piece = 300;  // four or five vertices, faces, links and visits, in growing vectors
  return bytes_a_node * nodes() + bytes_a_piece * pieces;
}

double LatticeSize::bytes_a_source() const { return sizeof(float) * (nodes() + pieces); }

bool LatticeSize::is_within_limits() const {
  return std::max(cells.x, cells.z) <= most_cells_along && nodes() <= most_nodes && pieces <= most_pieces;
}

LatticeSize lattice_size(const model::Model& model, double spacing) {
  const auto cells_along = [&](double extent) {
    constexpr double fewest = 2;  // for a stencil of second order
    return std::max(fewest, std::ceil((extent - model.rounding()) / spacing));
  };
  const Vec<double, 2> cells = per_axis(cells_along, model.extent());
  return {cells, count_pieces(model, cells)};
}

std::vector<physics::Wave> solved_waves(const Survey& survey) {
  std::vector<physics::Wave> waves;
  if (!survey.output.uses_solver()) return waves;
  for (const Phase& phase : survey.phases) {
    if (phase.events.empty() && std::count(waves.begin(), waves.end(), phase.wave) == 0)
      waves.push_back(phase.wave);
  }
  return waves;
}

double least_memory(const Survey& survey, double spacing) {
  const LatticeSize size = lattice_size(survey.model, spacing);
  return static_cast<double>(solved_waves(survey).size()) * (size.bytes() + size.bytes_a_source()) /
         solver_share;
}

double spacing_that_fits(const Survey& survey, double finest, double memory) {
  const model::Model& model = survey.model;
  constexpr double past_two_digits = 1.005;
  double spacing = up_to_two_digits(std::max(finest, model.size() / most_cells_along));
  while (spacing < model.size() &&
         (least_memory(survey, spacing) > memory || !lattice_size(model, spacing).is_within_limits())) {
    spacing = up_to_two_digits(past_two_digits * spacing);
  }
  return spacing;
}

void require_room_for_lattice(const Survey& survey, std::size_t memory) {
  const Spacing& spacing = survey.trace.spacing;
  // `fill` has always worked in any memory on a lattice of its own choosing.
  if (solved_waves(survey).empty() || (spacing.is_default && !survey.output.is_by(Method::eikonal))) return;
  const LatticeSize size = lattice_size(survey.model, spacing.length);
  const double needed = least_memory(survey, spacing.length), allowed = static_cast<double>(memory);
  if (size.is_within_limits() && needed <= allowed) return;

  Message message = fmt::format("{}a spacing of {} makes a lattice of {:.0f} x {:.0f} nodes, ", spacing.place,
                                spacing.length, size.cells.x + 1, size.cells.z + 1);
  const double fitting = spacing_that_fits(survey, spacing.length, allowed);
  if (!size.is_within_limits()) {
    throw InputError(
        message +
        fmt::format("past the limits of {:g} along an axis and {:g} in all; use a spacing of {} or "
                    "more, which also fits in ",
                    most_cells_along, most_nodes, fitting) +
        Setting{Option::memory});
  }
  message +=
      fmt::format("which needs {} of memory, and the run has {}; use ",
                  size_text(static_cast<std::int64_t>(needed)), size_text(static_cast<std::int64_t>(memory)));
  if (least_memory(survey, fitting) <= allowed)
    message += fmt::format("a spacing of {} or more, or ", fitting);
  throw InputError(message + Setting{Option::memory, memory_setting(needed)});
}

}  // namespace raytrace::survey
