#include "session/saved_inversion.hpp"

#include <cstring>

#include "base/version.hpp"
#include "store/checksum.hpp"
#include "store/staged_file.hpp"

namespace raytrace::session {
namespace {

constexpr std::int64_t numbers_an_iterate = 4;

std::vector<double> numbers_of(const invert::State& state) {
  std::vector<double> numbers = state.unknowns;
  numbers.insert(numbers.end(), {state.damping, state.is_stuck ? 1.0 : 0.0});
  for (const survey::Iterate& iterate : state.iterates)
    numbers.insert(numbers.end(),
                   {iterate.rms, iterate.chi2, static_cast<double>(iterate.unmatched), iterate.smoothing});
  return numbers;
}

invert::State state_of(const std::vector<double>& numbers, std::int64_t unknowns) {
  invert::State state = {.unknowns = {numbers.begin(), numbers.begin() + unknowns},
                         .damping = numbers.at(unknowns),
                         .is_stuck = numbers.at(unknowns + 1) != 0};
  for (std::int64_t i = unknowns + 2; i + numbers_an_iterate <= std::ssize(numbers); i += numbers_an_iterate)
    state.iterates.push_back(
        {numbers[i], numbers[i + 1], static_cast<std::int64_t>(numbers[i + 2]), numbers[i + 3]});
  return state;
}

std::string checksum_of(std::string_view bytes) { return store::Checksum().add(std::span(bytes)).text(); }

}  // namespace

SavedInversion::SavedInversion(const Context& context, const std::filesystem::path& result,
                               const std::string& fingerprint)
    : context_(context),
      path_(store::SideFiles(result).whole.string() + ".inversion"),
      heading_(fmt::format("raytrace {} inversion {}\n", version(), fingerprint)) {}

invert::State SavedInversion::read(std::int64_t unknowns) const {
  if (std::error_code unknown; !std::filesystem::exists(path_, unknown)) return {};
  const store::File file(path_, path_);
  const std::string whole = file.read(0, file.size());
  const std::string_view content(whole.data(),
                                 whole.size() - std::min(whole.size(), store::Checksum::digits));
  const bool is_whole = whole.substr(content.size()) == checksum_of(content);
  if (!is_whole || !content.starts_with(heading_)) {
    context_.log.warning(
        "{}: starting afresh, since it {}", path_.string(),
        is_whole ? "is from another survey, other input data or another raytrace" : "is damaged");
    return {};
  }
  std::vector<double> numbers((content.size() - heading_.size()) / sizeof(double));
  std::memcpy(numbers.data(), content.data() + heading_.size(), numbers.size() * sizeof(double));
  invert::State state = state_of(numbers, unknowns);
  context_.log.info("going on from iteration {}, saved in {}", state.iterates.size() - 1, path_.string());
  return state;
}

void SavedInversion::write(const invert::State& state) const {
  const std::vector<double> numbers = numbers_of(state);
  std::string content = heading_;
  content.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double));
  content += checksum_of(content);
  const std::filesystem::path next = path_.string() + ".new";
  const store::File file(next, path_);
  file.resize(0);
  file.write(0, content);
  file.sync();
  store::replace_file(next, path_);
}

void SavedInversion::remove() const {
  store::remove_file(path_.string() + ".new");
  store::remove_file(path_);
}

}  // namespace raytrace::session
