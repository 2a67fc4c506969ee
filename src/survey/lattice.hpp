#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "survey/survey.hpp"

/// How large the eikonal solver's lattice is, as far as that is known before it is made.
namespace raytrace::survey {

/// A column of cells is split at the kinks of tops, into no more strips than this.
inline constexpr int most_strips_a_column = 5;

/// The share of a run's memory that lattices and their times may fill. The rest carries results to the
/// writer.
inline constexpr double solver_share = 0.75;

/// Counts are doubles, as a spacing may ask for more than an integer holds.
struct LatticeSize {
  Vec<double, 3> cells;  ///< none along y in 2-D
  double pieces = 0;     ///< about how many the interfaces and the topography cut cells into

  double formations = 0;
  bool is_anisotropic = false;

  bool is_3d() const { return cells.y > 0; }
  /// Its nodes along each axis: "201 x 161 x 61".
  std::string text() const;
  double nodes() const;
  /// For one wave: of the lattice itself, and of the times from one source.
  double bytes() const;
  double bytes_a_source() const;
  /// The work of one source, in plain nodes.
  double work() const;
  /// Whether the solver's int and float32 can tell the nodes apart.
  bool is_within_limits() const;
};

LatticeSize lattice_size(const model::Model& model, double spacing);

/// The waves of the phases that the solver takes, each once; none if the survey does not use it.
std::vector<physics::Wave> solved_waves(const Survey& survey);

/// The least memory of a run that solves for one source at a time.
double least_memory(const Survey& survey, double spacing);

/// The first of the spacings `finest`, wider(finest), ... that is wide enough, or else is the model's size or
/// more. A lattice only shrinks as its spacing grows, and sizing one samples every top, so this bisects.
double first_spacing(const model::Model& model, double finest, const std::function<double(double)>& wider,
                     const std::function<bool(double)>& is_wide_enough);

/// The finest spacing of two digits, from `finest` up, that is within the limits and fits in so much memory.
double spacing_that_fits(const Survey& survey, double finest, double memory);

/// The most that a run's lattices and their times may fill. In 3-D the default memory grows as they need.
double memory_for_solver(const Survey& survey, std::size_t memory, bool is_default);

/// Throws InputError unless the survey's lattice fits.
void require_room_for_lattice(const Survey& survey, std::size_t memory, bool is_default = false);
/// The same for what a GPU offers.
void require_room_on_gpu(const Survey& survey, double bytes);

}  // namespace raytrace::survey
