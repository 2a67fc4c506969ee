#pragma once

#include <string>

namespace raytrace::app {

struct InfoOptions {
  std::string result;
};

void info(const InfoOptions& options);

}  // namespace raytrace::app
