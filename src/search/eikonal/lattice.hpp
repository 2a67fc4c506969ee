#pragma once

#include "base/context.hpp"
#include "run/placed_data.hpp"
#include "search/eikonal/lattice_arrays.hpp"
#include "search/eikonal/strata.hpp"
#include "search/eikonal/wave_speed.hpp"
#include "survey/survey.hpp"

namespace raytrace::search {

/// A point in the solver's coordinates, and the formation in which the wave is there. Where the wave cannot
/// be, the position is NaN.
template <int D>
struct Site {
  Vec<double, D> position = on_every_axis<D>(not_a_number<double>);
  int formation = -1;

  bool exists() const { return formation >= 0; }
};

/// The eikonal solver's lattice for one wave, where a backend's kernels can reach it. Workers may share it.
template <int D>
class Lattice {
 public:
  using Point = Vec<double, D>;

  /// The context, the model and the backend must outlive it.
  Lattice(const Context& context, const model::Model& model, physics::Wave wave, double spacing,
          kernels::Backend& backend);

  const WaveSpeed<D>& speed() const { return speed_; }
  const Strata<D>& strata() const { return strata_; }
  const LatticeArrays<D>& arrays() const { return arrays_; }
  const kernels::CutLattice<D>& view() const { return view_; }

  /// The solver's units, in the model's.
  double length() const { return length_; }
  double seconds() const { return length_ / speed_.slowest(); }

  Point from_cells(const Point& point) const {
    return per_axis(std::multiplies<double>(), point, arrays_.shape.spacing);
  }
  Point to_cells(const Point& point) const {
    return per_axis(std::divides<double>(), point, arrays_.shape.spacing);
  }
  Point to_model(const Point& point) const { return strata_.to_model(to_cells(point)); }

  /// Of a point on a path. Kernels name it only in cut cells.
  int formation_of(const Point& point, int named) const {
    if (named >= 0) return named;
    return speed_.model().formations.size() == 1 ? 0 : strata_.touching(to_cells(point)).begin;
  }
  double slowness(int formation, const Point& point) const {
    return speed_.slowness(formation, to_model(point));
  }
  Point slowness_toward(int formation, const Point& point, const Point& heading) const {
    return speed_.slowness_toward(formation, to_model(point), heading);
  }

  Site<D> site_of(const survey::Station& station) const;

 private:
  WaveSpeed<D> speed_;
  Strata<D> strata_;
  double length_;
  LatticeArrays<D> arrays_;
  run::PlacedData placed_;
  kernels::CutLattice<D> view_;
};

}  // namespace raytrace::search
