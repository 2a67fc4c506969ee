#pragma once

#include <array>
#include <optional>

#include "input/field.hpp"
#include "survey/survey.hpp"

/// A layer's epsilon, delta, gamma, eta, tilt and tilt_azimuth.
namespace raytrace::input {

struct AnisotropyInput {
  std::optional<FieldInput> epsilon, delta, gamma, tilt, azimuth;  ///< `epsilon` may be eta

  std::array<const std::optional<FieldInput>*, 5> all() const {
    return {&epsilon, &delta, &gamma, &tilt, &azimuth};
  }
};

AnisotropyInput open_anisotropy(const Section& layer, LengthUnit units);

/// None if the layer is isotropic: its Thomsen parameters are left out, or are the number 0.
std::optional<physics::Anisotropy<LayerField>> make_anisotropy(AnisotropyInput input,
                                                               const model::Model& model, int layer);

/// Once the layer is whole. `section` is the layer's, or else that of what changed its vp.
void refuse_unstable_rock(const Section& section, const model::Model& model, int layer);

/// The degrees after which an angle gives the same axis.
inline double period_of(formats::Quantity angle) { return angle == formats::Quantity::tilt ? 180 : 360; }

void warn_of_radians(const Section& field, formats::Quantity quantity, const model::Range& values);

/// Takes out of a grid of angles the jumps that the axis does not make. If that needs the axis measured about
/// y, returns the tilts that go with the azimuths.
std::optional<model::Grid> ready_angles(const Section& field, formats::Quantity quantity,
                                        const model::Volume* tilt, const model::Model& model,
                                        model::Grid& angles);

}  // namespace raytrace::input
