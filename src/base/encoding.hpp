#pragma once

#include <memory>
#include <string>
#include <string_view>

/// Between bytes and text, which is UTF-8 throughout the program. ICU does all of it.
namespace raytrace::text {

/// Turns a file's bytes, in pieces that are cut anywhere, into text with "\n" line ends.
/// The encoding is the one that the byte order mark names, and UTF-8 where there is none. A byte that is no
/// character in it, such as a Windows-1252 letter, becomes an escape like \xFC, so no two names fall
/// together.
class Decoder {
 public:
  Decoder();
  ~Decoder();

  /// The first piece must hold the whole byte order mark. A cut character waits for the next piece.
  void append(std::string_view bytes, bool last_piece, std::string& text);

 private:
  struct Converters;
  std::unique_ptr<Converters> converters_;
  bool after_return_ = false;  ///< the last piece ended in "\r", which may be half of "\r\n"
};

/// The same, for bytes that are all at hand.
std::string decode(std::string_view bytes);

/// Whether decoding left an escape in the text.
bool has_escape(std::string_view text);

/// With `mark` for each escape, for a judge of text that would take its hex digits for a number's.
std::string with_escapes_as(std::string_view text, std::string_view mark);

/// A refusal that quotes an escape gains its remedy.
std::string with_encoding_advice(std::string refusal);

/// The warning for a name that has an escape.
std::string escaped_name_warning(std::string_view name);

/// In IBM's code page 37, the EBCDIC of SEG-Y's text headers.
std::string to_ebcdic(std::string_view text);

}  // namespace raytrace::text
