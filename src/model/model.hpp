#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/curve_piece.hpp"
#include "model/grid.hpp"
#include "physics/frame.hpp"
#include "physics/media/curve.hpp"
#include "physics/media/field.hpp"
#include "physics/media/layer_rock.hpp"
#include "physics/media/surface.hpp"
#include "physics/media/volume.hpp"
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
  std::shared_ptr<const physics::Anisotropy<Field>> anisotropy = nullptr;  ///< null in an isotropic layer

  const Field& velocity(physics::Wave wave) const { return wave == physics::Wave::p ? vp : vs; }
};

/// A layer's top, or a reflector's curve; physics::Curve says what the members mean. `kink` is 0 unless the
/// slope jumps.
struct Top {
  std::vector<CurvePiece> pieces;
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

/// A field in space, and the B-spline coefficients that it views. Their axes are in the model's coordinates.
struct Volume {
  physics::Volume<double> view;
  std::shared_ptr<const Grid> grid;  ///< null for a quality factor that is not given
  bool is_linear = false;            ///< in x, y and z; the grid then has one cell

  Sample<double, 3> sample(const Vec<double, 3>& point) const;
  double at(const Vec<double, 3>& point) const;
};

/// A top or a reflector in space. The second axis of its field is y. physics::Surface has the bounds'
/// meaning.
struct Surface {
  Field depth;
  double shallowest = 0, deepest = 0;
  double steepest = 0;
  double bend = 0;  ///< about the largest second derivative

  Sample<double, 2> sample(double x, double y) const;
  double at(double x, double y) const;
};

/// A formation of a 3-D model. Splines of tops that touch overshoot each other, so a layer starts at the
/// deepest of its own top, those before it and the model's top edge. It ends at the next layer's top.
struct Layer3d {
  Surface top;
  int first_bounding_top =
      0;  ///< the first layer whose top may somewhere lie below this one's; else its own number
  Volume vp, vs, density, quality;
  std::shared_ptr<const physics::Anisotropy<Volume>> anisotropy = nullptr;  ///< null in an isotropic layer

  const Volume& velocity(physics::Wave wave) const { return wave == physics::Wave::p ? vp : vs; }
};

/// A mirror that changes no velocity, and that only an event which names it sees.
struct Reflector {
  std::string name;
  Top curve;  ///< from tip to tip, within the model's sides
  double coefficient = 1;
  /// In 3-D, in the place of the curve: its depth, and the corners of its rectangle on the map.
  Surface surface = {};
  Vec<double, 2> low = {}, high = {};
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
  /// A place where the wave's sheet is concave, so that its wavefront folds even in constant rock.
  std::optional<Vec<double, 3>> cusp_at = std::nullopt;
  /// Of SV alone: the most degrees that a ray of such a cusp may lean from the vertical.
  double cusp_from_vertical = -huge<double>;
};

/// P velocity on a lattice, in the survey's coordinates: a grid's own nodes, else a sampling.
class Picture {
 public:
  virtual ~Picture() = default;
  virtual Axis x() const = 0;
  virtual Axis y() const { return {}; }  ///< has no nodes in 2-D
  virtual Axis z() const = 0;
  /// Fills the values at node `ix`, by y and then depth; NaN above the topography.
  virtual void read_column(std::int64_t ix, std::span<double> values) const = 0;
};

struct Model {
  physics::Frame frame;
  double width = 0;
  double breadth = 0;  ///< along y; 0 in 2-D
  double height = 0;
  /// A model has one of these two lists, with at least one layer. The first one's top is the surface.
  std::vector<Layer> layers;
  std::vector<Layer3d> layers3d;
  std::vector<std::string> formations;  ///< their names, from the top down
  std::vector<Reflector> reflectors;
  Scales p_scales;
  Scales s_scales, sh_scales;  ///< each set only when a phase travels as that wave
  std::shared_ptr<const Picture> picture;

  const Scales& scales(physics::Wave wave) const {
    return wave == physics::Wave::p ? p_scales : wave == physics::Wave::s ? s_scales : sh_scales;
  }
  bool is_3d() const { return breadth > 0; }
  template <int D = 2>
  Vec<double, D> extent() const {
    return from_space<D>(Vec<double, 3>(width, breadth, height));
  }
  double size() const { return max(max(width, breadth), height); }
  int layer_count() const { return static_cast<int>(is_3d() ? layers3d.size() : layers.size()); }
  int formation_of(int layer) const { return is_3d() ? layer : layers[layer].formation; }
  /// Tops closer than this touch, and a point this near an edge or a top is on it.
  double rounding() const { return 1e-9 * size(); }
  /// A spline rings about 0 in a gridded fluid, so first breaks take an S velocity up to this for none.
  double fluid_speed() const { return 1e-3 * p_scales.slowest; }
  /// Whether it is a sphere that goes down to its core, which rays then cross.
  bool reaches_centre() const { return frame.shrink(height + rounding()) <= physics::core_share; }
  /// A point on an interface belongs to the first layer below it that has some thickness there.
  int layer_at(const Vec<double, 2>& point) const;
  const Block& block_at(int layer, double x) const;
  /// In anisotropic rock, along the symmetry axis.
  double velocity(physics::Wave wave, int layer, const Vec<double, 2>& point) const;

  /// The same in 3-D.
  int layer_at(const Vec<double, 3>& point) const;
  double velocity(physics::Wave wave, int layer, const Vec<double, 3>& point) const;
  /// Where a layer starts, as Layer3d has it; perhaps below the bottom edge.
  double top_at(int layer, double x, double y) const;

  bool attenuates() const;
  bool is_anisotropic() const;
};

}  // namespace raytrace::model
