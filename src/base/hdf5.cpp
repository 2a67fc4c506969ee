#include "base/hdf5.hpp"

#include <string_view>

namespace raytrace::hdf5 {
namespace {

herr_t keep_innermost(unsigned depth, const H5E_error2_t* error, void* text) {
  if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
  return 0;
}

}  // namespace

void prepare() {
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Handle file_access() {
  prepare();
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERS_MINOR == 10)
  H5Pset_file_locking(access, false, true);
#endif
  return access;
}

Handle open_for_reading(const std::filesystem::path& file) {
  // Never closed, since any call after a failed one would clear the error that last_error() reads.
  static const Handle* const access = new Handle(file_access());
  prepare();
  return Handle(H5Fopen(file.c_str(), H5F_ACC_RDONLY, *access));
}

std::string last_error() {
  std::string text = "unknown HDF5 error";
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &text);
  constexpr std::string_view system_words = "error message = '";
  if (const auto at = text.find(system_words); at != std::string::npos) {
    const auto start = at + system_words.size();
    return text.substr(start, text.find('\'', start) - start);
  }
  return text.substr(0, text.find('\n'));
}

}  // namespace raytrace::hdf5
