#include "base/text.hpp"

#include <fmt/core.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/encoding.hpp"
#include "base/error.hpp"

namespace raytrace::text {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours that turn one word into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const std::size_t replaced = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replaced});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

[[noreturn]] void cannot_read(const std::filesystem::path& file) {
  throw InputError(fmt::format("cannot read {}: {}", file.string(), std::generic_category().message(errno)));
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string caseless(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString folded =
      icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
  std::string result;
  return icu::Normalizer2::getNFDInstance(status)->normalize(folded.foldCase(), status).toUTF8String(result);
}

std::string extension_of(const std::filesystem::path& file) { return lower(file.extension().native()); }

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  result.append(text);
  return result;
}

std::string counted(std::int64_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", count, singular) : fmt::format("{} {}", count, plural);
}

std::string one_of(const std::vector<std::string_view>& words) {
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) list += i + 1 == words.size() ? " or " : ", ";
    list += words[i];
  }
  return list;
}

std::string excerpt(std::string_view text, std::size_t most) {
  std::size_t length = std::min(text.size(), most);
  while (length > 0 && length < text.size() && U8_IS_TRAIL(text[length])) --length;
  std::string shown(text.substr(0, length));
  for (char& c : shown) {
    if (static_cast<unsigned char>(c) < ' ' || c == '\x7F') c = '?';
  }
  return length < text.size() ? shown + "..." : shown;
}

bool is_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  const std::optional<double> value = parse_number(text);
  if (!value || *value != std::floor(*value) || std::abs(*value) > 0x1p53) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

std::optional<std::string_view> nearest_word(std::string_view word,
                                             const std::vector<std::string_view>& candidates) {
  constexpr std::size_t longest_compared = 64;
  const std::string wanted = lower(word.substr(0, longest_compared));
  std::optional<std::string_view> nearest;
  std::size_t least = longest_compared;
  for (const std::string_view candidate : candidates) {
    const std::string known = lower(candidate.substr(0, longest_compared));
    const std::size_t distance = edit_distance(wanted, known);
    const std::size_t shorter = std::min(wanted.size(), known.size());
    const bool contained =
        shorter >= 3 && (known.find(wanted) != std::string::npos || wanted.find(known) != std::string::npos);
    // About one slip in three letters.
    const bool close = distance <= (std::max(wanted.size(), known.size()) + 1) / 3;
    if ((close || contained) && distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string read_file(const std::filesystem::path& file, std::int64_t max_bytes) {
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(file.c_str(), "rb"), close);
  if (!stream) cannot_read(file);
  const auto refuse_past_limit = [&](std::uintmax_t size) {
    if (size <= static_cast<std::uintmax_t>(max_bytes)) return;
    throw InputError(
        fmt::format("{} is larger than the limit of {} bytes for this kind of file; check that "
                    "it is the right one",
                    file.string(), max_bytes));
  };
  std::string bytes;
  std::error_code no_size;  // a pipe has none
  if (const std::uintmax_t size = std::filesystem::file_size(file, no_size); !no_size) {
    refuse_past_limit(size);
    bytes.reserve(size);
  }
  std::array<char, 65536> buffer;
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), stream.get())) {
    refuse_past_limit(bytes.size() + count);
    bytes.append(buffer.data(), count);
  }
  if (std::ferror(stream.get()) != 0) cannot_read(file);
  std::string text = decode(bytes);
  if (const auto zero = std::find(text.begin(), text.end(), '\0'); zero != text.end()) {
    throw InputError(fmt::format("{}:{}: this is not text; if it is the right file, save it as UTF-8",
                                 file.string(), 1 + std::count(text.begin(), zero, '\n')));
  }
  return text;
}

}  // namespace raytrace::text
