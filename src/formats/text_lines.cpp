#include "formats/text_lines.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {

TextLines::TextLines(const std::filesystem::path& file, std::int64_t offset) : file_(file), offset_(offset) {
  if (!is_plain_text(text::normalise(file_.read_up_to(offset, 1024)))) {
    refuse("file", file, "is not plain text; if it is a spreadsheet, save it as CSV");
  }
}

bool TextLines::next() {
  while (rest_.empty()) {
    if (offset_ >= file_.size()) return false;
    load_chunk();
  }
  number_ += std::exchange(joined_, 0);
  line_ = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(rest_.size(), line_.size() + 1));
  ++number_;
  return true;
}

void TextLines::join_quoted() {
  constexpr std::size_t longest = 2000;
  // Quotes must hug text and face a cell's edge, or inch and ditto marks could swallow rows.
  const auto edge = [](std::string_view text, std::size_t i) {
    return i >= text.size() || std::string_view(",;\t\n").find(text[i]) != std::string_view::npos;
  };
  while (line_.size() < longest && std::count(line_.begin(), line_.end(), '"') % 2 == 1) {
    const std::size_t open = line_.rfind('"');
    const std::size_t close = rest_.substr(0, longest).find('"');
    if (close == std::string_view::npos || !edge(line_, open - 1) || edge(line_, open + 1)) return;
    if ((close > 0 && edge(rest_, close - 1)) || !edge(rest_, close + 1)) return;
    const std::string_view taken = rest_.substr(0, rest_.find('\n', close));
    joined_ += 1 + std::count(taken.begin(), taken.end(), '\n');
    line_ = {line_.data(), taken.data() + taken.size()};
    rest_.remove_prefix(std::min(rest_.size(), taken.size() + 1));
  }
}

void TextLines::load_chunk() {
  constexpr std::int64_t most_bytes = 1 << 28;
  for (std::int64_t size = 1 << 20; size <= most_bytes; size *= 4) {
    std::string bytes = file_.read_up_to(offset_, size);
    if (offset_ + size < file_.size()) {
      // UTF-16, which shows by its zero bytes, is taken whole. A cut must not part "\r" from "\n".
      const std::size_t last_end = bytes.find_last_of("\r\n", bytes.size() - 2);
      if (last_end == std::string::npos || bytes.find('\0') != std::string::npos) continue;
      bytes.resize(last_end + (bytes.compare(last_end, 2, "\r\n") == 0 ? 2 : 1));
    }
    offset_ += std::ssize(bytes);
    chunk_ = text::normalise(std::move(bytes));
    rest_ = chunk_;
    return;
  }
  refuse_line(file_.path(), number_ + 1,
              "a line, or a UTF-16 file, may have at most {} bytes; save it as UTF-8 lines", most_bytes);
}

bool is_plain_text(std::string_view bytes) {
  constexpr unsigned char dos_end_of_file = 0x1A;
  return std::none_of(bytes.begin(), bytes.end(), [](unsigned char c) {
    return c < ' ' && (c < '\t' || c > '\r') && c != dos_end_of_file;
  });
}

}  // namespace raytrace::formats
