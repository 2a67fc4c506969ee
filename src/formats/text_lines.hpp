#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/encoding.hpp"
#include "formats/binary_file.hpp"

namespace raytrace::formats {

/// The lines of a text file of any size, decoded a piece at a time.
class TextLines {
 public:
  /// The text starts at byte `offset`.
  explicit TextLines(const std::filesystem::path& file, std::int64_t offset = 0);

  /// Moves to the next line; false at the end.
  bool next();
  /// Takes in the following lines while a quoted cell, as spreadsheets write them, runs on.
  void join_quoted();
  /// Valid until next().
  std::string_view line() const { return line_; }
  /// From 1.
  std::int64_t number() const { return number_; }

 private:
  /// Drops the lines that are done with, and decodes enough whole ones for a row with quoted cells.
  void read_ahead();

  BinaryFile file_;
  std::int64_t offset_ = 0;
  text::Decoder decoder_;
  std::string text_;
  std::string_view line_, rest_;  ///< in text_: this line, and the whole lines after it
  std::int64_t number_ = 0;
  std::int64_t joined_ = 0;  ///< further lines in line_
};

/// Whether the bytes hold no control characters but white space.
bool is_plain_text(std::string_view bytes);

}  // namespace raytrace::formats
