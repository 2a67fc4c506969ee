#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "input/value.hpp"
#include "model/model.hpp"
#include "model/range.hpp"
#include "model/to_map.hpp"
#include "survey/survey.hpp"

/// Reading the survey's `model`.
namespace raytrace::input {

/// The model, and what else the rest of the survey needs to know of it.
struct Earth {
  static constexpr int cropped = -1;  ///< for a formation that lies outside the model's extent

  model::Model model;
  std::map<std::string, int, std::less<>> formation_of_name;  ///< their own names, and those such as moho
  std::vector<std::string> cropped_reflectors;  ///< the names of those that lie outside the model
  std::vector<survey::Defaults> defaults;       ///< of each formation
  bool q_is_for_p = false;                      ///< the file gave a Q for S waves too, which is not used
  std::optional<model::ToMap> to_map;           ///< as Survey has it

  /// The formation that a layer's or interface's name stands for; `surface` is 0.
  int formation_named(const Value& name) const;
  /// The same for a layer's own names only; it may be `cropped`.
  std::optional<int> find_formation(std::string_view name) const;
  /// The index of the reflector that a name stands for, if it is a reflector's.
  std::optional<int> reflector_named(const Value& name) const;
  /// Survey::usual_names.
  std::vector<std::string> usual_names() const;
};

inline constexpr double default_density = 2000;
inline constexpr double default_vs_per_vp = 0.57735026918962576;  // 1 / sqrt(3)

/// As `model.format` spells them.
enum class ModelFormat { rayinvr, tvel, nd, text, las };

Earth read_model(const Value& value, LengthUnit units);

/// One for each way of giving a model. They leave the scales to read_model, and perhaps the picture.
Earth read_plain_model(const Value& value, LengthUnit units);
Earth read_layered_model(const Value& value, LengthUnit units);
Earth read_rayinvr_model(const Section& section, LengthUnit units);
Earth read_earth_table_model(const Section& section, ModelFormat format, LengthUnit units);

/// Adds the model's `reflectors` to an earth that has its layers.
void read_reflectors(const Value& value, LengthUnit units, Earth& earth);

}  // namespace raytrace::input
