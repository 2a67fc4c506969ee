#include "survey/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "survey/limits.hpp"
#include "survey/yaml_reader.hpp"

namespace raytrace::survey {
namespace {

[[noreturn]] void fail(const Source& source, std::string_view message) {
  throw InputError(fmt::format("{}: {}", source.name, message));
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
  fail(source, fmt::format("{} is a list of {} items with none called '{}'; give an index from 0, or set the "
                           "whole list",
                           list.key, list.children.size(), text::excerpt(step)));
}

/// Makes the child if need be, turning a scalar into a map to hold it.
Node& child_of(Node& parent, const std::string& step, const std::shared_ptr<const Source>& source) {
  if (parent.kind == Node::Kind::list) return item_of(parent, step, *source);
  if (parent.kind != Node::Kind::map) parent.assign({.kind = Node::Kind::map, .source = source});
  if (Node* found = parent.child(step)) return *found;
  return parent.children.emplace_back(Node{.source = source, .key = step});
}

}  // namespace

void apply_override(Node& root, const std::string& assignment) {
  const auto source = std::make_shared<const Source>(
      Source{"--set " + text::excerpt(assignment), std::filesystem::current_path(), false});
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || text::trim(assignment.substr(equals + 1)).empty()) {
    fail(*source, "write KEY=VALUE, such as trace.step=0.001");
  }
  Node value = parse_yaml(assignment.substr(equals + 1), source);
  Node* parent = nullptr;
  Node* target = &root;
  for (const std::string& step : steps_of(assignment.substr(0, equals), *source)) {
    parent = target;
    target = &child_of(*parent, step, source);
  }
  if (value.kind != Node::Kind::null) {
    target->assign(std::move(value));
  } else if (target->source == source) {
    fail(*source, "the survey has no such key to remove");
  } else {
    parent->children.erase(parent->children.begin() + (target - parent->children.data()));
  }
}

}  // namespace raytrace::survey
