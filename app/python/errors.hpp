#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>

#include "base/message.hpp"

/// The library's messages and errors, in Python's words and types.
namespace raytrace::python {

/// `backend="cpu"`, where the program says --backend cpu.
std::string spell_as_keyword(const Setting& setting);

/// A message may quote a file's name or content, which need not be UTF-8.
nanobind::str to_str(std::string_view text);

/// From now on the library's errors are raised as those of errors.py.
void translate_errors();

}  // namespace raytrace::python
