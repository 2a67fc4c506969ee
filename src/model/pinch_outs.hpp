#pragma once

#include <optional>
#include <vector>

#include "model/smooth_top.hpp"

/// Smoothing draws the tip of a wedge out into a film, which rays would take for a whole layer.
namespace raytrace::model {

/// A top before and after smoothing.
struct SmoothedTop {
  Top drawn;
  double sigma;
  Top smooth;

  SmoothedTop(Top as_drawn, double by) : drawn(std::move(as_drawn)), sigma(by), smooth(smoothed(drawn, by)) {}
};

/// The smoothed tops, from the surface down, with each layer shut wherever it was drawn shut.
///
/// There one of its tops is laid on the other, which is the surface or else the one that smoothing moved
/// less. Beside that the layer opens as a cusp, so neither top gains a corner.
std::vector<Top> with_pinch_outs_shut(const std::vector<SmoothedTop>& tops, double rounding);

/// An x at which two tops were drawn touching, and only a difference in their sigmas parts them.
std::optional<double> find_lens(const SmoothedTop& upper, const SmoothedTop& lower, double rounding);

}  // namespace raytrace::model
