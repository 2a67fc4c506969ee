#include "export.hpp"

#include "export/export.hpp"
#include "process.hpp"

namespace raytrace::app {

void export_result(const ExportOptions& options) {
  const Context& context = process_context();
  defer_stops();
  const std::string written =
      exports::export_result(context, options.result, options.output, options.what, options.table);
  context.log.info("wrote {}", written);
}

}  // namespace raytrace::app
