#include "trace/scene.hpp"

#include <algorithm>
#include <utility>

#include "base/log.hpp"

namespace raytrace::trace {
namespace {

/// Patches take 16 times a grid's memory, so only this many cells get them. The rest stay B-splines.
constexpr std::int64_t most_patches = 1 << 21;

std::int64_t cells_of(const physics::Field<double>& field) {
  return static_cast<std::int64_t>((field.lattice.last_x + 1) * (field.lattice.last_z + 1));
}

/// A struct of doubles as the same struct of T.
template <class T, template <class> class Numbers>
Numbers<T> narrowed(const Numbers<double>& wide) {
  Numbers<T> narrow;
  std::transform(reinterpret_cast<const double*>(&wide), reinterpret_cast<const double*>(&wide + 1),
                 reinterpret_cast<T*>(&narrow), [](double value) { return static_cast<T>(value); });
  return narrow;
}

}  // namespace

template <class T>
class Scene::Builder {
 public:
  explicit Builder(Scene& scene) : scene_(scene), model_(scene.survey_.model), queue_(*scene.queue_) {}

  Media<T> build(const physics::Phase* phases) {
    std::size_t block_count = 0;
    std::size_t piece_count = 1;
    for (const model::Layer& layer : model_.layers) {
      block_count += layer.blocks.size();
      piece_count += layer.top.pieces.size();
    }
    Buffer<Patch<T>> polynomials(queue_, static_cast<std::int64_t>(4 * block_count));
    Buffer<physics::CurvePiece<T>> pieces(queue_, static_cast<std::int64_t>(piece_count));
    placed_polynomials_ = polynomials.data();
    placed_pieces_ = pieces.data();

    for (const model::Layer& layer : model_.layers) add_layer(layer);
    add_layer({.top = {{{0, model_.width, 4 * model_.size(), 0, 0, 0}}}, .unit = -1});
    polynomials.write(0, polynomials_);
    pieces.write(0, pieces_);
    scene_.keep(std::move(polynomials));
    scene_.keep(std::move(pieces));

    physics::LayeredMedium<T>& medium = media_.layered;
    medium.earth = {scene_.keep(Buffer(queue_, layers_)),
                    scene_.keep(Buffer(queue_, blocks_)),
                    phases,
                    static_cast<int>(model_.layers.size()),
                    static_cast<T>(model_.width),
                    static_cast<T>(model_.height),
                    static_cast<T>(1e-12 * model_.size()),
                    static_cast<T>(model_.rounding())};
    medium.stride = static_cast<T>(1.25 * scales_of(scene_.survey_).fastest * scene_.survey_.trace.step);
    if (is_simple()) media_.simple = simple_medium();
    log::debug("float{} medium: {}, {} blocks, {} grid cells as patches", 8 * sizeof(T),
               media_.simple ? "simple" : "layered", blocks_.size(), patch_count_);
    return media_;
  }

 private:
  void add_layer(const model::Layer& layer) {
    const model::Top& top = layer.top;
    const physics::Curve<T> curve = {placed_pieces_ + pieces_.size(), static_cast<int>(top.pieces.size()),
                                     static_cast<T>(top.bend), static_cast<T>(top.kink),
                                     static_cast<T>(top.steepest)};
    layers_.push_back(
        {curve, static_cast<int>(blocks_.size()), static_cast<int>(layer.blocks.size()), layer.unit});
    for (const auto& piece : top.pieces) pieces_.push_back(narrowed<T>(piece));

    const survey::Survey& survey = scene_.survey_;
    T left = 0;
    for (const model::Block& block : layer.blocks) {
      const auto right = static_cast<T>(block.right);
      blocks_.push_back({left, right, velocity(block.vp.view, true),
                         velocity(block.vs.view, survey.travels_as(physics::Wave::s)),
                         field(block.density.view), field(block.q.view)});
      left = right;
    }
  }

  physics::Field<T> field(const physics::Field<double>& wide) {
    physics::Field<T> narrow = {nullptr, wide.storage, narrowed<T>(wide.lattice), narrowed<T>(wide.wedge),
                                static_cast<T>(wide.scale)};
    if (wide.data == nullptr) return narrow;
    if (wide.storage == physics::Storage::patches) {
      narrow.data = placed_polynomials_ + polynomials_.size();
      polynomials_.push_back(narrowed<T>(*static_cast<const Patch<double>*>(wide.data)));
    } else {
      narrow.data = scene_.place_grid(wide);
    }
    return narrow;
  }

  /// A field that rays are `traced` through is worth expanding into patches.
  physics::Field<T> velocity(const physics::Field<double>& wide, bool traced) {
    physics::Field<T> narrow = field(wide);
    if (!traced) return narrow;
    media_.layered.has_wedges |= wide.wedge.contrast != 0 || wide.wedge.contrast_slope != 0;
    if (wide.storage == physics::Storage::patches) return narrow;
    media_.layered.has_grids = true;

    Patch<T>*& patches = expanded_[wide.data];
    if (patches == nullptr && patch_count_ + cells_of(wide) <= most_patches) {
      patch_count_ += cells_of(wide);
      patches = scene_.keep(Buffer<Patch<T>>(queue_, cells_of(wide)));
      physics::Field<double> placed = wide;
      placed.data = narrow.data;
      queue_.run({kernels::ExpandPatches<T>{placed, patches}}, static_cast<int>(cells_of(wide)));
    }
    if (patches != nullptr) {
      narrow.data = patches;
      narrow.storage = physics::Storage::patches;
    }
    return narrow;
  }

