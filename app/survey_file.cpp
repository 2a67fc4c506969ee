#include "survey_file.hpp"

#include "input/load.hpp"
#include "input/overrides.hpp"
#include "input/yaml_reader.hpp"
#include "process.hpp"

namespace raytrace::app {

input::Node read_survey(const std::string& file, const std::vector<std::string>& overrides) {
  input::Node tree = input::read_yaml(file);
  for (const std::string& assignment : overrides) input::apply_override(tree, assignment, "--set");
  return tree;
}

survey::Survey load_survey(const std::string& file, const std::vector<std::string>& overrides) {
  return input::load(process_context(), read_survey(file, overrides));
}

}  // namespace raytrace::app
