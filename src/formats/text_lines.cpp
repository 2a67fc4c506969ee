#include "formats/text_lines.hpp"

#include <algorithm>
#include <utility>

#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

constexpr std::int64_t piece_bytes = 1 << 16;  // stays in the cache while it is decoded and split
constexpr std::size_t longest_line = 1 << 28;  // a whole grid may be listed on one line
/// How far a quoted cell may run on, so that a stray quote cannot swallow a table.
constexpr std::size_t longest_quotation = 2000;

}  // namespace

TextLines::TextLines(const std::filesystem::path& file, std::int64_t offset) : file_(file), offset_(offset) {
  constexpr std::size_t judged_bytes = 1024;  // binary data show a control character far sooner
  read_ahead();
  if (!is_plain_text(rest_.substr(0, judged_bytes))) {
    refuse("file", file, "is not plain text; save it as UTF-8, or from a spreadsheet as CSV UTF-8");
  }
}

bool TextLines::next() {
  if (rest_.size() < 2 * longest_quotation) read_ahead();
  if (rest_.empty()) return false;
  number_ += std::exchange(joined_, 0);
  line_ = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(rest_.size(), line_.size() + 1));
  ++number_;
  return true;
}

void TextLines::join_quoted() {
  // Quotes must hug text and face a cell's edge, or inch and ditto marks could swallow rows.
  const auto edge = [](std::string_view text, std::size_t i) {
    return i >= text.size() || std::string_view(",;\t\n").find(text[i]) != std::string_view::npos;
  };
  while (line_.size() < longest_quotation && std::count(line_.begin(), line_.end(), '"') % 2 == 1) {
    const std::size_t open = line_.rfind('"');
    const std::size_t close = rest_.substr(0, longest_quotation).find('"');
    if (close == std::string_view::npos || !edge(line_, open - 1) || edge(line_, open + 1)) return;
    if ((close > 0 && edge(rest_, close - 1)) || !edge(rest_, close + 1)) return;
    const std::string_view taken = rest_.substr(0, rest_.find('\n', close));
    joined_ += 1 + std::count(taken.begin(), taken.end(), '\n');
    line_ = {line_.data(), taken.data() + taken.size()};
    rest_.remove_prefix(std::min(rest_.size(), taken.size() + 1));
  }
}

void TextLines::read_ahead() {
  if (offset_ >= file_.size()) return;
  std::size_t whole_lines = rest_.size();
  if (!text_.empty()) text_.erase(0, rest_.data() - text_.data());
  while (whole_lines < 2 * longest_quotation && offset_ < file_.size()) {
    if (text_.size() - whole_lines > longest_line) {
      refuse_line(file_.path(), number_ + 1 + std::count(text_.begin(), text_.end(), '\n'),
                  "a line may have at most {} bytes; break it into several", longest_line);
    }
    const std::size_t start = text_.size();
    const std::string bytes = file_.read_up_to(offset_, piece_bytes);
    offset_ += std::ssize(bytes);
    decoder_.append(bytes, offset_ == file_.size(), text_);
    const std::size_t last_end = std::string_view(text_).substr(start).rfind('\n');
    if (last_end != std::string_view::npos) whole_lines = start + last_end + 1;
  }
  rest_ = std::string_view(text_).substr(0, offset_ < file_.size() ? whole_lines : text_.size());
}

bool is_plain_text(std::string_view bytes) {
  constexpr unsigned char dos_end_of_file = 0x1A;
  return std::none_of(bytes.begin(), bytes.end(), [](unsigned char c) {
    return c < ' ' && (c < '\t' || c > '\r') && c != dos_end_of_file;
  });
}

}  // namespace raytrace::formats
