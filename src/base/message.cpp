#include "base/message.hpp"

#include <utility>

namespace raytrace {

std::string plain_spelling(const Setting& setting) {
  constexpr const char* names[] = {"output", "force", "backend", "device", "threads",
                                   "memory", "shard", "what",    "table",  "devices"};
  const std::string name = names[static_cast<int>(setting.option)];
  return '`' + (setting.value.empty() ? name : name + ": " + setting.value) + '`';
}

Message::Message(std::string text) { parts_.emplace_back(std::move(text)); }
Message::Message(const char* text) : Message(std::string(text)) {}
Message::Message(Setting setting) { parts_.emplace_back(std::move(setting)); }

Message& Message::operator+=(const Message& more) {
  parts_.insert(parts_.end(), more.parts_.begin(), more.parts_.end());
  return *this;
}

std::string Message::spelt(const Spelling& spelling) const {
  std::string text;
  for (const auto& part : parts_) {
    const Setting* setting = std::get_if<Setting>(&part);
    text += setting != nullptr ? spelling(*setting) : std::get<std::string>(part);
  }
  return text;
}

Message operator+(Message first, const Message& second) {
  first += second;
  return first;
}

}  // namespace raytrace
