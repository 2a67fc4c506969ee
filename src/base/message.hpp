#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace raytrace {

/// What a caller chooses beside the survey. Each front end has its own way to say it.
enum class Option { output, force, backend, device, threads, memory, shard, what, table, list_devices };

/// An option that a message blames or offers as a remedy.
struct Setting {
  Option option;
  std::string value = {};  ///< empty if the message means the option as such
};

/// A front end's words for a setting, such as a flag or a keyword argument.
using Spelling = std::function<std::string(const Setting&)>;

/// "backend: cpu": the words of no front end in particular.
std::string plain_spelling(const Setting& setting);

/// A fault and its remedy, with the settings in it left for a front end to spell:
/// `Message("the file is taken; replace it with ") + Setting{Option::force}`.
class Message {
 public:
  Message() = default;
  // NOLINTBEGIN(google-explicit-constructor): a message is a sum of these
  Message(std::string text);
  Message(const char* text);
  Message(Setting setting);
  // NOLINTEND(google-explicit-constructor)

  Message& operator+=(const Message& more);
  std::string spelt(const Spelling& spelling = plain_spelling) const;

 private:
  std::vector<std::variant<std::string, Setting>> parts_;
};

Message operator+(Message first, const Message& second);

}  // namespace raytrace
