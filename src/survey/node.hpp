#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raytrace::survey {

/// Where YAML came from: the survey's file, or one --set.
struct Source {
  std::string name;
  std::filesystem::path folder;  ///< that its paths are relative to
  bool is_file = true;

  std::string place(int line) const { return is_file ? name + ":" + std::to_string(line) : name; }
};

/// A YAML value, with aliases and merges expanded. Reading a survey (value.hpp) puts each scalar in its
/// standard spelling and adds the defaults, so the tree ends as the resolved survey.
struct Node {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  bool quoted = false;
  int line = 1;  ///< of its key, if it has one
  int rank = 0;  ///< its place in its map in the resolved survey
  std::shared_ptr<const Source> source;
  std::string key;  ///< in its map
  std::string text;
  std::vector<Node> children;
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

}  // namespace raytrace::survey
