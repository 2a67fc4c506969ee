#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/grid.hpp"
#include "physics/curve.hpp"
#include "physics/field.hpp"
#include "physics/frame.hpp"
#include "physics/phase.hpp"

/// The earth model, validated and ready to trace. Everything is in the model's own coordinates
/// (physics::Frame) and the survey's units.
namespace raytrace::model {

/// A field and what keeps its data alive: one Patch<double>, or a grid's B-spline coefficients.
struct Field {
  physics::Field<double> view;
  std::shared_ptr<const void> owner;
  const Grid* grid = nullptr;  ///< the coefficients, on axes in the model's coordinates; null for a patch
};

/// A vertical strip of a layer in which every field is smooth. Steps end at its walls.
struct Block {
  double right = 0;  ///< the last block's is the model's width
  Field vp, vs, density;
  Field q;  ///< no data: no attenuation

  const Field& velocity(physics::Wave wave) const { return wave == physics::Wave::p ? vp : vs; }
};

/// A layer's top; physics::Curve says what the members mean. `kink` is 0 unless the slope jumps.
struct Top {
  std::vector<physics::CurvePiece<double>> pieces;
  double bend = 0;
  double kink = 0;
  double steepest = 0;

  physics::Curve<double> view() const {
    return {pieces.data(), static_cast<int>(pieces.size()), bend, kink, steepest};
  }
};

/// Reaches from its top to the next layer's, or to the bottom edge. A top may lie below the bottom edge.
struct Layer {
  Top top;
  std::vector<Block> blocks;
  /// Index of its name. A 1-D earth has several layers to a name; only the gradient jumps between those.
  int unit = 0;
};

/// How fast and how rough the model is for one wave. Steps and ray spacings are chosen from it.
struct Scales {
  double slowest = 0;  ///< fluids aside, for S
  double fastest = 0;
  double steepest = 0;  ///< the largest abs(grad v), 1/s
  double finest = 0;    ///< the least sqrt(v / abs(v'')), a length; infinite where v is linear
};

/// P velocity on a lattice, in the survey's coordinates: a grid's own nodes, else a sampling.
class Picture {
 public:
  virtual ~Picture() = default;
  virtual Axis x() const = 0;
  virtual Axis z() const = 0;
  /// Fills the values below node `ix`; NaN above the topography.
  virtual void read_column(std::int64_t ix, std::span<double> values) const = 0;
};

struct Model {
  physics::Frame frame;
  double width = 0;
  double height = 0;
  std::vector<Layer> layers;       ///< at least one; the first one's top is the surface
  std::vector<std::string> units;  ///< the layers' names, from the top down
  Scales p_scales;
  Scales s_scales;  ///< set only when a phase travels as S
  std::shared_ptr<const Picture> picture;

  double size() const { return width > height ? width : height; }
  /// Tops closer than this touch, and a point this near an edge or a top is on it.
  double rounding() const { return 1e-9 * size(); }
  /// A point on an interface belongs to the first layer below it that has some thickness there.
  int layer_at(double x, double z) const;
  const Block& block_at(int layer, double x) const;
  double velocity(physics::Wave wave, int layer, double x, double z) const;
};

}  // namespace raytrace::model
