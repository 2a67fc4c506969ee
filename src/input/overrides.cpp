#include "input/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "input/arrays.hpp"
#include "input/field.hpp"
#include "input/limits.hpp"
#include "input/yaml_reader.hpp"

namespace raytrace::input {
namespace {

[[noreturn]] void fail(const Source& source, std::string_view message) {
  throw InputError(source.place(1) + std::string(message));
}

std::vector<std::string> steps_of(std::string_view path, const Source& source) {
  std::vector<std::string> steps(1);
  for (const char c : text::trim(path)) {
    if (c == '.' || c == '[') {
      steps.emplace_back();
    } else if (c != ']') {
      steps.back() += c;
    }
  }
  if (std::count(steps.begin(), steps.end(), "") > 0 || steps.size() > limits::nesting) {
    fail(source, "the key must be a path such as trace.step or model.layers.0.vp");
  }
  return steps;
}

Node& item_of(Node& list, const std::string& step, const Source& source) {
  const std::optional<std::int64_t> index = text::parse_integer(step);
  if (index && *index >= 0 && *index < std::ssize(list.children)) return list.children[*index];
  for (Node& item : list.children) {
    if (const Node* name = item.child("name"); name != nullptr && name->text == step) return item;
  }
  fail(source, fmt::format("{} is a list of {} with none called '{}'; give an index from 0, or set the "
                           "whole list",
                           list.key, text::counted(list.children.size(), "item"), text::excerpt(step)));
}

/// Makes the child if need be, turning a scalar into a map to hold it.
Node& child_of(Node& parent, const std::string& step, const std::shared_ptr<const Source>& source) {
  // As lists, a field's values would lose their precision.
  if (parent.kind == Node::Kind::array && (parent.key == "values" || !spell_out(parent)))
    fail(*source, fmt::format("{} is an array, which changes only as a whole; set all of it", parent.key));
  if (parent.kind == Node::Kind::list) return item_of(parent, step, *source);
  if (parent.kind != Node::Kind::map) parent.assign({.kind = Node::Kind::map, .source = source});
  if (Node* found = parent.child(step)) return *found;
  return parent.children.emplace_back(Node{.source = source, .key = step});
}

/// Values that come with their own axes, coordinates and units keep only how the field treats its grid.
void replace_grid(Node& field, Node grid) {
  for (const std::string_view key : {"smooth", "interpolation"}) {
    Node* kept = field.child(key);
    if (kept != nullptr && grid.child(key) == nullptr) grid.children.push_back(std::move(*kept));
  }
  field.assign(std::move(grid));
}

}  // namespace

std::string set_key(Node& root, std::string_view key, Node value) {
  // A source of its own tells the nodes that are made on the way from those that were there.
  const auto source = std::make_shared<Source>(*value.source);
  if (source->name.empty()) source->name = text::excerpt(key);
  const std::vector<std::string> steps = steps_of(key, *source);
  std::string path;
  if (root.kind != Node::Kind::map) return path;  // loading refuses it
  Node* parent = nullptr;
  Node* target = &root;
  for (const std::string& step : steps) {
    parent = target;
    target = &child_of(*parent, step, source);
    path += parent->kind == Node::Kind::list ? fmt::format("[{}]", target - parent->children.data())
                                             : (path.empty() ? "" : ".") + step;
  }
  if (value.kind == Node::Kind::null && target->source == source)
    fail(*source, "the survey has no such key to remove");
  source->name = value.source->name;
  const bool holds_grid = is_field_key(parent->key) || parent->key == "top" || parent->key == "depth";
  if (target->key == "values" && holds_grid && value.child("values") != nullptr) {
    replace_grid(*parent, std::move(value));
  } else if (value.kind != Node::Kind::null) {
    target->assign(std::move(value));
  } else {
    parent->children.erase(parent->children.begin() + (target - parent->children.data()));
  }
  return path;
}

void apply_override(Node& root, const std::string& assignment, const std::string& label) {
  const auto source = std::make_shared<const Source>(
      Source{label + " " + text::excerpt(assignment), std::filesystem::current_path(), false});
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || text::trim(assignment.substr(equals + 1)).empty()) {
    fail(*source, "write KEY=VALUE, such as trace.step=0.001");
  }
  set_key(root, assignment.substr(0, equals), parse_yaml(assignment.substr(equals + 1), source));
}

}  // namespace raytrace::input
