#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "formats/binary_file.hpp"

namespace raytrace::formats {

/// The lines of a text file of any size, a megabyte at a time, as text::normalise gives them.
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
  void load_chunk();

  BinaryFile file_;
  std::int64_t offset_ = 0;
  std::string chunk_;
  std::string_view rest_, line_;
  std::int64_t number_ = 0;
  std::int64_t joined_ = 0;  ///< further lines in line_
};

/// Whether the bytes hold no control characters but white space.
bool is_plain_text(std::string_view bytes);

}  // namespace raytrace::formats
