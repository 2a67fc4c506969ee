#pragma once

#include <string>
#include <utility>

#include "base/encoding.hpp"
#include "base/error.hpp"

namespace raytrace::formats {

/// A fault that a key of the survey mends. The survey adds its own file, line and path to the key.
struct KeyError : InputError {
  KeyError(std::string survey_key, const std::string& message)
      : InputError(text::with_encoding_advice(message)), key(std::move(survey_key)) {}
  std::string key;  ///< "file", "shape", "spacing", "units", ...
};

}  // namespace raytrace::formats
