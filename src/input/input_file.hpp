#pragma once

#include "formats/grids/grid_file.hpp"
#include "input/value.hpp"

namespace raytrace::input {

/// Runs a reader from formats/, and places its faults at the key of `section` that mends them.
template <class Read>
auto read_input(const Section& section, Read read) {
  try {
    return read();
  } catch (const formats::KeyError& error) {
    // An array is its own shape.
    section.blame(error.key == "shape" && section.has("values") ? "values" : error.key).fail(error.what());
  } catch (const InputError& error) {
    section.fail(error.what());
  }
}

/// The `columns` of a table, if the section has them.
inline std::vector<std::string> read_column_names(const Section& section) {
  constexpr std::int64_t most_columns = 1000;
  std::vector<std::string> names;
  if (const std::optional<Value> columns = section.find("columns")) {
    for (const Value& column : columns->items(most_columns)) names.push_back(column.name());
  }
  return names;
}

}  // namespace raytrace::input
