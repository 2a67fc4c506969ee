#pragma once

#include <string>

namespace raytrace::app {

struct ExportOptions {
  std::string result;
  std::string output;
  /// paths, rays, arrivals, arrival_paths, tables or seismograms; empty for the format's default.
  std::string what;
  /// For tables: which one, such as "strongest/t"; empty for the first in the result.
  std::string table;
};

void export_result(const ExportOptions& options);

}  // namespace raytrace::app
