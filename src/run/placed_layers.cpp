#include "run/placed_layers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "kernels/passes.hpp"
#include "model/fields.hpp"
#include "model/top.hpp"
#include "model/vertical_axis.hpp"
#include "run/placing.hpp"

namespace raytrace::run {
namespace {

/// Patches take 16 times a grid's memory, so only this many cells get them. The rest stay B-splines.
constexpr std::int64_t most_patches = 1 << 21;

/// vp, vs, density and q; and epsilon, delta, gamma and the tilt.
int fields_a_block(const model::Model& model) { return model.is_anisotropic() ? 8 : 4; }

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
    // Fields, blocks and curves point into these, so they are allocated first and filled last.
    Buffer<Patch<T>> polynomials(data_.queue(), fields_a_block(model) * placed_.block_count);
    Buffer<physics::Anisotropy<physics::Field<T>>> anisotropy(data_.queue(),
                                                              is_anisotropic_ ? placed_.block_count : 0);
    Buffer<physics::CurvePiece<T>> pieces(data_.queue(), piece_count);
    placed_polynomials_ = polynomials.data();
    placed_pieces_ = pieces.data();
    placed_anisotropy_ = anisotropy.data();

    for (const model::Layer& layer : model.layers) add_layer(layer);
    add_layer({.top = {{{0, model.width, far_below * model.size(), 0, 0, 0}}}, .formation = -1});
    const physics::Reflector<T>* reflectors = place_reflectors();
    polynomials.write(0, polynomials_);
    pieces.write(0, pieces_);
    anisotropy.write(0, anisotropy_);
    data_.keep(std::move(anisotropy));
    data_.keep(std::move(polynomials));
    placed_.constants.bits = ~varying_.bits;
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
      for_each_traced(block, waves_, is_anisotropic_,
                      [&](const model::Field& traced, int k) { note_traced(traced, k); });
      blocks_.push_back({left, right, field(block.vp), field(block.vs), field(block.density),
                         field(block.quality), is_anisotropic_ ? add_anisotropy(block) : nullptr});
      placed_.attenuates |= block.quality.view.data != nullptr;
      left = right;
    }
  }

  const physics::Anisotropy<physics::Field<T>>* add_anisotropy(const model::Block& block) {
    const model::Field none = model::constant_field(0);
    const auto more = block.anisotropy != nullptr ? *block.anisotropy
                                                  : physics::Anisotropy<model::Field>{none, none, none, none};
    anisotropy_.push_back(
        {field(more.epsilon), field(more.delta), field(more.gamma), field(more.tilt), {}, more.by_eta});
    return placed_anisotropy_ + (anisotropy_.size() - 1);
  }

  physics::Field<T> field(const model::Field& source) {
    const physics::Field<double>& wide = source.view;
    physics::Field<T> result = {.storage = wide.storage, .scale = static_cast<T>(wide.scale)};
    narrow<T>(wide.lattice, result.lattice);
    narrow<T>(wide.wedge, result.wedge);
    if (const auto patches = expanded_.find(wide.data); patches != expanded_.end()) {
      result.data = patches->second;
      result.storage = physics::Storage::patches;
    } else if (source.grid != nullptr) {
      result.data = data_.share(coefficients_of(*source.grid));
    } else if (wide.data != nullptr) {
      result.data = placed_polynomials_ + polynomials_.size();
      narrow<T>(*static_cast<const Patch<double>*>(wide.data), polynomials_.emplace_back());
    }
    return result;
  }

  /// A grid that rays are traced through is worth expanding into patches.
  void note_traced(const model::Field& source, int parameter) {
    const physics::Field<double>& wide = source.view;
    placed_.has_wedges |= wide.wedge.contrast != 0 || wide.wedge.contrast_slope != 0;
    placed_.grids.add_if(source.grid != nullptr, parameter);
    varying_.add_if(!model::has_degree(source, 0), parameter);
    if (!expands_ || source.grid == nullptr || expanded_.contains(wide.data) ||
        placed_.patch_count + cells_of(wide) > most_patches)
      return;
    placed_.patch_count += cells_of(wide);
    Patch<T>* patches = expanded_[wide.data] = data_.keep(Buffer<Patch<T>>(data_.queue(), cells_of(wide)));
    physics::Field<double> grid = wide;
    grid.data = data_.share(coefficients_of(*source.grid));
    data_.queue().run({kernels::ExpandPatches<T>{grid, patches}}, static_cast<int>(cells_of(wide)));
  }

  const survey::Survey& survey_;
  PlacedData& data_;
  bool expands_;
  bool is_anisotropic_ = survey_.model.is_anisotropic();
  std::vector<physics::Wave> waves_ = survey_.waves();
  physics::ParameterSet varying_;
  std::vector<physics::Anisotropy<physics::Field<T>>> anisotropy_;
  const physics::Anisotropy<physics::Field<T>>* placed_anisotropy_ = nullptr;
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

