#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "input/load.hpp"
#include "input/overrides.hpp"
#include "input/yaml_reader.hpp"
#include "scratch_folder.hpp"

namespace raytrace::input {

inline const std::string box = "model: {x: [0, 1000], z: [0, 500], vp: 2000}\nshots: {x: 100, z: 0}\n";

inline const std::string basin = R"(model:
  x: [0, 1000]
  z: [0, 500]
  layers:
    - {name: water, vp: 1500, vs: 0, density: 1000}
    - {name: sand, top: {x: [0, 1000], z: [100, 200]}, vp: {value: 1800, gradient: {z: 0.5}, at: top}}
    - {name: rock, top: 300, vp: 4000, vs: 2200}
shots: {x: 100, z: 0}
)";

/// A folder in which to write a survey and its files, and load them.
class Desk : public ScratchFolder {
 public:
  survey::Survey open(const std::string& yaml, const std::vector<std::string>& overrides = {}) const {
    Node tree = read_yaml(write("s.yaml", yaml));
    for (const std::string& assignment : overrides) apply_override(tree, assignment, "--set");
    const auto note = [this](Log::Level level, std::string_view message) {
      log_ += fmt::format("{}{}\n", level == Log::Level::warning ? "warning: " : "", message);
    };
    return load({.log = Log(note)}, std::move(tree));
  }

  /// The message with which a survey is refused, less the folder's path at its start.
  std::string refusal(const std::string& yaml, const std::vector<std::string>& overrides = {}) const {
    try {
      open(yaml, overrides);
    } catch (const InputError& error) {
      const std::string message = error.what();
      return message.starts_with(path().string()) ? message.substr(path().string().size() + 1) : message;
    }
    return "accepted";
  }

  /// What loading a survey logs.
  std::string log_of(const std::string& yaml, const std::vector<std::string>& overrides = {}) const {
    log_.clear();
    const std::string outcome = refusal(yaml, overrides);
    return log_ + outcome;
  }

  /// Writes a raw grid of 101 x 51 nodes, 10 apart, and returns the field that reads it.
  std::string grid(const std::string& name, const std::function<double(double x, double z)>& value,
                   const std::string& more = "") const {
    std::vector<float> nodes;
    for (int x = 0; x <= 1000; x += 10) {
      for (int z = 0; z <= 500; z += 10) nodes.push_back(static_cast<float>(value(x, z)));
    }
    write(name, {reinterpret_cast<const char*>(nodes.data()), nodes.size() * sizeof(float)});
    return "{file: " + (path() / name).string() + ", shape: {x: 101, z: 51}, spacing: 10" + more + "}";
  }

 private:
  mutable std::string log_;
};

}  // namespace raytrace::input
