#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/stop.hpp"
#include "io/staged_file.hpp"

namespace raytrace::io {

/// A file written from start to end, which appears whole or not at all.
class OutputStream {
 public:
  explicit OutputStream(const std::filesystem::path& file) : staged_(file) {}

  void put(std::string_view text) {
    constexpr std::size_t buffer_bytes = 1 << 20;
    buffer_ += text;
    if (buffer_.size() < buffer_bytes) return;
    throw_if_stopped();
    flush();
  }
  void put(std::span<const std::byte> bytes) {
    put(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
  }

  void flush() {
    staged_.write(written_, std::as_bytes(std::span(buffer_)));
    written_ += std::ssize(buffer_);
    buffer_.clear();
  }

  void publish() {
    flush();
    staged_.publish();
  }

 private:
  StagedFile staged_;
  std::string buffer_;
  std::int64_t written_ = 0;
};

}  // namespace raytrace::io
