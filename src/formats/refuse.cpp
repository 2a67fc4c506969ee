#include "formats/refuse.hpp"

namespace raytrace::formats {

void throw_refusal(const char* key, const std::filesystem::path& file, std::int64_t line,
                   std::string_view message) {
  throw KeyError(key, line > 0 ? fmt::format("{}:{}: {}", file.string(), line, message)
                               : fmt::format("{}: {}", file.string(), message));
}

}  // namespace raytrace::formats
