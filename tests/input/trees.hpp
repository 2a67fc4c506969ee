#pragma once

#include <memory>
#include <string>
#include <vector>

#include "input/overrides.hpp"
#include "input/yaml_reader.hpp"

/// Trees and arrays as a front end would build them.
namespace raytrace::input {

inline Node tree_of(const std::string& yaml) { return parse_yaml(yaml, source_in_memory()); }

/// value(i, j) for each row i and column j, last index fastest.
template <class T, class Function>
formats::Array array_of(std::int64_t rows, std::int64_t columns, Function value) {
  const auto values = std::make_shared<std::vector<T>>();
  for (std::int64_t i = 0; i < rows * columns; ++i)
    values->push_back(static_cast<T>(value(i / columns, i % columns)));
  constexpr std::int64_t size = sizeof(T);
  return {values->data(), size == 8, {rows, columns}, {columns * size, size}, values};
}

inline Node node_of(const formats::Array& array) {
  return {.kind = Node::Kind::array,
          .source = source_in_memory(),
          .array = std::make_shared<const formats::Array>(array)};
}

/// A field with the array for its `values`, and these other keys.
inline Node field_of(const formats::Array& array, const std::string& keys) {
  Node field = tree_of("{" + keys + "}");
  set_key(field, "values", node_of(array));
  return field;
}

inline Node with(Node tree, const std::string& key, Node value) {
  set_key(tree, key, std::move(value));
  return tree;
}

}  // namespace raytrace::input
