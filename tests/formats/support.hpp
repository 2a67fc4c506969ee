#pragma once

#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "formats/grids/grid_file.hpp"
#include "scratch_folder.hpp"
#include "tolerances.hpp"

namespace raytrace::formats {

/// The request, logging to stderr as the program does.
template <class Request>
Request with_log(Request request) {
  request.log = Log([](Log::Level level, std::string_view message) {
    fmt::print(stderr, "{}{}\n", level == Log::Level::warning ? "warning: " : "", message);
  });
  return request;
}

/// A scratch folder, with stderr caught in it: our log, and whatever a library prints.
class FileFixture {
 public:
  FileFixture() {
    const int caught = open(log_file().c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
    dup2(caught, STDERR_FILENO);
    close(caught);
  }
  FileFixture(const FileFixture&) = delete;
  FileFixture& operator=(const FileFixture&) = delete;
  ~FileFixture() {
    dup2(stderr_, STDERR_FILENO);
    close(stderr_);
  }

  std::filesystem::path write(std::string_view name, std::string_view bytes) const {
    return folder.write(name, bytes);
  }
  static GridFile read_grid(const GridRequest& request) { return formats::read_grid(with_log(request)); }
  bool logged(std::string_view words) const {
    return text::read_file(log_file(), 1 << 20).find(words) != std::string::npos;
  }
  void forget_log() const { std::filesystem::resize_file(log_file(), 0); }

  ScratchFolder folder;

 private:
  std::filesystem::path log_file() const { return folder.path() / "log"; }

  int stderr_ = dup(STDERR_FILENO);
};

template <class Read>
void check_refused(Read read, const std::string& key, const std::string& words) {
  CAPTURE(words);
  try {
    read();
    FAIL_CHECK("it was accepted");
  } catch (const KeyError& error) {
    const std::string message = error.what();
    CAPTURE(message);
    CHECK(error.key == key);
    CHECK(message.find(words) != std::string::npos);
  }
}

inline void check_refused(const GridRequest& request, const std::string& key, const std::string& words) {
  check_refused([&] { read_grid(request); }, key, words);
}

template <class T>
std::string bytes_of(T value, std::endian order = std::endian::little) {
  std::string bytes(sizeof(T), '\0');
  std::memcpy(bytes.data(), &value, sizeof(T));
  if (order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

/// Linear, so that resampling keeps it, and different at every node of a small grid.
inline double ramp(double ix, double iz) { return 1500 + 100 * ix + 7 * iz; }

inline std::vector<double> ramp_values(int nx, int nz, bool depth_fastest = true) {
  std::vector<double> values;
  values.reserve(nx * nz);
  for (int i = 0; i < nx * nz; ++i)
    values.push_back(depth_fastest ? ramp(std::div(i, nz).quot, i % nz) : ramp(i % nx, std::div(i, nx).quot));
  return values;
}

template <class T>
std::string packed(const std::vector<double>& values, std::endian order = std::endian::little) {
  std::string bytes;
  for (const double value : values) bytes += bytes_of(static_cast<T>(value), order);
  return bytes;
}

inline void check_axis(const model::Axis& got, const model::Axis& wanted) {
  REQUIRE(got.count == wanted.count);
  CHECK(got.origin == doctest::Approx(wanted.origin).epsilon(fit_rounding));
  CHECK(got.spacing == doctest::Approx(wanted.spacing).epsilon(fit_rounding));
}

/// The grid must hold `scale` times the ramp.
inline void check_ramp(const GridRequest& request, const model::Axis& x, const model::Axis& z,
                       double scale = 1) {
  const model::Grid grid = read_grid(with_log(request)).grid;
  check_axis(grid.x, x);
  check_axis(grid.z, z);
  int wrong = 0;
  for (int ix = 0; ix < x.count; ++ix) {
    for (int iz = 0; iz < z.count; ++iz)
      wrong += std::abs(grid.at(ix, iz) / (scale * ramp(ix, iz)) - 1) < one_float_rounding ? 0 : 1;
  }
  CHECK(wrong == 0);
}

inline GridRequest spaced(GridRequest request) {
  request.x.spacing = 20;
  request.z.spacing = 10;
  return request;
}

inline GridRequest shaped(GridRequest request, int nx = 5, int nz = 6) {
  request.x.count = nx;
  request.z.count = nz;
  return spaced(std::move(request));
}

/// The axes of a `shaped` request.
constexpr model::Axis five_x{5, 0, 20};
constexpr model::Axis six_z{6, 0, 10};

}  // namespace raytrace::formats
