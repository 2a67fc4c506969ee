#include "store/lock.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <utility>

#include "base/error.hpp"

namespace raytrace::store {
namespace {

/// Who holds a lock. It is written in the file for messages, and for file systems that have no locks.
struct Owner {
  std::string host;
  std::string process;
  std::string started;
};

/// When a living process started, which tells it from a later one with its number. Empty if it is dead.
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

Owner this_process() {
  std::array<char, 256> host = {};
  gethostname(host.data(), host.size() - 1);
  const std::string process = std::to_string(getpid());
  return {host.data(), process, start_time(process)};
}

Owner owner_of(const File& file) {
  Owner owner;
  constexpr std::int64_t longest_line = 512;  // a host's name of up to 255 bytes, and two numbers
  std::istringstream(file.read(0, longest_line)) >> owner.host >> owner.process >> owner.started;
  return owner;
}

[[noreturn]] void turn_away(const std::filesystem::path& destination, const Owner& owner) {
  const std::string who =
      owner.process.empty() ? "another process" : fmt::format("process {} on {}", owner.process, owner.host);
  throw InputError(fmt::format("{} is already being written by {}; wait for it, or choose another file with ",
                               destination.string(), who) +
                   Setting{Option::output});
}

/// Without locks the file's own word decides. An owner elsewhere cannot be asked, and is most likely this
/// same job before it was requeued.
void judge_by_owner(const Log& log, const std::filesystem::path& destination, const Owner& owner) {
  if (owner.started.empty()) return;
  if (owner.host != this_process().host) {
    log.warning("{}: this file system has no locks; taking process {} on {}, which last wrote here, for dead",
                destination.string(), owner.process, owner.host);
  } else if (start_time(owner.process) == owner.started) {
    turn_away(destination, owner);
  }
}

}  // namespace

Lock::Lock(const Log& log, std::filesystem::path file, const std::filesystem::path& destination)
    : path_(std::move(file)) {
  while (true) {
    file_.emplace(path_, destination);
    if (flock(file_->descriptor(), LOCK_EX | LOCK_NB) != 0) {
      if (errno == EWOULDBLOCK) turn_away(destination, owner_of(*file_));
      judge_by_owner(log, destination, owner_of(*file_));
      break;
    }
    if (names_open_file()) break;  // else its last owner removed it after we opened it
  }
  try {
    const Owner me = this_process();
    file_->write(0, fmt::format("{} {} {}\n", me.host, me.process, me.started));
  } catch (const RunError&) {
    remove_file(path_);
    throw;
  }
}

Lock::~Lock() { remove_file(path_); }

bool Lock::names_open_file() const {
  struct stat named = {};
  struct stat opened = {};
  return stat(path_.c_str(), &named) == 0 && fstat(file_->descriptor(), &opened) == 0 &&
         named.st_ino == opened.st_ino;
}

}  // namespace raytrace::store
