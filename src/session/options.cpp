#include "session/options.hpp"

#include "base/text.hpp"

namespace raytrace::session {

BackendKind parse_backend(std::string_view name) {
  if (name == "auto") return BackendKind::automatic;
  if (name == "cuda") return BackendKind::cuda;
  if (name == "cpu") return BackendKind::cpu;
  throw InputError(Setting{Option::backend} +
                   fmt::format(": '{}' is unknown; use auto, cuda or cpu", text::excerpt(name)));
}

run::Memory parse_memory(std::string_view size) {
  if (size == "auto") return {};
  constexpr double least = 64 * 1024;  // a few of the smallest pieces that a worker sends
  constexpr double most = 1e15;        // past any machine
  std::string digits = text::lower(text::trim(size));
  if (digits.ends_with('b')) digits.resize(digits.size() - (digits.ends_with("ib") ? 2 : 1));
  const std::size_t power = digits.empty() ? std::string::npos : std::string_view("kmgt").find(digits.back());
  if (power != std::string::npos) digits.pop_back();
  const double bytes =
      text::parse_number(text::trim(digits)).value_or(0) *
      (power == std::string::npos ? 1 : static_cast<double>(std::size_t{1024} << (10 * power)));
  if (bytes < least || bytes > most) {
    throw InputError(
        Setting{Option::memory} +
        fmt::format(": '{}' is not a size from 64K up; write it like 256M or 2G", text::excerpt(size)));
  }
  return {static_cast<std::size_t>(bytes), false};
}

void check(const BackendChoice& choice, int threads) {
  if (threads < 1 || threads > most_threads)
    throw InputError(Setting{Option::threads} +
                     fmt::format(": {} is not from 1 to {}", threads, most_threads));
  if (choice.kind == BackendKind::cpu && choice.device) {
    throw InputError(Setting{Option::device} + " picks a GPU, but " + Setting{Option::backend} +
                     " is cpu; leave one of them out");
  }
}

}  // namespace raytrace::session
