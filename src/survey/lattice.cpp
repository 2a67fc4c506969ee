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

double count_polygons(const model::Model& model, const Vec<double, 2>& cells) {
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

/// The rows that a top passes through in a column of cells, on average; 0 where it adds no interface.
double rows_a_column(const model::Model& model, int layer, const Vec<double, 3>& cells) {
  // A Fibonacci lattice has an x and a y of its own for each place, so it misses no ridge along an axis.
  constexpr int places = 1597, stride = 987;
  const model::Surface& top = model.layers3d[layer].top;
  const int count = top.steepest == 0 && model.layers3d[layer].first_bounding_top == layer ? 1 : places;
  double rows = 0;
  for (int i = 0; i < count; ++i) {
    const double x = model.width * (i + 0.5) / count, y = model.breadth * (i * stride % count + 0.5) / count;
    const Sample<double, 2> depth = top.sample(x, y);
    if (depth.value >= model.height || depth.value <= (layer == 0 ? 0 : model.top_at(layer - 1, x, y)))
      continue;
    const double climb = std::abs(depth.gradient[0]) * model.width / cells.x +
                         std::abs(depth.gradient[1]) * model.breadth / cells.y;
    rows += std::min(1 + climb * cells.z / model.height, cells.z);
  }
  return rows / count;
}

double count_prisms(const model::Model& model, const Vec<double, 3>& cells) {
  double rows = 0;
  for (int layer = 0; layer < model.layer_count(); ++layer) rows += rows_a_column(model, layer, cells);
  // A top adds a prism to each half of a cell that it goes through. The halves themselves, and a cell on
  // either side, are kept as pieces too.
  return cells.x * cells.y * (2 * rows + std::min(4 * rows, 2 * cells.z));
}

std::string lattice_text(const Spacing& spacing, const LatticeSize& size) {
  return fmt::format("{}a spacing of {} makes a lattice of {} nodes, ", spacing.place, spacing.length,
                     size.text());
}

/// Up to the remedy that is not a wider spacing.
std::string shortage_text(const Survey& survey, const char* holder, double allowed) {
  const double spacing = survey.trace.spacing.length, fitting = spacing_that_fits(survey, spacing, allowed);
  return fmt::format(
      "which needs {} of memory, and {} has {}; use {}",
      size_text(static_cast<std::int64_t>(least_memory(survey, spacing))), holder,
      size_text(static_cast<std::int64_t>(allowed)),
      least_memory(survey, fitting) <= allowed ? fmt::format("a spacing of {} or more, or ", fitting) : "");
}

}  // namespace

std::string LatticeSize::text() const {
  return is_3d() ? fmt::format("{:.0f} x {:.0f} x {:.0f}", cells.x + 1, cells.y + 1, cells.z + 1)
                 : fmt::format("{:.0f} x {:.0f}", cells.x + 1, cells.z + 1);
}

double LatticeSize::nodes() const {
  const double padding = is_3d() ? 8 : 12;  // to whole tiles, and a margin
  return (cells.x + padding) * (is_3d() ? cells.y + padding : 1) * (cells.z + padding);
}

double LatticeSize::bytes() const {
  constexpr double bytes_a_node = 12;    // its rock, its first piece, and its formation while cutting
  constexpr double bytes_a_piece = 300;  // four or five vertices, faces, links and visits, in growing vectors
  constexpr double bytes_a_sheet = 32, sheets_a_piece = 12;  // one for each vertex, in a growing vector
  const double sheets = is_anisotropic ? bytes_a_sheet * (nodes() + sheets_a_piece * pieces) : 0;
  if (!is_3d()) return bytes_a_node * nodes() + bytes_a_piece * pieces + sheets;
  constexpr double bytes_a_prism = 500;  // the same, with about seven vertices and ten faces
  const double tops = sizeof(double) * (cells.x + 1) * (cells.y + 1) * (formations + 1);
  return bytes_a_node * nodes() + bytes_a_prism * pieces + tops + sheets;
}

