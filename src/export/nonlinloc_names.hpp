#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "store/result_file.hpp"

namespace raytrace::exports {

/// What NonLinLoc knows a result's shots and phases by, and the files in which it looks for their times.
class NonLinLocNames {
 public:
  /// `file` is ROOT.hdr. Throws InputError for a name that cannot serve. The shots of other shards count too,
  /// as their grids will lie beside these.
  NonLinLocNames(const Log& log, const store::ResultFile& result, const std::filesystem::path& file);

  std::int64_t phase_count() const { return std::ssize(phases_); }
  /// The shot's name, or its number if it has none.
  const std::string& station(std::int64_t shot) const { return stations_.at(shot); }

  std::filesystem::path header(std::int64_t shot, std::int64_t phase) const;
  std::filesystem::path buffer(std::int64_t shot, std::int64_t phase) const;
  /// All the headers, as a shell would match them.
  std::string pattern() const { return root_ + ".*.time.hdr"; }

 private:
  std::string root_;
  std::vector<std::string> phases_;
  std::vector<std::string> stations_;
};

}  // namespace raytrace::exports
