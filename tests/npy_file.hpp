#pragma once

#include <fmt/core.h>

#include <string>

/// The bytes of a .npy file of version 1.0. `type` and `shape` are as NumPy writes them: "<f4", "(6, 5)".
inline std::string npy(const std::string& type, const std::string& shape, bool fortran,
                       const std::string& data) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type,
                                         fortran ? "True" : "False", shape);
  const std::string length = {static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  return std::string("\x93NUMPY\x01\0", 8) + length + header + data;
}
