#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/units.hpp"
#include "model/model.hpp"
#include "model/to_map.hpp"
#include "physics/phase.hpp"
#include "survey/inversion.hpp"
#include "survey/picked_pairs.hpp"
#include "survey/picks.hpp"
#include "survey/wavelet.hpp"

/// A survey with every default filled in and every check passed. Positions are as the user gave them.
namespace raytrace::survey {

/// Listed values, or evenly spaced ones that are never stored.
struct Sequence {
  std::vector<double> listed;  ///< empty when evenly spaced
  double first = 0;
  double last = 0;
  std::int64_t count = 0;

  /// Exact at both ends; multiplying before dividing keeps whole numbers whole.
  double operator[](std::int64_t i) const {
    if (!listed.empty()) return listed[i];
    return i == count - 1 ? last
                          : first + (last - first) * static_cast<double>(i) / static_cast<double>(count - 1);
  }
};

/// Depths that follow an interface.
struct Following {
  int formation = 0;
  double below = 0;

  bool operator==(const Following&) const = default;
};

struct Points {
  std::vector<double> x;           ///< offsets from the shot for a moving spread
  std::vector<double> z;           ///< NaN where a moving spread follows an interface
  std::vector<std::string> names;  ///< empty, or one a point
  bool moving = false;
  std::optional<Following> following;
  std::vector<double> y = {};  ///< as x; empty in 2-D

  std::int64_t size() const { return static_cast<std::int64_t>(x.size()); }
  /// 0 in 2-D.
  double y_of(std::int64_t index) const { return y.empty() ? 0 : y[index]; }
};

/// A shot or receiver in the model's coordinates, exactly on any edge or top that it is within rounding of.
struct Station {
  Vec<double, 2> position = {};
  int layer = 0;
  int index = 0;  ///< its number in the survey
  double y = 0;   ///< beside the x and z of `position`, in 3-D

  template <int D>
  Vec<double, D> at() const {
    return from_space<D>(Vec<double, 3>(position.x, y, position.z));
  }
};

struct Phase {
  std::string name;
  physics::Wave wave = physics::Wave::p;
  std::vector<physics::Event> events;

  physics::Wave wave_after(std::size_t taken) const { return taken == 0 ? wave : events[taken - 1].wave; }
};

enum class Precision { float32, float64 };

/// Of the eikonal solver's lattice.
struct Spacing {
  double length = 0;       ///< 0 if the survey does not use the solver
  bool is_default = true;  ///< it is the one that the model suggests
  double safe = 0;         ///< the coarsest that does not miss the model's detail
  std::string place;       ///< what a message about it starts with: the file, line and key
};

/// Where a survey gives RK4 a step that may be too long for its model.
struct DoubtfulStep {
  double sound = 0;     ///< a step that passes over none of the model's detail
  double accurate = 0;  ///< the default
  std::string place;    ///< what a message about it starts with: the file, line and key
};

struct Trace {
  double max_time = 0;
  double step = 0;  ///< RK4's. Under a tolerance it only sizes batches, and is the default interval of paths
  bool step_is_default = true;
  std::optional<DoubtfulStep> doubtful_step;
  double tolerance = 0;                       ///< a length; 0 for fixed steps
  double longest_step = huge<double>;         ///< under a tolerance
  Precision precision = Precision::float32;   ///< of rays and paths, as they are stored
  Precision arithmetic = Precision::float32;  ///< as they are traced: some engines are only in double
  double ray_spacing = 0;        ///< how far neighbouring rays may part in the search for arrivals and tables
  double ample_ray_spacing = 0;  ///< the default, which the model suggests
  Spacing spacing;

  bool in_single() const { return arithmetic == Precision::float32; }
};

struct Paths {
  double interval = 0;   ///< 0: the points of the solver's own path
  double tolerance = 0;  ///< 0: keep every sample
  std::vector<std::string> fields = {"t", "x", "z"};
};

enum class Method { rays, eikonal };

struct Arrivals {
  bool first_only = false;
  bool paths = false;
  Method method = Method::rays;
  std::shared_ptr<const PickedPairs> picked;  ///< if set, only arrivals that picks are compared with are kept
};

/// The sequences rise strictly.
struct Mesh {
  Sequence x, z;
  Sequence y = {};  ///< empty in 2-D

  std::int64_t nodes() const { return x.count * std::max<std::int64_t>(y.count, 1) * z.count; }
  std::int64_t cells() const {
    return (x.count - 1) * std::max<std::int64_t>(y.count - 1, 1) * (z.count - 1);
  }
};

struct Tables {
  Mesh nodes;
  bool first = true;
  bool strongest = false;
  std::vector<std::string> fields = {"t"};
  bool fill = false;
  Method method = Method::rays;

