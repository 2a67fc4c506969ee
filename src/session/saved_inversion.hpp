#pragma once

#include <filesystem>
#include <string>

#include "invert/descent.hpp"

namespace raytrace::session {

/// An inversion's state, in NAME.inversion beside its result until that is whole. The file is a line with the
/// version and the fingerprint, then doubles as this machine holds them, then the checksum of all that.
class SavedInversion {
 public:
  SavedInversion(const Context& context, const std::filesystem::path& result, const std::string& fingerprint);

  /// A fresh state if none was saved, or, with a warning, if it is not this inversion's or is damaged.
  invert::State read(std::int64_t unknowns) const;
  /// Replaces the last at one stroke. Throws RunError.
  void write(const invert::State& state) const;
  void remove() const;

 private:
  const Context& context_;
  std::filesystem::path path_;
  std::string heading_;
};

}  // namespace raytrace::session
