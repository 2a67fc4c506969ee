#include "plot.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/error.hpp"

namespace raytrace::app {
namespace {

std::vector<char*> argv_of(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Looks where an installation, any build tree and a checkout keep it, each relative to this program.
std::filesystem::path find_plotter(const std::filesystem::path& here) {
  const std::filesystem::path installed = here.parent_path() / "share/raytrace";
  for (const auto& folder : {installed, here / "plotter", here.parent_path() / "scripts"}) {
    if (std::filesystem::exists(folder / "plot.py")) return folder / "plot.py";
  }
  throw RunError(
      fmt::format("the plotter is not in {}: install with `cmake --install`, or copy that folder "
                  "along with the program",
                  installed.string()));
}

bool can_plot(const std::string& python) {
  // -c puts the working folder on the path, where a user's file could shadow a module.
  std::vector<std::string> words = {python, "-c",
                                    "import sys; sys.path = [folder for folder in sys.path if folder]; "
                                    "import h5py, matplotlib; sys.exit(sys.version_info < (3, 10))"};
  posix_spawn_file_actions_t silence;
  posix_spawn_file_actions_init(&silence);
  posix_spawn_file_actions_addopen(&silence, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, python.c_str(), &silence, nullptr, argv_of(words).data(), environ);
  posix_spawn_file_actions_destroy(&silence);
  int status = 0;
  return failure == 0 && waitpid(child, &status, 0) == child && status == 0;
}

std::string find_python() {
  if (const char* named = std::getenv("RAYTRACE_PYTHON"); named && *named) {
    if (can_plot(named)) return named;
    throw InputError(
        fmt::format("RAYTRACE_PYTHON={0} is not a Python 3.10 or later with h5py and matplotlib: "
                    "unset it, or run `{0} -m pip install h5py matplotlib`",
                    named));
  }
  // The one on PATH is often not the system's, which alone sees the system's packages.
  for (const char* python : {"python3", "/usr/bin/python3"}) {
    if (can_plot(python)) return python;
  }
  throw RunError(
      "plotting needs Python 3.10 or later with h5py and matplotlib: run `sudo apt-get install python3-h5py "
      "python3-matplotlib` or `pip install h5py matplotlib`, or name such a Python in RAYTRACE_PYTHON");
}

std::vector<std::string> plotter_command() {
  const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  // pip puts this script beside the program, and names in it the Python that has the package.
  if (const auto script = here / "raytrace-plot"; std::filesystem::exists(script)) return {script.string()};
  // -B: no bytecode is left in an installation, where removing the package would miss it.
  return {find_python(), "-B", find_plotter(here).string()};
}

}  // namespace

int plot(const std::vector<std::string>& arguments) {
  std::vector<std::string> words = plotter_command();
  words.insert(words.end(), arguments.begin(), arguments.end());
  execvp(words[0].c_str(), argv_of(words).data());
  throw RunError(fmt::format("cannot start {}: {}", words[0], std::strerror(errno)));
}

}  // namespace raytrace::app
