#pragma once

#include <string>

namespace raytrace::app {

struct ExportOptions {
  std::string result;
  std::string output;
  /// A group, such as "arrivals"; empty for the format's default.
  std::string what;
  /// For tables: which one, such as "strongest/t"; empty for the first times.
  std::string table;
};

void export_result(const ExportOptions& options);

}  // namespace raytrace::app
