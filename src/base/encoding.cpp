#include "base/encoding.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>

#include <array>
#include <cctype>

#include "base/error.hpp"
#include "base/text.hpp"

namespace raytrace::text {
namespace {

void check_icu(UErrorCode status) {
  if (U_FAILURE(status) != 0)
    throw InputError(fmt::format("text cannot be converted ({}); save it as UTF-8", u_errorName(status)));
}

/// Makes each "\r\n" and "\r" from `start` on a "\n". `after_return` carries over from call to call.
void unify_line_ends(std::string& text, std::size_t start, bool& after_return) {
  if (!after_return && text.find('\r', start) == std::string::npos) return;
  std::size_t kept = start;
  for (const char c : std::string_view(text).substr(start)) {
    if (c != '\n' || !after_return) text[kept++] = c == '\r' ? '\n' : c;
    after_return = c == '\r';
  }
  text.resize(kept);
}

constexpr std::size_t escape_length = 4;
constexpr std::string_view encoding_advice = "save the file as UTF-8 (from a spreadsheet, as CSV UTF-8)";

/// Where the first of \x80 to \xFF is, in either case: headings are lowered. ASCII is never escaped.
std::size_t find_escape(std::string_view text) {
  const auto hex = [&](std::size_t i) { return std::isxdigit(static_cast<unsigned char>(text[i])) != 0; };
  for (std::size_t at = text.find("\\x"); at != std::string_view::npos; at = text.find("\\x", at + 1)) {
    if (at + escape_length <= text.size() && hex(at + 2) && text[at + 2] >= '8' && hex(at + 3)) return at;
  }
  return std::string_view::npos;
}

}  // namespace

// ICU can also guess an encoding from letter frequencies (ucsdet), but a table of numbers has too few
// letters: it takes "# 20\xB0\n1 2\n3 4\n" for UTF-16.
struct Decoder::Converters {
  /// Takes the byte order mark off the file's first bytes.
  explicit Converters(std::string_view& start) {
    UErrorCode status = U_ZERO_ERROR;
    const std::string mark(start.substr(0, 8));  // ICU reads at most 5 bytes
    std::int32_t mark_bytes = 0;
    const char* marked = ucnv_detectUnicodeSignature(mark.data(), static_cast<std::int32_t>(mark.size()),
                                                     &mark_bytes, &status);
    start.remove_prefix(mark_bytes);
    from.adoptInstead(ucnv_open(marked != nullptr ? marked : "UTF-8", &status));
    ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_ESCAPE, UCNV_ESCAPE_C, nullptr, nullptr, &status);
    to.adoptInstead(ucnv_open("UTF-8", &status));
    check_icu(status);
  }

  void append(std::string_view bytes, bool last_piece, std::string& text) {
    const char* source = bytes.empty() ? "" : bytes.data();  // ICU refuses a null pointer
    const char* const end = source + bytes.size();
    std::array<char, 1 << 14> buffer;
    UErrorCode status = U_ZERO_ERROR;
    do {
      status = U_ZERO_ERROR;
      char* target = buffer.data();
      ucnv_convertEx(to.getAlias(), from.getAlias(), &target, buffer.data() + buffer.size(), &source, end,
                     pivot.data(), &pivot_read, &pivot_written, pivot.data() + pivot.size(), /*reset=*/0,
                     /*flush=*/static_cast<UBool>(last_piece), &status);
      text.append(buffer.data(), target);
    } while (status == U_BUFFER_OVERFLOW_ERROR);
    check_icu(status);
  }

  icu::LocalUConverterPointer from, to;
  std::array<UChar, 1 << 10> pivot{};  ///< UTF-16 on its way from one converter to the other
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
};

Decoder::Decoder() = default;
Decoder::~Decoder() = default;

void Decoder::append(std::string_view bytes, bool last_piece, std::string& text) {
  if (!converters_) converters_ = std::make_unique<Converters>(bytes);
  const std::size_t start = text.size();
  converters_->append(bytes, last_piece, text);
  unify_line_ends(text, start, after_return_);
}

std::string decode(std::string_view bytes) {
  std::string text;
  Decoder().append(bytes, true, text);
  return text;
}

bool has_escape(std::string_view text) { return find_escape(text) != std::string_view::npos; }

std::string with_escapes_as(std::string_view text, std::string_view mark) {
  std::string marked;
  for (std::size_t at = find_escape(text); at != std::string_view::npos; at = find_escape(text)) {
    marked.append(text.substr(0, at)).append(mark);
    text.remove_prefix(at + escape_length);
  }
  return marked.append(text);
}

std::string with_encoding_advice(std::string refusal) {
  if (!has_escape(refusal) || refusal.ends_with(encoding_advice)) return refusal;
  return fmt::format("{}. {} stands for a byte that is not UTF-8; {}", refusal,
                     refusal.substr(find_escape(refusal), escape_length), encoding_advice);
}

std::string escaped_name_warning(std::string_view name) {
  return fmt::format("a name is not UTF-8, and is read as '{}'; to keep its letters, {}", excerpt(name),
                     encoding_advice);
}

std::string to_ebcdic(std::string_view text) {
  std::string bytes(text.size(), '\0');
  const auto size = static_cast<std::int32_t>(text.size());
  UErrorCode status = U_ZERO_ERROR;
  bytes.resize(ucnv_convert("ibm-37", "UTF-8", bytes.data(), size, text.data(), size, &status));
  check_icu(status);
  return bytes;
}

}  // namespace raytrace::text
