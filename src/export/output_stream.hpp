#pragma once

#include <span>
#include <string>
#include <string_view>

#include "store/staged_file.hpp"

namespace raytrace::exports {

/// A file written from start to end, which appears whole or not at all.
class OutputStream {
 public:
  OutputStream(const Context& context, const std::filesystem::path& file) : staged_(context, file) {}

  void put(std::string_view text) {
    constexpr std::size_t buffer_bytes = 1 << 20;
    buffer_ += text;
    if (buffer_.size() >= buffer_bytes) flush();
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

  /// Publishes both, in such an order that an older header never describes the new values.
  void publish_as_header_of(OutputStream& values) {
    flush();
    values.flush();
    store::remove_file(staged_.paths().whole);
    values.publish();
    publish();
  }

 private:
  store::StagedFile staged_;
  std::string buffer_;
  std::int64_t written_ = 0;
};

}  // namespace raytrace::exports