double LatticeSize::work() const {
  const double nodes_a_piece = is_3d() ? 20 : 10;  // as measured
  return nodes() + nodes_a_piece * pieces;
}

double LatticeSize::bytes_a_source() const { return sizeof(float) * (nodes() + pieces); }

bool LatticeSize::is_within_limits() const {
  return std::max({cells.x, cells.y, cells.z}) <= most_cells_along && nodes() <= most_nodes &&
         pieces <= most_pieces;
}

LatticeSize lattice_size(const model::Model& model, double spacing) {
  const auto cells_along = [&](double extent) {
    constexpr double fewest = 2;  // for a stencil of second order
    return std::max(fewest, std::ceil((extent - model.rounding()) / spacing));
  };
  LatticeSize size = {.cells = per_axis(cells_along, model.extent<3>()),
                      .formations = static_cast<double>(model::formation_count(model)),
                      .is_anisotropic = model.is_anisotropic()};
  if (!model.is_3d()) size.cells.y = 0;
  if (model::has_interfaces(model))
    size.pieces =
        model.is_3d() ? count_prisms(model, size.cells) : count_polygons(model, from_space<2>(size.cells));
  return size;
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

double first_spacing(const model::Model& model, double finest, const std::function<double(double)>& wider,
                     const std::function<bool(double)>& is_wide_enough) {
  if (finest >= model.size() || is_wide_enough(finest)) return finest;
  std::vector<double> spacings = {wider(finest)};
  while (spacings.back() < model.size()) spacings.push_back(wider(spacings.back()));
  return *std::partition_point(spacings.begin(), spacings.end() - 1, std::not_fn(is_wide_enough));
}

double spacing_that_fits(const Survey& survey, double finest, double memory) {
  const model::Model& model = survey.model;
  return first_spacing(model, up_to_two_digits(std::max(finest, model.size() / most_cells_along)),
                       next_of_two_digits, [&](double spacing) {
                         return least_memory(survey, spacing) <= memory &&
                                lattice_size(model, spacing).is_within_limits();
                       });
}

double memory_for_solver(const Survey& survey, std::size_t memory, bool is_default) {
  const bool grows = is_default && survey.model.is_3d();
  return std::max(static_cast<double>(memory), grows ? static_cast<double>(machine_memory()) / 2 : 0);
}

void require_room_for_lattice(const Survey& survey, std::size_t memory, bool is_default) {
  const Spacing& spacing = survey.trace.spacing;
  // `fill` has always worked in any memory on a lattice of its own choosing.
  if (solved_waves(survey).empty() || (spacing.is_default && !survey.output.is_by(Method::eikonal))) return;
  const LatticeSize size = lattice_size(survey.model, spacing.length);
  const double needed = least_memory(survey, spacing.length);
  const double allowed = memory_for_solver(survey, memory, is_default);
  if (size.is_within_limits() && needed <= allowed) return;

  const Message message = lattice_text(spacing, size);
  if (!size.is_within_limits()) {
    throw InputError(
        message +
        fmt::format("past the limits of {:g} along an axis and {:g} in all{}; use a spacing of {} or "
                    "more, which also fits in ",
                    most_cells_along, most_nodes,
                    size.is_3d() && size.pieces > most_pieces
                        ? fmt::format(", or {:g} pieces of cut cells", most_pieces)
                        : "",
                    spacing_that_fits(survey, spacing.length, allowed)) +
        Setting{Option::memory});
  }
  throw InputError(message + shortage_text(survey, "the run", allowed) +
                   Setting{Option::memory, memory_setting(needed)});
}

void require_room_on_gpu(const Survey& survey, double bytes) {
  const Spacing& spacing = survey.trace.spacing;
  if (!survey.model.is_3d() || solved_waves(survey).empty() || least_memory(survey, spacing.length) <= bytes)
    return;
  throw InputError(Message(lattice_text(spacing, lattice_size(survey.model, spacing.length))) +
                   shortage_text(survey, "its share of the GPU", bytes) + Setting{Option::backend, "cpu"});
}

}  // namespace raytrace::survey
