#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/units.hpp"
#include "model/model.hpp"
#include "physics/phase.hpp"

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
  int unit = 0;
  double below = 0;

  bool operator==(const Following&) const = default;
};

struct Points {
  std::vector<double> x;           ///< offsets from the shot for a moving spread
  std::vector<double> z;           ///< NaN where a moving spread follows an interface
  std::vector<std::string> names;  ///< empty, or one a point
  bool moving = false;
  std::optional<Following> following;

  std::int64_t size() const { return static_cast<std::int64_t>(x.size()); }
};

/// A shot or receiver in the model's coordinates, exactly on any edge or top that it is within rounding of.
struct Station {
  double x = 0;
  double z = 0;
  int layer = 0;
  int index = 0;  ///< its number in the survey
};

struct Phase {
  std::string name;
  physics::Wave wave = physics::Wave::p;
  std::vector<physics::Event> events;
};

enum class Precision { float32, float64 };

struct Trace {
  double max_time = 0;
  double step = 0;
  Precision precision = Precision::float32;
  double ray_spacing = 0;  ///< how far neighbouring rays may part in the search for arrivals and tables
};

struct Paths {
  double interval = 0;
  double tolerance = 0;  ///< 0: keep every sample
  std::vector<std::string> fields = {"t", "x", "z"};
};

struct Arrivals {
  bool first_only = false;
  bool paths = false;
};

/// Both sequences rise strictly.
struct Mesh {
  Sequence x, z;
};

struct Tables {
  Mesh nodes;
  bool first = true;
  bool strongest = false;
  std::vector<std::string> fields = {"t"};
  bool fill = false;
};

struct Illumination {
  Mesh edges;
  bool of_arrivals = false;
};

enum class Component { ray, x, z, pressure };

struct Seismograms {
  double interval = 0;
  std::int64_t samples = 0;   ///< at 0, interval, ..., up to and including the duration
  double peak_frequency = 0;  ///< of the Ricker wavelet, Hz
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
};

struct Survey {
  LengthUnit units = LengthUnit::m;
  model::Model model;
  Points shots;
  Points receivers;
  std::optional<std::vector<std::pair<int, int>>> pairs;  ///< (shot, receiver), sorted, each once
  std::vector<Phase> phases;
  Sequence angles;
  Trace trace;
  Output output;

  std::string resolved;                       ///< YAML that runs again as it is, from any folder
  std::string fingerprint;                    ///< of all that decides the data, input files' content included
  std::vector<std::filesystem::path> inputs;  ///< the survey and the files that it names

  std::int64_t rays_per_shot() const { return static_cast<std::int64_t>(phases.size()) * angles.count; }
  /// Whether some phase is this wave for some of its way.
  bool travels_as(physics::Wave wave) const;
  /// The least and greatest angle; -180 and 180 if they close on themselves, as the default does.
  std::pair<double, double> angles_to_search() const;
  Station shot(std::int64_t index) const;
  /// The receivers that a shot pairs with and that lie inside the model, by rising index.
  std::vector<Station> receivers_of(std::int64_t shot) const;
};

/// Reads, checks and resolves a survey, logging what it read and chose. `overrides` are KEY=VALUE.
/// Throws InputError.
Survey load(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

}  // namespace raytrace::survey