physics::BoxMedium<physics::VerticalAxis, float> place_vertical_axis(const survey::Survey& survey,
                                                                     PlacedData& data, float longest_step) {
  const model::Model& model = survey.model;
  const model::Block& block = model.layers.front().blocks.front();
  const std::array fields = {&block.vp, &block.anisotropy->epsilon, &block.anisotropy->delta};
  const auto gridded =
      std::ranges::find_if(fields, [](const model::Field* field) { return field->grid != nullptr; });
  const physics::Field<double>& cells = (gridded != fields.end() ? *gridded : fields[0])->view;
  Patch<float>* patches = data.keep(Buffer<Patch<float>>(data.queue(), std::ssize(fields) * cells_of(cells)));
  for (int k = 0; k < std::ssize(fields); ++k) {
    physics::Field<double> field = fields[k]->view;
    field.data = fields[k]->grid != nullptr
                     ? data.share(coefficients_of(*fields[k]->grid))
                     : data.copy(std::vector{*static_cast<const Patch<double>*>(field.data)});
    data.queue().run({kernels::InterleavePatches<float>{field, cells.lattice, patches + k, fields.size()}},
                     static_cast<int>(cells_of(cells)));
  }
  physics::Lattice<float, 2> lattice;
  narrow<float>(cells.lattice, lattice);
  return physics::BoxMedium<physics::VerticalAxis, float>::of(
      patches, lattice, vec_cast<float>(model.extent()), static_cast<float>(boundary_slack * model.size()),
      longest_step,
      {static_cast<float>(model::shear_about_vertical_axis(model).value()), block.anisotropy->by_eta});
}

double bytes_of_layers(const survey::Survey& survey, bool also_in_double) {
  const bool single = survey.trace.in_single();
  const std::size_t a_patch =
      (single ? sizeof(Patch<float>) : 0) + (!single || also_in_double ? sizeof(Patch<double>) : 0);
  std::size_t bytes = 0;
  std::int64_t patches = 0;
  std::set<const model::Grid*> held, expanded;
  const int fields = fields_a_block(survey.model);
  const bool is_anisotropic = survey.model.is_anisotropic();
  const std::vector<physics::Wave> waves = survey.waves();
  for (const model::Layer& layer : survey.model.layers) {
    bytes += layer.blocks.size() * (sizeof(model::Block) + 2 * sizeof(physics::Block<double>) +
                                    fields * (sizeof(Patch<double>) + a_patch));
    const model::Block& block = layer.blocks.front();  // the others have the same grids
    for (const model::Field* field : {&block.vp, &block.vs, &block.density, &block.quality})
      held.insert(field->grid);
    for_each_traced(block, waves, is_anisotropic, [&](const model::Field& field, int /*parameter*/) {
      held.insert(field.grid);
      if (survey.traces_rays() && field.grid != nullptr && expanded.insert(field.grid).second &&
          patches + cells_of(field.view) <= most_patches)
        patches += cells_of(field.view);
    });
  }
  held.erase(nullptr);
  for (const model::Grid* grid : held) bytes += coefficients_of(*grid).size();
  return static_cast<double>(bytes + patches * a_patch);
}

template PlacedLayers<float> place_layers(const survey::Survey&, PlacedData&, bool);
template PlacedLayers<double> place_layers(const survey::Survey&, PlacedData&, bool);

}  // namespace raytrace::run
