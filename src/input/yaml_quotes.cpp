#include "input/yaml_quotes.hpp"

#include <algorithm>

namespace raytrace::input {
namespace {

std::string_view from_position(std::string_view text, std::size_t position) {
  return text.substr(std::min(position, text.size()));
}

/// A scalar's position is that of its anchor or tag, if it has one.
std::string_view without_properties(std::string_view scalar) {
  while (scalar.starts_with('&') || scalar.starts_with('!'))
    scalar = from_position(scalar, scalar.find_first_not_of(" \t\n", scalar.find_first_of(" \t\n")));
  return scalar;
}

/// Within double quotes a backslash escapes; within single ones the quote is doubled.
std::size_t end_of_quotation(std::string_view scalar) {
  const char quote = scalar.front();
  for (std::size_t i = 1; i < scalar.size(); ++i) {
    if (quote == '"' ? scalar[i] == '\\' : scalar.substr(i, 2) == "''") {
      ++i;
    } else if (scalar[i] == quote) {
      return i;
    }
  }
  return std::string_view::npos;
}

/// "wave: S" or "- {name: S", but not the "z: 0" that may end a formula's condition.
bool starts_with_key(std::string_view line) {
  line = from_position(line, line.find_first_not_of(" \t-{"));
  const std::size_t letters = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz_");
  const std::string_view rest = from_position(line, letters);
  return letters > 1 && !line.starts_with("pi:") && (rest.starts_with(": ") || rest.starts_with(":\n"));
}

}  // namespace

bool lacks_closing_quote(std::string_view yaml, std::size_t start) {
  const std::string_view scalar = without_properties(from_position(yaml, start));
  if (!scalar.starts_with('"') && !scalar.starts_with('\'')) return false;
  const std::size_t end = end_of_quotation(scalar);
  if (end == std::string_view::npos) return true;
  const std::string_view quoted = scalar.substr(0, end);
  for (std::size_t at = quoted.find('\n'); at < end; at = quoted.find('\n', at + 1)) {
    if (starts_with_key(quoted.substr(at + 1))) return true;
  }
  return false;
}

}  // namespace raytrace::input
