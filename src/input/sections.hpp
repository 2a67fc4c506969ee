#pragma once

#include "formats/tables/point_table.hpp"
#include "input/earth.hpp"
#include "input/value.hpp"
#include "survey/survey.hpp"

/// The readers of a survey's sections, other than the model. Those that take the survey use the sections
/// that come before theirs here.
namespace raytrace::input {

survey::Points read_shots(const Value& value, const Earth& earth, LengthUnit units);
survey::Points read_receivers(const Value& value, const Earth& earth, LengthUnit units);
/// z is NaN for points that follow an interface.
survey::Points read_before_model(const Value& value, LengthUnit units, formats::PointKind kind);
/// Points that a `file` of picks gave. Those with no z go on the surface.
survey::Points place_points(const Value& file, const formats::PointTable& table, const Earth& earth,
                            formats::PointKind kind);
std::vector<std::pair<int, int>> read_pairs(const Value& value, const survey::Survey& survey);
std::vector<survey::Phase> read_phases(const Value& value, const Earth& earth);
/// Sets the survey's angles and azimuths, unless the eikonal solver makes all that is asked for.
void read_take_offs(const Section& root, survey::Survey& survey);
void check_ray_count(const Value& angles, const survey::Survey& survey);
/// Whether the output lists products of the eikonal solver and none of rays. Refuses nothing.
bool lists_only_eikonal(const Value& output, bool has_picks);
Section trace_section(const Value& value);
survey::Trace read_trace(const Value& value, const survey::Survey& survey);
/// `longest_time` is that of a trace or a ray, against which a file's times show their unit.
survey::Wavelet read_wavelet(const Value& value, double longest_time);
survey::Output read_output(const Value& value, const survey::Survey& survey);
survey::Spacing read_spacing(const Section& trace, const survey::Survey& survey);

}  // namespace raytrace::input
