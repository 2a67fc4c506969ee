#pragma once

#include <functional>
#include <string>

#include "result/layout.hpp"
#include "survey/survey.hpp"

/// The part of a result that is known before tracing: the survey, the model and the geometry.
namespace raytrace::result {

std::string length_unit(const survey::Survey& survey);

/// What a long name calls the horizontal axes.
std::string x_meaning(const survey::Survey& survey);
inline constexpr const char* y_meaning = "y coordinate";

/// float32 under single precision, else float64.
Type real_type(const survey::Survey& survey);

/// A constant of one dimension whose value at each index is given by a function.
Column listed_column(const std::string& path, Dimension dimension, std::string units, std::string meaning,
                     std::function<double(std::int64_t)> value);

/// A coordinate: a constant that names its own dimension.
Column axis_column(const std::string& path, std::int64_t size, std::string units, std::string meaning,
                   std::function<double(std::int64_t)> value);

/// A coordinate that counts from 0.
Column index_column(const std::string& path, std::int64_t size);

/// The root's attributes, /survey, /model, /shots, /receivers and /phases.
Layout setting_of(const survey::Survey& survey);

}  // namespace raytrace::result
