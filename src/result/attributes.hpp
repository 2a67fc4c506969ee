#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace raytrace::result {

/// Row by row.
struct Matrix {
  std::size_t columns = 1;
  std::vector<double> values;

  std::size_t rows() const { return values.size() / columns; }
  bool operator==(const Matrix&) const = default;
};

using Attribute =
    std::variant<std::int64_t, double, std::string, std::vector<std::int64_t>, std::vector<double>, Matrix>;

/// "tables/x" names attribute x of group /tables.
using Attributes = std::map<std::string, Attribute>;

/// An attribute's value, or `otherwise` if it is absent or of another type.
template <class T>
T value_of(const Attributes& attributes, const std::string& name, T otherwise = {}) {
  const auto found = attributes.find(name);
  const T* value = found == attributes.end() ? nullptr : std::get_if<T>(&found->second);
  return value != nullptr ? *value : otherwise;
}

/// Lists in attributes are words with a separator between them.
std::vector<std::string> split(const std::string& words, const std::string& separator = " ");

}  // namespace raytrace::result
