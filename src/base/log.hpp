#pragma once

#include <fmt/core.h>

#include <functional>
#include <string_view>
#include <utility>

#include "base/message.hpp"

namespace raytrace {

/// Hands messages to a front end. The handler may be called from any thread; with none, nothing is logged.
class Log {
 public:
  enum class Level { debug, info, warning, error };
  using Handler = std::function<void(Level level, std::string_view message)>;

  Log() = default;
  explicit Log(Handler handler, Spelling spelling = plain_spelling)
      : handler_(std::move(handler)), spelling_(std::move(spelling)) {}

  void write(Level level, std::string_view message) const;

  /// A warning whose remedy is a setting.
  void advise(const Message& message) const;

  /// The same, where nothing is wrong.
  void hint(const Message& message) const;

  template <class... Args>
  void debug(fmt::format_string<Args...> text, Args&&... args) const {
    write(Level::debug, fmt::format(text, std::forward<Args>(args)...));
  }

  template <class... Args>
  void info(fmt::format_string<Args...> text, Args&&... args) const {
    write(Level::info, fmt::format(text, std::forward<Args>(args)...));
  }

  template <class... Args>
  void warning(fmt::format_string<Args...> text, Args&&... args) const {
    write(Level::warning, fmt::format(text, std::forward<Args>(args)...));
  }

 private:
  Handler handler_;
  Spelling spelling_ = plain_spelling;
};

}  // namespace raytrace
