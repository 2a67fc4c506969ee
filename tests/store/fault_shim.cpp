// Preloaded into the program by tests, to make one of its file operations go wrong.
//
//   FAULT_LOG=FILE      lists the operations, one name a line
//   FAULT_AT=N          the operation to act at, from 1; with FAULT_CALL=NAME only those of that name count
//   FAULT=kill          dies there as by kill -9, halfway through if it is a write
//   FAULT=full          fails that operation, and every later write, as a full disk does
//   FAULT=error         fails that operation alone, as a bad disk does
//   FAULT=NUMBER        sends the process that signal, twice
//   FAULT=hang          stays in that operation for good, while other threads go on
//   FAULT_NODE=NAME     it runs on a node of that name, whose locks no other node sees
//   FAULT_NO_LOCKS=1    the file system has no locks

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/types.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
namespace {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void note(const std::string& name) {
  static const int log = open(setting("FAULT_LOG").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0666);
  const std::string line = name + "\n";
  if (log >= 0 && write(log, line.data(), line.size()) < 0) std::abort();
}

bool is_due(const std::string& name) {
  static std::atomic<long> count = 0;
  note(name);
  const std::string wanted = setting("FAULT_CALL");
  return (wanted.empty() || wanted == name) && std::to_string(++count) == setting("FAULT_AT");
}

/// True, with errno set, if the operation is to fail.
template <class LastAct>
bool fails(const std::string& name, const LastAct& before_dying) {
  static std::atomic<bool> full = false;
  const std::string fault = is_due(name) ? setting("FAULT") : "";
  if (fault == "kill") {
    before_dying();
    kill(getpid(), SIGKILL);
  } else if (fault == "full" || (full && name == "pwrite")) {
    full = true;
    errno = ENOSPC;
    return true;
  } else if (fault == "error") {
    errno = EIO;
    return true;
  } else if (fault == "hang") {
    while (true) pause();
  } else if (!fault.empty()) {
    const int number = std::stoi(fault);
    for (int i = 0; i < (number == SIGSTOP ? 1 : 2); ++i) raise(number);
  }
  return false;
}

template <class... Arguments>
int pass_on(const char* name, Arguments... arguments) {
  return fails(name, [] {}) ? -1 : real<int(Arguments...)>(name)(arguments...);
}

}  // namespace

extern "C" {

ssize_t pwrite(int file, const void* data, size_t size, off_t offset) {
  const auto put = [&](size_t count) { return real<decltype(pwrite)>("pwrite")(file, data, count, offset); };
  return fails("pwrite", [&] { put(size / 2); }) ? -1 : put(size);
}
ssize_t pwrite64(int file, const void* data, size_t size, off64_t offset) {
  return pwrite(file, data, size, offset);
}
int ftruncate(int file, off_t size) noexcept { return pass_on("ftruncate", file, size); }
int ftruncate64(int file, off64_t size) noexcept { return ftruncate(file, size); }
int fdatasync(int file) { return pass_on("fdatasync", file); }
int fsync(int file) { return pass_on("fsync", file); }
int rename(const char* from, const char* to) noexcept { return pass_on("rename", from, to); }
int unlink(const char* name) noexcept { return pass_on("unlink", name); }

int gethostname(char* name, size_t size) noexcept {
  const std::string node = setting("FAULT_NODE");
  if (node.empty()) return real<int(char*, size_t)>("gethostname")(name, size);
  name[node.copy(name, size - 1)] = '\0';
  return 0;
}

// Its C++ name differs because <fcntl.h> has a struct flock.
int lock_file(int file, int operation) __asm__("flock");
int lock_file(int file, int operation) {
  if (setting("FAULT_NO_LOCKS").empty())
    return setting("FAULT_NODE").empty() ? pass_on("flock", file, operation) : 0;
  errno = ENOLCK;
  return -1;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
