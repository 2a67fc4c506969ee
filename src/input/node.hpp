#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/grids/array.hpp"

namespace raytrace::input {

/// Where a value came from: the survey's file, an override, or a tree that a front end built.
struct Source {
  std::string name;              ///< empty for a front end's tree, whose messages start with the key
  std::filesystem::path folder;  ///< that its paths are relative to
  bool is_file = true;

  /// What a message about a line starts with: "survey.yaml:12: ".
  std::string place(int line) const {
    if (name.empty()) return {};
    return (is_file ? name + ":" + std::to_string(line) : name) + ": ";
  }
};

/// The source of a tree that a front end builds. Its paths are relative to the working folder.
inline std::shared_ptr<const Source> source_in_memory() {
  return std::make_shared<const Source>(Source{"", std::filesystem::current_path(), false});
}

/// A YAML value, with aliases and merges expanded. Reading a survey (value.hpp) puts each scalar in its
/// standard spelling and adds the defaults, so the tree ends as the resolved survey.
///
/// A front end that builds a tree sets `kind` and `source` in every node, `key` in a map's entries, and one
/// of `text` (for a number, spell() of resolved.hpp), `children` and `array`. An array is read in place as a
/// field's `values`; anywhere else it stands for a list.
struct Node {
  enum class Kind { null, scalar, list, map, array };

  Kind kind = Kind::null;
  bool quoted = false;
  int line = 1;  ///< of its key, if it has one
  int rank = 0;  ///< its place in its map in the resolved survey
  std::shared_ptr<const Source> source;
  std::string key;  ///< in its map
  std::string text;
  std::vector<Node> children;
  std::shared_ptr<const formats::Array> array;
  /// Stands for the value in the fingerprint. An empty one leaves the key out.
  std::optional<std::string> digest;
  std::vector<std::filesystem::path> files;  ///< all that were read for a grid's `file`

  Node* child(std::string_view name) {
    for (Node& entry : children) {
      if (entry.key == name) return &entry;
    }
    return nullptr;
  }

  /// Takes another's value and keeps its own key.
  void assign(Node value) {
    value.key = std::move(key);
    value.rank = rank;
    *this = std::move(value);
  }
};

}  // namespace raytrace::input
