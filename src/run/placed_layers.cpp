#include "run/placed_layers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "kernels/passes.hpp"
#include "model/top.hpp"
#include "run/placed_volumes.hpp"
#include "run/placing.hpp"

namespace raytrace::run {
namespace {

/// Patches take 16 times a grid's memory, so only this many cells get them. The rest stay B-splines.
constexpr std::int64_t most_patches = 1 << 21;
constexpr int fields_a_block = 4;

std::int64_t cells_of(const physics::Field<double>& grid) {
  return static_cast<std::int64_t>((grid.lattice.last.x + 1) * (grid.lattice.last.z + 1));
}

template <class T>
class LayerPlacer {
 public:
  LayerPlacer(const survey::Survey& survey, PlacedData& data, bool expands)
      : survey_(survey), data_(data), expands_(expands) {}

  PlacedLayers<T> place() {
    const model::Model& model = survey_.model;
    std::int64_t piece_count = 1;
    for (const model::Layer& layer : model.layers) {
      placed_.block_count += std::ssize(layer.blocks);
      piece_count += std::ssize(layer.top.pieces);
    }
    for (const model::Reflector& reflector : model.reflectors)
      piece_count += std::ssize(reflector.curve.pieces);
    // Fields and curves point into these two, so they are allocated first and filled last.
    Buffer<Patch<T>> polynomials(data_.queue(), fields_a_block * placed_.block_count);
    Buffer<physics::CurvePiece<T>> pieces(data_.queue(), piece_count);
    placed_polynomials_ = polynomials.data();
    placed_pieces_ = pieces.data();

    for (const model::Layer& layer : model.layers) add_layer(layer);
    add_layer({.top = {{{0, model.width, far_below * model.size(), 0, 0, 0}}}, .formation = -1});
    const physics::Reflector<T>* reflectors = place_reflectors();
    polynomials.write(0, polynomials_);
    pieces.write(0, pieces_);
    data_.keep(std::move(polynomials));
    data_.keep(std::move(pieces));

    placed_.first_block = blocks_.front();
    placed_.earth = {.layers = data_.copy(layers_),
                     .blocks = data_.copy(blocks_),
                     .phases = place_phases(survey_, data_),
                     .count = static_cast<int>(model.layers.size()),
                     .size = vec_cast<T>(model.extent()),
                     .slack = static_cast<T>(boundary_slack * model.size()),
                     .touch = static_cast<T>(model.rounding()),
                     .radius = static_cast<T>(model.reaches_centre() ? model.frame.radius : 0),
                     .reflectors = reflectors};
    return placed_;
  }

 private:
  const physics::Reflector<T>* place_reflectors() {
    std::vector<physics::Reflector<T>> reflectors;
    for (const model::Reflector& reflector : survey_.model.reflectors) {
      const model::Range depths = model::depths_of(reflector.curve);
      reflectors.push_back({add_curve(reflector.curve), static_cast<T>(depths.low),
                            static_cast<T>(depths.high), reflector.coefficient});
    }
    return reflectors.empty() ? nullptr : data_.copy(reflectors);
  }

  physics::Curve<T> add_curve(const model::Top& top) {
    const std::vector<T> corners(top.corners.begin(), top.corners.end());
    const physics::Curve<T> curve = {
        placed_pieces_ + pieces_.size(),
        static_cast<int>(top.pieces.size()),
        static_cast<T>(top.bend),
        static_cast<T>(top.kink),
        static_cast<T>(top.steepest),
        {corners.empty() ? nullptr : data_.copy(corners), static_cast<int>(corners.size())},
        static_cast<T>(top.ripple)};
    for (const auto& piece : top.pieces) narrow<T>(piece, pieces_.emplace_back());
    return curve;
  }

  void add_layer(const model::Layer& layer) {
    layers_.push_back({add_curve(layer.top), static_cast<int>(blocks_.size()),
                       static_cast<int>(layer.blocks.size()), layer.formation});

    T left = 0;
    for (const model::Block& block : layer.blocks) {
      const auto right = static_cast<T>(block.right);
      blocks_.push_back({left, right, traced_field(block.vp),
                         survey_.travels_as(physics::Wave::s) ? traced_field(block.vs) : field(block.vs),
                         field(block.density), field(block.quality)});
      placed_.attenuates |= block.quality.view.data != nullptr;
      left = right;
    }
  }