  bool has(std::string_view field) const {
    return std::find(fields.begin(), fields.end(), field) != fields.end();
  }
};

struct Illumination {
  Mesh edges;
  bool of_arrivals = false;
};

enum class Component { ray, x, z, pressure, y };

struct Seismograms {
  double interval = 0;
  std::int64_t samples = 0;  ///< at 0, interval, ..., up to and including the duration
  Wavelet wavelet;
  Component component = Component::ray;
};

struct Output {
  std::filesystem::path file;  ///< empty if not given
  bool model = true;
  std::optional<Paths> paths;
  Paths arrival_paths;  ///< how arrivals' paths are sampled: as `paths`, else by the defaults
  /// Also set when sensitivity, seismograms or the illumination of arrivals is asked for.
  std::optional<Arrivals> arrivals;
  std::optional<Tables> tables;
  std::optional<Illumination> illumination;
  std::optional<Mesh> sensitivity;
  std::optional<Seismograms> seismograms;
  bool jacobian = false;  ///< of the arrivals' times; only an inversion asks for it, in memory

  bool has_arrivals_by(Method method) const { return arrivals && arrivals->method == method; }
  bool has_tables_by(Method method) const { return tables && tables->method == method; }
  bool is_by(Method method) const { return has_arrivals_by(method) || has_tables_by(method); }
  bool uses_solver() const { return is_by(Method::eikonal) || (tables && tables->fill); }
  bool illuminates_by_arrivals() const { return illumination && illumination->of_arrivals; }
  /// Whether something is made from the arrivals' paths.
  bool follows_arrivals() const {
    return arrivals->paths || sensitivity || illuminates_by_arrivals() || jacobian;
  }
  bool illuminates_by_rays() const { return illumination && !illumination->of_arrivals; }
};

/// Which properties of a formation the survey and its files leave out.
struct Defaults {
  bool vs = false;
  bool density = false;
};

struct Survey {
  LengthUnit units = LengthUnit::m;
  model::Model model;
  std::vector<Defaults> defaults;  ///< of each formation
  std::vector<std::string>
      usual_names;  ///< of each formation, such as moho; empty if it has none but its own
  Points shots;
  Points receivers;
  std::optional<std::vector<std::pair<int, int>>> pairs;  ///< (shot, receiver), sorted, each once
  std::vector<Phase> phases;
  std::shared_ptr<const Picks> picks;  ///< null if there are none; else `pairs` are theirs
  Sequence angles;                     ///< empty if the solver makes all that is asked for
  Sequence azimuths;                   ///< the same, and empty in 2-D
  std::optional<model::ToMap> to_map;  ///< if a SEG-Y volume gave the model's frame
  Trace trace;
  Output output;
  bool is_perturbed = false;  ///< the model has a `perturbation`
  std::optional<Inversion> inversion;
  std::optional<InversionReport> report;  ///< if the model is an inversion's outcome

  std::string resolved;                       ///< YAML that runs again from any folder, large arrays aside
  std::string fingerprint;                    ///< of all that decides the data, input files' content included
  std::vector<std::filesystem::path> inputs;  ///< the survey and the files that it names

  std::int64_t rays_per_phase() const { return angles.count * std::max<std::int64_t>(azimuths.count, 1); }
  std::int64_t rays_per_shot() const { return std::ssize(phases) * rays_per_phase(); }
  bool traces_rays() const { return angles.count > 0; }
  /// On average.
  double receivers_a_shot() const {
    return pairs ? static_cast<double>(pairs->size()) / static_cast<double>(shots.size())
                 : static_cast<double>(receivers.size());
  }
  /// Whether some phase is this wave for some of its way.
  bool travels_as(physics::Wave wave) const;
  /// Those for which that is so.
  std::vector<physics::Wave> waves() const;
  /// Whether any phase has one.
  bool has_events() const;
  bool is_all_direct_p() const;
  /// The least and greatest angle; -180 and 180 if they close on themselves, as the default does.
  std::pair<double, double> angles_to_search() const;
  Station shot(std::int64_t index) const;
  /// Whether a shot has no pairs and no tables, and so nothing to search or solve for.
  bool is_idle(std::int64_t shot) const;
  /// The receivers that a shot pairs with and that lie inside the model, by rising index: those from
  /// `first` up to `end`.
  std::vector<Station> receivers_of(std::int64_t shot, std::int64_t first = 0,
                                    std::int64_t end = INT64_MAX) const;
};

}  // namespace raytrace::survey
