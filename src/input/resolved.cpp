#include "input/resolved.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "input/digest.hpp"

namespace raytrace::input {
namespace {

constexpr std::size_t longest_flow = 90;  // characters: with its key and indent, about a screen's width

std::vector<const Node*> in_order(const Node& parent) {
  std::vector<const Node*> children;
  for (const Node& child : parent.children) {
    if (child.kind != Node::Kind::null) children.push_back(&child);
  }
  if (parent.kind == Node::Kind::map) {
    std::sort(children.begin(), children.end(),
              [](const Node* a, const Node* b) { return a->rank < b->rank; });
  }
  return children;
}

std::string quote(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || c == '\x7F') {
      quoted += fmt::format("\\x{:02x}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
    // In a survey's file it would count as a space.
    if (quoted.ends_with(text::no_break_space))
      quoted = quoted.substr(0, quoted.size() - text::no_break_space.size()) + "\\u00a0";
  }
  return quoted + '"';
}

/// Keys are plain words, but for the codes of picks, which are users' text.
std::string key_text(const Node& entry) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return std::ranges::all_of(entry.key, is_plain) && text::lower(entry.key) != "null" ? entry.key
                                                                                      : quote(entry.key);
}

std::string flow(const Node& node) {
  if (node.kind == Node::Kind::scalar) return node.quoted ? quote(node.text) : node.text;
  const bool map = node.kind == Node::Kind::map;
  std::string inside;
  for (const Node* child : in_order(node)) {
    if (!inside.empty()) inside += ", ";
    if (map) inside += key_text(*child) + ": ";
    inside += flow(*child);
  }
  return map ? '{' + inside + '}' : '[' + inside + ']';
}

/// One entry a line; what is short, or a list of numbers, stays on its line.
void write_block(const Node& parent, const std::string& indent, std::string& yaml) {
  for (const Node* child : in_order(parent)) {
    const bool in_map = parent.kind == Node::Kind::map;
    yaml += indent + (in_map ? key_text(*child) + ':' : "-");
    const std::string line = flow(*child);
    const bool has_entries = child->kind == Node::Kind::map ||
                             (!child->children.empty() && child->children[0].kind == Node::Kind::map);
    if (in_map && has_entries && line.size() > longest_flow) {
      yaml += '\n';
      write_block(*child, indent + "  ", yaml);
    } else {
      yaml += ' ' + line + '\n';
    }
  }
}

}  // namespace

std::string to_yaml(const Node& root) {
  std::string yaml;
  write_block(root, "", yaml);
  return yaml;
}

std::string fingerprint_of(const Node& root) {
  if (root.digest) return *root.digest;
  Digest digest;
  digest.add(root.text);
  for (const Node* child : in_order(root)) {
    if (const std::string part = fingerprint_of(*child); !part.empty()) digest.add(child->key).add(part);
  }
  return digest.text();
}

std::string spell(double number) {
  std::string text = fmt::format("{}", number);
  const std::size_t exponent = text.find('e');
  if (exponent != std::string::npos && text.find('.') == std::string::npos) text.insert(exponent, ".0");
  return text;
}

}  // namespace raytrace::input