  bool is_simple() const {
    const auto plain = [](const survey::Phase& phase) {
      return phase.wave == physics::Wave::p && phase.events.empty();
    };
    const physics::Field<T>& vp = blocks_[0].vp;
    return blocks_.size() == 1 && layers_[0].top.steepest == 0 && pieces_[0].c0 == 0 &&
           vp.storage == physics::Storage::patches && vp.scale == 1 && !media_.layered.has_wedges &&
           std::all_of(scene_.survey_.phases.begin(), scene_.survey_.phases.end(), plain);
  }

  physics::SimpleMedium<T> simple_medium() const {
    const physics::Layers<T>& earth = media_.layered.earth;
    const physics::Lattice<T>& lattice = blocks_[0].vp.lattice;
    const T stride = media_.layered.stride;
    const T margin = stride + 4 * epsilon<T> * std::max(earth.width, earth.height);
    return {.patches = static_cast<const Patch<T>*>(blocks_[0].vp.data),
            .lattice = lattice,
            .rows = lattice.last_z + 1,
            .reach_x = physics::sure_reach(lattice.dx, lattice.last_x),
            .reach_z = physics::sure_reach(lattice.dz, lattice.last_z),
            .width = earth.width,
            .height = earth.height,
            .slack = earth.slack,
            .stride = stride,
            .deep_x = earth.width / 2 - margin,
            .deep_z = earth.height / 2 - margin};
  }

  Scene& scene_;
  const model::Model& model_;
  kernels::Queue& queue_;
  Media<T> media_;
  std::vector<physics::Layer<T>> layers_;
  std::vector<physics::Block<T>> blocks_;
  std::vector<physics::CurvePiece<T>> pieces_;
  std::vector<Patch<T>> polynomials_;
  const physics::CurvePiece<T>* placed_pieces_ = nullptr;
  const Patch<T>* placed_polynomials_ = nullptr;
  std::map<const void*, Patch<T>*> expanded_;
  std::int64_t patch_count_ = 0;
};

Scene::Scene(const survey::Survey& survey, kernels::Backend& backend, bool also_in_double)
    : survey_(survey), in_host_memory_(backend.capacity().device_bytes == 0), queue_(backend.open_queue()) {
  const physics::Phase* phases = place_phases();
  const bool single = survey.trace.precision == survey::Precision::float32;
  if (single) std::get<Media<float>>(media_) = Builder<float>(*this).build(phases);
  if (!single || also_in_double) {
    std::get<Media<double>>(media_) = Builder<double>(*this).build(phases);
  }
}

const physics::Block<double>* Scene::attenuating_blocks() const {
  for (const model::Layer& layer : survey_.model.layers) {
    for (const model::Block& block : layer.blocks) {
      if (block.q.view.data != nullptr) return std::get<Media<double>>(media_).layered.earth.blocks;
    }
  }
  return nullptr;
}

template <class T>
T* Scene::keep(Buffer<T> buffer) {
  T* data = buffer.data();
  buffers_.push_back(std::make_shared<Buffer<T>>(std::move(buffer)));
  return data;
}

const void* Scene::place_grid(const physics::Field<double>& grid) {
  if (in_host_memory_) return grid.data;
  const void*& placed = grids_[grid.data];
  if (placed == nullptr) {
    const auto nodes = static_cast<std::int64_t>((grid.lattice.last_x + 4) * (grid.lattice.last_z + 4));
    Buffer<std::byte> copy(*queue_, nodes * (grid.storage == physics::Storage::bspline32 ? 4 : 8));
    copy.write(0, {static_cast<const std::byte*>(grid.data), static_cast<std::size_t>(copy.size())});
    placed = keep(std::move(copy));
  }
  return placed;
}

const physics::Phase* Scene::place_phases() {
  std::vector<physics::Phase> phases;
  for (const survey::Phase& phase : survey_.phases) {
    phases.push_back(
        {phase.wave, keep(Buffer(*queue_, phase.events)), static_cast<int>(phase.events.size())});
  }
  return keep(Buffer(*queue_, phases));
}

model::Scales scales_of(const survey::Survey& survey) {
  const model::Scales& p = survey.model.p_scales;
  const model::Scales& s = survey.model.s_scales;
  if (!survey.travels_as(physics::Wave::s) || !(s.fastest > 0)) return p;
  if (!survey.travels_as(physics::Wave::p)) return s;
  return {std::min(p.slowest, s.slowest), std::max(p.fastest, s.fastest), std::max(p.steepest, s.steepest),
          std::min(p.finest, s.finest)};
}

}  // namespace raytrace::trace