  physics::Field<T> field(const model::Field& source) {
    const physics::Field<double>& wide = source.view;
    physics::Field<T> result = {.storage = wide.storage, .scale = static_cast<T>(wide.scale)};
    narrow<T>(wide.lattice, result.lattice);
    narrow<T>(wide.wedge, result.wedge);
    if (source.grid != nullptr) {
      result.data = data_.share(coefficients_of(*source.grid));
    } else if (wide.data != nullptr) {
      result.data = placed_polynomials_ + polynomials_.size();
      narrow<T>(*static_cast<const Patch<double>*>(wide.data), polynomials_.emplace_back());
    }
    return result;
  }

  /// A grid that rays are traced through is worth expanding into patches.
  physics::Field<T> traced_field(const model::Field& source) {
    const physics::Field<double>& wide = source.view;
    physics::Field<T> result = field(source);
    placed_.has_wedges |= wide.wedge.contrast != 0 || wide.wedge.contrast_slope != 0;
    if (source.grid == nullptr) return result;
    placed_.has_grids = true;

    Patch<T>*& patches = expanded_[wide.data];
    if (expands_ && patches == nullptr && placed_.patch_count + cells_of(wide) <= most_patches) {
      placed_.patch_count += cells_of(wide);
      patches = data_.keep(Buffer<Patch<T>>(data_.queue(), cells_of(wide)));
      physics::Field<double> grid = wide;
      grid.data = result.data;
      data_.queue().run({kernels::ExpandPatches<T>{grid, patches}}, static_cast<int>(cells_of(wide)));
    }
    if (patches != nullptr) {
      result.data = patches;
      result.storage = physics::Storage::patches;
    }
    return result;
  }

  const survey::Survey& survey_;
  PlacedData& data_;
  bool expands_;
  PlacedLayers<T> placed_ = {};
  std::vector<physics::Layer<T>> layers_;
  std::vector<physics::Block<T>> blocks_;
  std::vector<physics::CurvePiece<T>> pieces_;
  std::vector<Patch<T>> polynomials_;
  const physics::CurvePiece<T>* placed_pieces_ = nullptr;
  const Patch<T>* placed_polynomials_ = nullptr;
  std::map<const void*, Patch<T>*> expanded_;
};

}  // namespace

template <class T>
PlacedLayers<T> place_layers(const survey::Survey& survey, PlacedData& data, bool expands) {
  return LayerPlacer<T>(survey, data, expands).place();
}

double bytes_of_layers(const survey::Survey& survey, bool also_in_double) {
  if (survey.model.is_3d()) return bytes_of_volumes(survey);
  const bool single = survey.trace.in_single();
  const std::size_t a_patch =
      (single ? sizeof(Patch<float>) : 0) + (!single || also_in_double ? sizeof(Patch<double>) : 0);
  std::size_t bytes = 0;
  std::int64_t patches = 0;
  std::set<const model::Grid*> held, expanded;
  for (const model::Layer& layer : survey.model.layers) {
    bytes += layer.blocks.size() * (sizeof(model::Block) + 2 * sizeof(physics::Block<double>) +
                                    fields_a_block * (sizeof(Patch<double>) + a_patch));
    const model::Block& block = layer.blocks.front();  // the others have the same grids
    for (const model::Field* field : {&block.vp, &block.vs, &block.density, &block.quality}) {
      if (field->grid == nullptr) continue;
      if (held.insert(field->grid).second) bytes += coefficients_of(*field->grid).size();
      const bool traced = field == &block.vp || (field == &block.vs && survey.travels_as(physics::Wave::s));
      if (survey.traces_rays() && traced && expanded.insert(field->grid).second &&
          patches + cells_of(field->view) <= most_patches)
        patches += cells_of(field->view);
    }
  }
  return static_cast<double>(bytes + patches * a_patch);
}

template PlacedLayers<float> place_layers(const survey::Survey&, PlacedData&, bool);
template PlacedLayers<double> place_layers(const survey::Survey&, PlacedData&, bool);

}  // namespace raytrace::run
