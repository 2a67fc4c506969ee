#include "survey_file.hpp"

#include <utility>

#include "input/load.hpp"
#include "input/overrides.hpp"
#include "input/yaml_reader.hpp"
#include "process.hpp"

namespace raytrace::app {

survey::Survey load_survey(const std::string& file, const std::vector<std::string>& overrides) {
  input::Node tree = input::read_yaml(file);
  for (const std::string& assignment : overrides) input::apply_override(tree, assignment, "--set");
  return input::load(process_context(), std::move(tree));
}

}  // namespace raytrace::app
