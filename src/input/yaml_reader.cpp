#include "input/yaml_reader.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "input/limits.hpp"
#include "input/yaml_quotes.hpp"

// yaml-cpp's own tree accepts repeated keys, drops later documents and lets aliases form cycles, so only
// its events are used.
namespace raytrace::input {
namespace {

[[noreturn]] void fail(const Source& source, int line, std::string_view message) {
  throw InputError(text::with_encoding_advice(source.place(std::max(line, 1)) + std::string(message)));
}

[[noreturn]] void fail_on_nesting(const Source& source, int line) {
  fail(source, line,
       fmt::format("lists and maps nest deeper than the limit of {}; look for an unclosed bracket",
                   limits::nesting));
}

/// The parser reads far ahead inside brackets before it reports anything, so absurd nesting is caught here.
void check_before_parsing(const std::string& text, const Source& source) {
  constexpr int most_open = 100 * limits::nesting;
  int line = 1;
  int open = 0;
  bool comment = false;
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t' && c != '\f') {
      fail(source, line, "this is not text; a survey is a YAML file");
    }
    if (c == '\n') ++line;
    comment = c == '#' || (comment && c != '\n');
    if (comment) continue;
    if (c == ']' || c == '}') open = std::max(open - 1, 0);
    if ((c == '[' || c == '{') && ++open > most_open) fail_on_nesting(source, line);
  }
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view yaml, std::shared_ptr<const Source> source)
      : yaml_(yaml), source_(std::move(source)) {}

  Node take_root() { return root_ ? std::move(*root_) : Node{.source = source_}; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // A closing "---" starts an empty document, but a stray comma starts them without end.
    if (root_ && ++empty_documents_ == 1) return;
    finish(start(Node::Kind::null, mark, ""), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (lacks_closing_quote(yaml_, mark.pos)) {
      fail(*source_, mark.line + 1,
           fmt::format("the quote before '{}' is not closed, and takes in all that follows; close it",
                       text::excerpt(value)));
    }
    Node node = start(Node::Kind::scalar, mark, tag);
    node.text = value;
    node.quoted = tag == "!";
    finish(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail(*source_, mark.line + 1, "an alias refers to a value that contains it");
    Node copy = counted_copy(found->second, mark.line + 1);
    copy.line = mark.line + 1;
    finish(std::move(copy), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({start(Node::Kind::list, mark, tag), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({start(Node::Kind::map, mark, tag), anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key;  ///< waiting for its value
    std::map<std::string, int> lines_of_keys;
    std::vector<Node> merged;  ///< entries from `<<`, which yield to the map's own
  };

  Node start(Node::Kind kind, const YAML::Mark& mark, const std::string& tag) {
    Node node = {.kind = kind, .line = mark.line + 1, .source = source_};
    if (root_) {
      fail(*source_, node.line,
           "a second YAML document starts here, and a survey is one; look for a '---', a stray comma, or a "
           "line indented less than the first");
    }
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:")) {
      fail(*source_, node.line, fmt::format("the tag '{}' has no meaning in a survey", text::excerpt(tag)));
    }
    count(node, open_.size(), node.line);
    return node;
  }

  /// Long text counts as several values, so that aliases cannot multiply it without bound either.
  void count(const Node& node, std::size_t depth, int line) {
    if (depth > limits::nesting) fail_on_nesting(*source_, line);
    constexpr std::int64_t bytes_a_value = 64;
    values_ += 1 + std::ssize(node.text) / bytes_a_value + std::ssize(node.key) / bytes_a_value;
    if (values_ > limits::survey_values) {
      fail(*source_, line,
           fmt::format(
               "with its aliases expanded the survey is past the limit of {} values; put long lists of "
               "points in a file",
               limits::survey_values));
    }
    for (const Node& child : node.children) count(child, depth + 1, line);
  }

  Node counted_copy(const Node& node, int line) {
    count(node, open_.size(), line);
    return node;
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    for (Node& entry : closed.merged) {
      if (closed.lines_of_keys.emplace(entry.key, entry.line).second)
        closed.node.children.push_back(std::move(entry));
    }
    finish(std::move(closed.node), closed.anchor);
  }

  void finish(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = counted_copy(node, node.line);
    if (open_.empty()) {
      root_ = std::move(node);
    } else if (open_.back().node.kind == Node::Kind::list) {
      open_.back().node.children.push_back(std::move(node));
    } else if (open_.back().key) {
      add_entry(open_.back(), std::move(node));
    } else {
      add_key(open_.back(), std::move(node));
    }
  }

  void add_key(Open& map, Node key) const {
    if (key.kind != Node::Kind::scalar) {
      fail(*source_, key.line, "a key must be a word; look for a stray comma, colon or bracket");
    }
    const auto [first, is_new] = map.lines_of_keys.emplace(key.text, key.line);
    if (!is_new) {
      fail(*source_, key.line,
           fmt::format("the key '{}' is repeated from line {}; keep one of the two", text::excerpt(key.text),
                       first->second));
    }
    map.key = std::move(key);
  }

  void add_entry(Open& map, Node value) const {
    Node key = *std::exchange(map.key, std::nullopt);
    value.line = key.line;
    if (key.text != "<<" || key.quoted) {
      value.key = std::move(key.text);
      map.node.children.push_back(std::move(value));
    } else if (value.kind == Node::Kind::list) {
      for (Node& item : value.children) merge(map, std::move(item));
    } else {
      merge(map, std::move(value));
    }
  }

  void merge(Open& map, Node other) const {
    if (other.kind != Node::Kind::map) fail(*source_, other.line, "'<<' takes a map, or a list of maps");
    std::move(other.children.begin(), other.children.end(), std::back_inserter(map.merged));
  }

  std::string_view yaml_;
  std::shared_ptr<const Source> source_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::optional<Node> root_;
  std::int64_t values_ = 0;
  int empty_documents_ = 0;
};

std::string_view line_of(std::string_view text, int index) {
  for (; index > 0; --index) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  return text.substr(0, text.find('\n'));
}

/// Text pasted from a web page or a word processor has no-break spaces, which YAML takes for letters.
std::string with_plain_spaces(std::string_view yaml) {
  return text::replaced(yaml, text::no_break_space, " ");
}

}  // namespace

Node read_yaml(const std::filesystem::path& file) {
  const std::string yaml = with_plain_spaces(text::read_file(file, limits::survey_bytes));
  return parse_yaml(yaml, std::make_shared<const Source>(
                              Source{file.string(), std::filesystem::absolute(file).parent_path()}));
}

Node parse_yaml(const std::string& text, const std::shared_ptr<const Source>& source) {
  check_before_parsing(text, *source);
  std::istringstream stream(text);
  TreeBuilder builder(text, source);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    // With a last line end the parser hands the scalar over, and so tells where its quote opened.
    if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR && !text.ends_with('\n')) parse_yaml(text + '\n', source);
    const std::string_view line = line_of(text, error.mark.line);
    const std::string_view remedy = line.find('\t') != std::string_view::npos
                                        ? "indent with spaces, not tabs"
                                        : "check the indentation, brackets and quotes here and just above";
    fail(*source, error.mark.line + 1,
         fmt::format("bad YAML ({}) at '{}'; {}", text::excerpt(error.msg), text::excerpt(text::trim(line)),
                     remedy));
  }
  return builder.take_root();
}

}  // namespace raytrace::input
