#include "export.hpp"

#include "base/log.hpp"
#include "io/export.hpp"

namespace raytrace::app {

void export_result(const ExportOptions& options) {
  io::export_result(io::ResultFile(options.result), options.output, options.what, options.table);
  log::info("wrote {}", options.output);
}

}  // namespace raytrace::app
