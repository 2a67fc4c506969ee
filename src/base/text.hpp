#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Reading text as people write and save it, whatever the locale.
namespace raytrace::text {

inline constexpr std::string_view no_break_space = "\u00A0";

/// Without the spaces, tabs and line ends on either side.
std::string_view trim(std::string_view text);
/// ASCII letters only; other bytes are kept.
std::string lower(std::string_view text);

/// The same for UTF-8 texts that differ only in case or in how their accents are composed.
std::string caseless(std::string_view text);
/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& file);

/// With `to` for each `from`.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// Each item as `format` spells it, with the separator between. fmt::join would bring in all of fmt's code,
/// and seconds of compiling.
template <class Items>
std::string joined(const Items& items, std::string_view separator, std::string_view format = "{}") {
  std::string list;
  std::string_view between;
  for (const auto& item : items) {
    list.append(between).append(fmt::vformat(format, fmt::make_format_args(item)));
    between = separator;
  }
  return list;
}

/// "1 shot", "2 shots". `plural` is for what takes more than an s, as in "1 pick has" and "2 picks have".
std::string counted(std::int64_t count, std::string_view singular, std::string_view plural = {});

/// "a, b or c".
std::string one_of(const std::vector<std::string_view>& words);
/// Cut to a length fit for a message, with control characters shown as '?'.
std::string excerpt(std::string_view text, std::size_t most = 60);

/// For bytes that came from no file, and so were never decoded.
bool is_utf8(std::string_view bytes);

/// The whole text as a finite decimal number: 12, +018, -.5, 5., 5e3. No spaces, hex, nan or inf.
std::optional<double> parse_number(std::string_view text);
/// The same, for a whole number of magnitude up to 2^53: 1e7 and 12.0 are whole.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearest_word(std::string_view word,
                                             const std::vector<std::string_view>& candidates);

/// A whole text file, decoded. Throws InputError, naming the file, if it cannot be read or has more
/// than `max_bytes`.
std::string read_file(const std::filesystem::path& file, std::int64_t max_bytes);

}  // namespace raytrace::text
