#include "input/value.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "input/limits.hpp"
#include "input/resolved.hpp"
#include "input/yaml_reader.hpp"

namespace raytrace::input {
namespace {

/// YAML 1.2's numbers: decimal, 0x hexadecimal and 0o octal.
std::optional<double> parse_yaml_number(std::string_view text) {
  if (!text.starts_with("0x") && !text.starts_with("0o")) return text::parse_number(text);
  std::uint64_t whole = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + 2, end, whole, text[1] == 'x' ? 16 : 8);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return static_cast<double>(whole);
}

std::string describe(const Node& node) {
  if (node.kind == Node::Kind::null) return "empty";
  if (node.kind == Node::Kind::map) return "a map";
  if (node.kind == Node::Kind::array) return "an array";
  if (node.kind == Node::Kind::list) return fmt::format("a list of {}", node.children.size());
  return parse_yaml_number(node.text) ? text::excerpt(node.text)
                                      : fmt::format("'{}'", text::excerpt(node.text));
}

}  // namespace

bool Value::is_number() const { return is_scalar() && parse_yaml_number(node_->text); }

bool Value::is(std::string_view word) const {
  if (!is_scalar() || text::lower(node_->text) != text::lower(word)) return false;
  respell(word);
  return true;
}

double Value::number() const {
  if (!is_number()) {
    refuse(node_->text.find(',') != std::string::npos ? "a number, with a point for decimals and no commas"
                                                      : "a finite number, with no unit");
  }
  const double value = *parse_yaml_number(node_->text) + 0.0;  // no negative zero
  if (std::abs(value) > limits::magnitude)
    refuse(fmt::format("within the limit of +-{:g}", limits::magnitude));
  respell(spell(value));
  return value;
}

double Value::positive() const {
  const double value = number();
  if (value <= 0) refuse("greater than 0");
  if (value < limits::least_positive) refuse(fmt::format("at least {:g}", limits::least_positive));
  return value;
}

std::int64_t Value::integer(std::int64_t least, std::int64_t most) const {
  const double value = is_number() ? *parse_yaml_number(node_->text) : std::nan("");
  if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most)) {
    refuse(fmt::format("a whole number from {} to the limit of {}", least, most));
  }
  return static_cast<std::int64_t>(number());
}

bool Value::flag() const { return choice({"true", "false"}) == 0; }

std::size_t Value::choice(const Words& words) const {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (is(words[i])) return i;
  }
  refuse(text::one_of(words));
}

std::vector<std::string> Value::choices(const Words& words) const {
  std::vector<bool> chosen(words.size());
  for (const Value& item : one_or_more(limits::survey_values)) {
    const std::size_t index = item.choice(words);
    if (chosen[index]) item.fail(fmt::format("{} is listed twice; keep one", words[index]));
    chosen[index] = true;
  }
  std::vector<std::string> result;
  std::string yaml = "[";
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (chosen[i]) yaml += result.emplace_back(words[i]) + ",";
  }
  replace(yaml + "]");
  return result;
}

std::string Value::text() const {
  if (!is_scalar() || node_->text.empty() || node_->text.find('\0') != std::string::npos) refuse("text");
  if (!text::is_utf8(node_->text)) fail("this is not UTF-8 text; save the survey as UTF-8");
  node_->quoted = true;
  return node_->text;
}

std::string Value::name() const {
  std::string whole = text();
  if (text::excerpt(whole, limits::name_bytes) != whole) {
    refuse(fmt::format("one line of at most {} bytes", limits::name_bytes));
  }
  if (text::has_escape(whole)) warn(text::escaped_name_warning(whole));
  return whole;
}

std::filesystem::path Value::file() const {
  if (text::has_escape(text())) refuse("a path as the disk spells it");
  const std::filesystem::path given = node_->source->folder / text();
  // The file keeps its own name even if it is a link, as its extension may tell the format.
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::canonical(given.parent_path(), error);
  std::filesystem::path whole = error ? given : folder / given.filename();
  respell(whole.string(), true);
  identify("");
  return whole;
}

std::vector<Value> Value::items(std::int64_t most) const {
  if (!is_list() || node_->children.empty()) refuse("a list of one item or more");
  if (std::ssize(node_->children) > most) refuse(fmt::format("no longer than the limit of {}", most));
  std::vector<Value> values;
  values.reserve(node_->children.size());
  for (Node& child : node_->children)
    values.emplace_back(*reading_, child, fmt::format("{}[{}]", path_, values.size()));
  return values;
}

std::vector<Value> Value::one_or_more(std::int64_t most) const {
  return is_list() ? items(most) : std::vector{*this};
}

Section Value::section(const Words& keys) const { return {*this, keys}; }

void Value::replace(const std::string& yaml) const {
  Node value = parse_yaml(yaml, node_->source);
  const auto place = [line = node_->line](Node& node, const auto& self) -> void {
    node.line = line;
    for (Node& child : node.children) self(child, self);
  };
  place(value, place);
  node_->assign(std::move(value));
}

std::string Value::located(std::string_view message) const {
  return fmt::format("{}{}{}{}", node_->source->place(node_->line), path_, path_.empty() ? "" : ": ",
                     message);
}

void Value::fail(std::string_view message) const {
  throw InputError(text::with_encoding_advice(located(message)));
}

void Value::refuse(std::string_view must_be) const {
  throw InputError(text::with_encoding_advice(
      fmt::format("{}{} is {}, but must be {}", node_->source->place(node_->line),
                  path_.empty() ? "the survey" : path_, describe(*node_), must_be)));
}

void Value::warn(std::string_view message) const { log().write(Log::Level::warning, located(message)); }

void Value::respell(std::string_view text, bool quoted) const {
  node_->text = text;
  node_->quoted = quoted;
}

}  // namespace raytrace::input
