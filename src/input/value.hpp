#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.hpp"
#include "input/memo.hpp"
#include "input/node.hpp"

namespace raytrace::input {

class Section;
using Words = std::vector<std::string_view>;

/// Where a shot or a receiver stands.
struct StationPlace {
  double x, z;
  bool records = false;  ///< a receiver is there
};

/// What all the values of a survey share while it is read.
struct Reading {
  const Context& context;
  Memo* memo = nullptr;  ///< null if the survey is read only once
  /// The shots and receivers that give their own depths, for a top that is drawn through them.
  std::function<std::vector<StationPlace>()> stations;
  mutable bool is_3d = false;  ///< as far as is known yet; only advice depends on it
};

/// A value in the survey and the path of keys to it. Each reader checks the value, throwing an InputError
/// that starts file:line, and leaves it in the tree in its standard spelling.
class Value {
 public:
  Value(const Reading& reading, Node& node, std::string path)
      : reading_(&reading), node_(&node), path_(std::move(path)) {}

  bool is_scalar() const { return node_->kind == Node::Kind::scalar; }
  bool is_list() const { return node_->kind == Node::Kind::list; }
  bool is_map() const { return node_->kind == Node::Kind::map; }
  bool is_empty_list() const { return is_list() && node_->children.empty(); }
  bool is_number() const;
  /// Whether it is this keyword, in any case.
  bool is(std::string_view word) const;
  bool has(std::string_view key) const { return is_map() && node_->child(key) != nullptr; }
  const std::string& path() const { return path_; }
  const Reading& reading() const { return *reading_; }
  const Context& context() const { return reading_->context; }
  const Log& log() const { return context().log; }

  double number() const;
  double positive() const;
  std::int64_t integer(std::int64_t least, std::int64_t most) const;
  bool flag() const;
  /// The index of the word that it is.
  std::size_t choice(const Words& words) const;
  /// One word or a list of them, each once; returned in the order of `words`.
  std::vector<std::string> choices(const Words& words) const;
  /// Users' text, as it is.
  std::string text() const;
  /// Text that is short, on one line and UTF-8.
  std::string name() const;
  /// Absolute. Where the file lies does not count in the fingerprint.
  std::filesystem::path file() const;
  /// At least one.
  std::vector<Value> items(std::int64_t most) const;
  /// The same, where a lone item need not be in a list.
  std::vector<Value> one_or_more(std::int64_t most) const;
  /// A map that has no keys but these, which is their order in the resolved survey. Nothing counts as {}.
  Section section(const Words& keys) const;

  /// What `read` makes of the value, or made of it when the survey was last read.
  template <class Read>
  auto read_once(Read read) const {
    Memo* memo = reading_->memo;
    if (memo == nullptr) return read();
    if (const auto kept = memo->entries.find(path_); kept != memo->entries.end()) {
      node_->assign(kept->second->resolved);
      return std::any_cast<decltype(read())>(kept->second->made);
    }
    auto made = read();
    memo->entries[path_] = std::make_shared<const Memo::Entry>(Memo::Entry{*node_, made});
    return made;
  }

  /// Changes the value, to YAML. An empty text takes it out of the resolved survey.
  void replace(const std::string& yaml) const;
  /// Makes `digest` stand for the value in the fingerprint.
  void identify(std::string digest) const { node_->digest = std::move(digest); }

  /// "file:line: path: message".
  std::string located(std::string_view message) const;
  [[noreturn]] void fail(std::string_view message) const;
  /// "file:line: path is VALUE, but must be ...".
  [[noreturn]] void refuse(std::string_view must_be) const;
  void warn(std::string_view message) const;
  void note_files(const std::vector<std::filesystem::path>& files) const { node_->files = files; }
  Node& node() const { return *node_; }

 private:
  void respell(std::string_view text, bool quoted = false) const;

  const Reading* reading_;
  Node* node_;
  std::string path_;
};

/// A map whose keys are all known.
class Section : public Value {
 public:
  Section(const Value& map, Words keys);

  std::optional<Value> find(std::string_view key) const;
  /// `example` is a value to show if the key is missing.
  Value get(std::string_view key, std::string_view example) const;
  /// Adds the default, which is YAML, to the survey if the key is missing.
  Value get_or(std::string_view key, const std::string& yaml) const;
  Value get_or(std::string_view key, double number) const;
  /// The key's value if it has one, else the section: the place to blame for a fault that the key mends.
  Value blame(std::string_view key) const;

 private:
  [[noreturn]] void refuse_key(Node& entry) const;
  Value value_of(Node& entry) const;
  std::string path_to(std::string_view key) const;

  Words keys_;
};

[[noreturn]] void refuse_in_2d(const Value& place, std::string_view key);

/// "did you mean 'b'?" if a word is close, else "here it can be a, b or c".
std::string suggest(std::string_view word, const Words& known);

}  // namespace raytrace::input
