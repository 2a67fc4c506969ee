#include "spelling.hpp"

namespace raytrace::app {
namespace {

std::string flag_of(Option option) {
  switch (option) {
    case Option::output:
      return "-o";
    case Option::force:
      return "--force";
    case Option::backend:
      return "--backend";
    case Option::device:
      return "--device";
    case Option::threads:
      return "--threads";
    case Option::memory:
      return "--memory";
    case Option::shard:
      return "--shard";
    case Option::what:
      return "--what";
    case Option::table:
      return "--table";
    case Option::list_devices:
      return "`raytrace devices`";
  }
  return {};
}

}  // namespace

std::string spell_as_flag(const Setting& setting) {
  return flag_of(setting.option) + (setting.value.empty() ? "" : " " + setting.value);
}

}  // namespace raytrace::app
