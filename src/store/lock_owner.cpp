#include "store/lock_owner.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <sstream>

namespace raytrace::store {
namespace {

/// Empty if the process is dead.
std::string start_time(const std::string& process) {
  std::string line;
  std::getline(std::ifstream("/proc/" + process + "/stat"), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  constexpr int state_field = 3;  // as proc(5) numbers them
  constexpr int start_time_field = 22;
  std::string word;
  if (!(fields >> word) || word == "Z") return {};
  for (int field = state_field; field < start_time_field; ++field) fields >> word;
  return word;
}

}  // namespace

LockOwner LockOwner::this_process() {
  std::array<char, 256> name = {};
  gethostname(name.data(), name.size() - 1);
  const std::string number = std::to_string(getpid());
  return {name.data(), number, start_time(number)};
}

LockOwner LockOwner::named_in(const File& file) {
  LockOwner owner;
  constexpr std::int64_t longest_line = 512;  // a host's name of up to 255 bytes, and two numbers
  std::istringstream(file.read(0, longest_line)) >> owner.host >> owner.process >> owner.started;
  return owner;
}

void LockOwner::write_to(const File& file) const {
  file.write(0, fmt::format("{} {} {}\n", host, process, started));
}

bool LockOwner::is_on_this_host() const { return host == this_process().host; }

bool LockOwner::is_running() const { return !started.empty() && start_time(process) == started; }

std::string LockOwner::name() const {
  return process.empty() ? "another process" : fmt::format("process {} on {}", process, host);
}

}  // namespace raytrace::store
