#include "result/attributes.hpp"

#include <algorithm>

namespace raytrace::result {

std::vector<std::string> split(const std::string& words, const std::string& separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start < words.size();) {
    const std::size_t end = std::min(words.find(separator, start), words.size());
    parts.push_back(words.substr(start, end - start));
    start = end + separator.size();
  }
  return parts;
}

}  // namespace raytrace::result
