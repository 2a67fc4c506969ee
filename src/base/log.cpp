#include "base/log.hpp"

namespace raytrace {

void Log::write(Level level, std::string_view message) const {
  if (handler_) handler_(level, message);
}

void Log::advise(const Message& message) const { write(Level::warning, message.spelt(spelling_)); }

void Log::hint(const Message& message) const { write(Level::info, message.spelt(spelling_)); }

}  // namespace raytrace
