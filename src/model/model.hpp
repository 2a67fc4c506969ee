#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/grid.hpp"
#include "physics/frame.hpp"
#include "physics/media/curve.hpp"
#include "physics/media/field.hpp"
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
  Field quality;  ///< the quality factor; no data: no attenuation

  const Field& velocity(physics::Wave wave) const { return wave == physics::Wave::p ? vp : vs; }
};

/// A layer's top, or a reflector's curve; physics::Curve says what the members mean. `kink` is 0 unless the
/// slope jumps.
struct Top {
  std::vector<physics::CurvePiece<double>> pieces;
  double bend = 0;
  double kink = 0;
  double steepest = 0;
  std::vector<double> corners = {};
  double ripple = 0;

  physics::Curve<double> view() const {
    return {pieces.data(), static_cast<int>(pieces.size()),
            bend,          kink,
            steepest,      {corners.data(), static_cast<int>(corners.size())},
            ripple};
  }
};

/// Reaches from its top to the next layer's, or to the bottom edge. A top may lie below the bottom edge.
struct Layer {
  Top top;
  std::vector<Block> blocks;
  /// A formation is what the survey names. In a 1-D earth it has several layers, and only the gradient
  /// jumps between those.
  int formation = 0;
};

/// A mirror that changes no velocity, and that only an event which names it sees.
struct Reflector {
  std::string name;
  Top curve;  ///< from tip to tip, within the model's sides
  double coefficient = 1;
};

/// How fast and how rough the model is for one wave. Steps and ray spacings are chosen from it.
struct Scales {
  double slowest = 0;  ///< fluids aside, for S
  double fastest = 0;
  double steepest = 0;  ///< the largest abs(grad v), 1/s
  double finest = 0;    ///< the least sqrt(v / abs(v'')), a length; infinite where v is linear
  double doubling = 0;  ///< the least v / abs(grad v), a length; infinite where v is constant
  /// pi / sqrt(the largest Laplacian of ln v), a length; infinite if that is nowhere positive. Neighbouring
  /// rays cannot meet again sooner (Sturm's comparison theorem).
  double focusing = 0;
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
  std::vector<Layer> layers;            ///< at least one; the first one's top is the surface
  std::vector<std::string> formations;  ///< their names, from the top down
  std::vector<Reflector> reflectors;
  Scales p_scales;
  Scales s_scales;  ///< set only when a phase travels as S
  std::shared_ptr<const Picture> picture;

  const Scales& scales(physics::Wave wave) const { return wave == physics::Wave::p ? p_scales : s_scales; }
  Vec<double, 2> extent() const { return {width, height}; }
  double size() const { return width > height ? width : height; }
  /// Tops closer than this touch, and a point this near an edge or a top is on it.
  double rounding() const { return 1e-9 * size(); }
  /// A spline rings about 0 in a gridded fluid, so first breaks take an S velocity up to this for none.
  double fluid_speed() const { return 1e-3 * p_scales.slowest; }
  /// Whether it is a sphere that goes down to its core, which rays then cross.
  bool reaches_centre() const { return frame.shrink(height + rounding()) <= physics::core_share; }
  /// A point on an interface belongs to the first layer below it that has some thickness there.
  int layer_at(const Vec<double, 2>& point) const;
  const Block& block_at(int layer, double x) const;
  double velocity(physics::Wave wave, int layer, const Vec<double, 2>& point) const;
  bool attenuates() const;
};

}  // namespace raytrace::model
