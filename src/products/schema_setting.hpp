#pragma once

#include <functional>
#include <string>

#include "survey/survey.hpp"
#include "trace/layout.hpp"

/// The part of a result that is known before tracing: the survey, the model and the geometry.
namespace raytrace::products {

/// float32 under single precision, else float64.
trace::Type real_type(const survey::Survey& survey);

/// A constant of one dimension whose value at each index is given by a function.
trace::Column listed_column(const std::string& path, trace::Dimension dimension, std::string units,
                            std::string meaning, std::function<double(std::int64_t)> value);

/// A coordinate: a constant that names its own dimension.
trace::Column axis_column(const std::string& path, std::int64_t size, std::string units, std::string meaning,
                          std::function<double(std::int64_t)> value);

/// A coordinate that counts from 0.
trace::Column index_column(const std::string& path, std::int64_t size);

/// The root's attributes, /survey, /model, /shots, /receivers and /phases.
trace::Layout setting_of(const survey::Survey& survey);

}  // namespace raytrace::products
