#pragma once

#include "gradient.hpp"
#include "physics/media/layered/layered_medium.hpp"

namespace raytrace::gradient {

/// The gradient, over a flat interface and rock of one speed. Phase 0 is direct, and phase 1 is reflected
/// there.
struct TwoLayers {
  static constexpr double depth = 1000;
  static constexpr double basement = 4000;
  using Medium = physics::LayeredMedium<physics::Isotropic<2>, double>;

  Patch<double> fields[2] = {{{v0, g}}, {{basement}}};
  physics::CurvePiece<double> tops[3] = {
      {0, box_size.x, 0}, {0, box_size.x, depth}, {0, box_size.x, 9 * box_size.z}};
  physics::Block<double> blocks[2] = {{0, box_size.x, {fields}}, {0, box_size.x, {fields + 1}}};
  physics::Layer<double> layers[3] = {
      {{tops, 1}, 0, 1, 0}, {{tops + 1, 1}, 1, 1, 1}, {{tops + 2, 1}, 2, 0, -1}};
  physics::Event reflection = {physics::Action::reflect, 1, physics::Wave::p};
  physics::Phase phases[2] = {{}, {physics::Wave::p, &reflection, 1}};

  template <class Stepper>
  physics::Tracer<Medium, Stepper> tracer(const Stepper& stepper) const {
    return {{{layers, blocks, phases, 2, box_size, 1e-8, 1e-5}, 1000, {}, {}, false}, stepper};
  }
};

}  // namespace raytrace::gradient
