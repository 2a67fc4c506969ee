#pragma once

#include <cstdint>

/// What a survey may ask for, well above real use. docs/survey.md lists these; grids have theirs in Grid.
namespace raytrace::input::limits {

inline constexpr std::int64_t survey_bytes = 16 << 20;
inline constexpr std::int64_t survey_values = 2'000'000;  ///< with aliases expanded
/// An array up to this size is written into the resolved survey, at a cost of milliseconds and 200 kB.
inline constexpr std::int64_t resolved_array_values = 10'000;
inline constexpr int nesting = 32;
inline constexpr std::int64_t name_bytes = 200;

inline constexpr std::int64_t layers = 50'000;
inline constexpr std::int64_t top_nodes = 1'000'000;
/// How far above or below the model a node may lie: far past any crop, and short of a null or a wrong unit.
inline constexpr double node_distance_per_size = 100;
inline constexpr double smoothing_per_size = 100;  ///< far past where any model has become flat
/// A smoothed boundary has a piece for each half of its `smooth`.
inline constexpr double least_boundary_smoothing_per_size = 1e-5;
inline constexpr std::int64_t reflectors = 1000;
inline constexpr double least_reflector_per_size = 1e-4;  ///< ten times what the search resolves
inline constexpr std::int64_t phases = 1000;
inline constexpr std::int64_t events = 1000;  ///< in one phase

inline constexpr std::int64_t points = 10'000'000;  ///< shots, or receivers
inline constexpr std::int64_t pairs = 100'000'000;
inline constexpr std::int64_t angles = 1'000'000'000;
inline constexpr double rays = 1e13;
inline constexpr double steps_per_ray = 1e7;      ///< time comes from a step count held in float32
inline constexpr double samples_per_ray = 1.6e7;  ///< and a sample's from its number

inline constexpr double least_tolerance_per_size = 1e-12;  ///< what a ray's roundings add up to in double
inline constexpr double most_tolerance_per_size = 1e-2;
inline constexpr double least_ray_spacing_per_size = 1e-6;     ///< float32 can hardly tell closer rays apart
inline constexpr double least_ray_spacing_per_size_3d = 1e-4;  ///< a billion tubes

inline constexpr std::int64_t mesh_along = 1'000'000;
inline constexpr std::int64_t mesh_cells = 100'000'000;
inline constexpr std::int64_t trace_samples = 10'000'000;
inline constexpr std::int64_t gather_samples = 250'000'000;  ///< in one shot's seismograms
inline constexpr std::int64_t wavelet_rows = 100'000;
inline constexpr double wavelet_peak = 1e20;  ///< and the least is its reciprocal: traces are float32

inline constexpr std::int64_t unknowns = 250'000;  ///< of an inversion, whose /survey holds them as text
inline constexpr std::int64_t iterations = 1000;
inline constexpr double perturbation = 10;  ///< of ln vp

/// These keep the tracer's float32 products in range.
inline constexpr double magnitude = 1e12;  ///< of any number in a survey
inline constexpr double least_positive = 1e-12;
inline constexpr double least_speed = 1e-6;
inline constexpr double most_speed = 1e9;
inline constexpr double least_size = 1e-6;
inline constexpr double most_size = 1e10;
inline constexpr double most_cell_area = 1e10;  ///< and the least is its reciprocal

}  // namespace raytrace::input::limits
