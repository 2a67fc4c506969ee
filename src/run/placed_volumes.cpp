#include "run/placed_volumes.hpp"

#include <map>
#include <set>

#include "kernels/passes.hpp"
#include "run/placing.hpp"

namespace raytrace::run {
namespace {

/// Cubics take four times a volume's memory, so only this many are made: a gigabyte in float32. The rest stay
/// B-splines, which rays cross about half as fast.
constexpr std::int64_t most_cubics = 1 << 26;

std::int64_t cubics_of(const model::Grid& grid) {
  return (grid.x.count + 2) * (grid.y.count + 2) * (grid.z.count - 1);
}

/// for_each_traced, over all the layers.
template <class Visit>
void for_each_traced_volume(const survey::Survey& survey, Visit visit) {
  const bool is_anisotropic = survey.model.is_anisotropic();
  const std::vector<physics::Wave> waves = survey.waves();
  for (const model::Layer3d& layer : survey.model.layers3d)
    for_each_traced(layer, waves, is_anisotropic, visit);
}

/// Those that are expanded into cubics, in the survey's own precision.
std::set<const model::Grid*> grids_to_expand(const survey::Survey& survey) {
  std::set<const model::Grid*> grids;
  std::int64_t cubics = 0;
  for_each_traced_volume(survey, [&](const model::Volume& volume, int /*parameter*/) {
    if (cubics + cubics_of(*volume.grid) <= most_cubics && grids.insert(volume.grid.get()).second)
      cubics += cubics_of(*volume.grid);
  });
  return grids;
}

template <class T>
class VolumePlacer {
 public:
  VolumePlacer(const survey::Survey& survey, PlacedData& data, bool expands) : survey_(survey), data_(data) {
    if (expands && std::is_same_v<T, float> == survey.trace.in_single()) to_expand_ = grids_to_expand(survey);
  }

  PlacedVolumes<T> place() {
    const model::Model& model = survey_.model;
    const bool is_anisotropic = model.is_anisotropic();
    std::vector<physics::Layer3d<T>> layers;
    for (const model::Layer3d& layer : model.layers3d) {
      layers.push_back({surface(layer.top), layer.first_bounding_top, volume(layer.vp), volume(layer.vs),
                        volume(layer.density), volume(layer.quality),
                        is_anisotropic ? anisotropy(layer) : nullptr});
    }
    const auto far = static_cast<T>(far_below * model.size());
    layers.push_back({.top = {.shallowest = far, .deepest = far}, .first_bounding_top = model.layer_count()});
    std::vector<physics::Reflector3d<T>> reflectors;
    for (const model::Reflector& reflector : model.reflectors) {
      reflectors.push_back({surface(reflector.surface), vec_cast<T>(reflector.low),
                            vec_cast<T>(reflector.high), reflector.coefficient});
    }
    PlacedVolumes<T> placed = {.earth = {.layers = data_.copy(layers),
                                         .phases = place_phases(survey_, data_),
                                         .count = model.layer_count(),
                                         .size = vec_cast<T>(model.extent<3>()),
                                         .slack = static_cast<T>(boundary_slack * model.size()),
                                         .touch = static_cast<T>(model.rounding()),
                                         .reflectors = reflectors.empty() ? nullptr : data_.copy(reflectors)},
                               .first_vp = layers.front().vp};
    for_each_traced_volume(
        survey_, [&](const model::Volume& traced, int k) { placed.grids.add_if(!traced.is_linear, k); });
    return placed;
  }

 private:
  physics::Surface<T> surface(const model::Surface& source) {
    physics::Surface<T> result = {.shallowest = static_cast<T>(source.shallowest),
                                  .deepest = static_cast<T>(source.deepest),
                                  .steepest = static_cast<T>(source.steepest)};
    if (result.is_level()) return result;
    const physics::Field<double>& wide = source.depth.view;
    result.depth.storage = wide.storage;
    narrow<T>(wide.lattice, result.depth.lattice);
    if (source.depth.grid != nullptr) {
      result.depth.data = data_.share(coefficients_of(*source.depth.grid));
    } else {
      std::vector<Patch<T>> patch(1);
      narrow<T>(*static_cast<const Patch<double>*>(wide.data), patch.front());
      result.depth.data = data_.copy(patch);
    }
    return result;
  }

  const physics::Anisotropy<physics::Volume<T>>* anisotropy(const model::Layer3d& layer) {
    if (layer.anisotropy == nullptr) {
      constexpr int coefficients_of_a_cell = 64;
      physics::Volume<T> none = {data_.copy(std::vector<double>(coefficients_of_a_cell)),
                                 physics::Storage::bspline64};
      narrow<T>(physics::lattice_of<3>(0.5 * survey_.model.extent<3>(), survey_.model.extent<3>(), {}),
                none.lattice);
      none.is_linear = true;
      return data_.copy(std::vector{physics::Anisotropy<physics::Volume<T>>{none, none, none, none, none}});
    }
    const physics::Anisotropy<model::Volume>& more = *layer.anisotropy;
    return data_.copy(std::vector{physics::Anisotropy<physics::Volume<T>>{
        volume(more.epsilon), volume(more.delta), volume(more.gamma), volume(more.tilt), volume(more.azimuth),
        more.by_eta, more.about_y}});
  }

  physics::Volume<T> volume(const model::Volume& source) {
    if (source.grid == nullptr) return {};
    physics::Volume<double> wide = source.view;
    wide.data = data_.share(coefficients_of(*source.grid));
    physics::Volume<T> result = {wide.data, wide.storage, {}, static_cast<T>(wide.scale)};
    narrow<T>(wide.lattice, result.lattice);
    if (source.is_linear) {
      const Vec<double, 3> middle = 0.5 * survey_.model.extent<3>();
      const Sample<double, 3> there = physics::sample(source.view, middle);
      result.is_linear = true;
      result.value = static_cast<T>(there.value - dot(there.gradient, middle));
      result.gradient = vec_cast<T>(there.gradient);
    }
    if (!to_expand_.contains(source.grid.get())) return result;

    Cubic<T>*& cubics = expanded_[source.grid.get()];
    if (cubics == nullptr) {
      cubics = data_.keep(Buffer<Cubic<T>>(data_.queue(), cubics_of(*source.grid)));
      data_.queue().run({kernels::ExpandColumns<T>{wide, cubics}}, static_cast<int>(cubics_of(*source.grid)));
    }
    result.data = cubics;
    result.storage = physics::Storage::patches;
    return result;
  }

  const survey::Survey& survey_;
  PlacedData& data_;
  std::set<const model::Grid*> to_expand_;
  std::map<const model::Grid*, Cubic<T>*> expanded_;
};

}  // namespace

template <class T>
PlacedVolumes<T> place_volumes(const survey::Survey& survey, PlacedData& data, bool expands) {
  return VolumePlacer<T>(survey, data, expands).place();
}

double bytes_of_volumes(const survey::Survey& survey) {
  std::set<const model::Grid*> held;
  for (const model::Layer3d& layer : survey.model.layers3d) {
    held.insert({layer.top.depth.grid, layer.vp.grid.get(), layer.vs.grid.get(), layer.density.grid.get(),
                 layer.quality.grid.get()});
  }
  for_each_traced_volume(
      survey, [&](const model::Volume& volume, int /*parameter*/) { held.insert(volume.grid.get()); });
  for (const model::Reflector& reflector : survey.model.reflectors) held.insert(reflector.surface.depth.grid);
  held.erase(nullptr);
  std::size_t bytes = 0;
  for (const model::Grid* grid : held) bytes += coefficients_of(*grid).size();
  if (!survey.traces_rays()) return static_cast<double>(bytes);
  const bool single = survey.trace.in_single();
  for (const model::Grid* grid : grids_to_expand(survey))
    bytes += cubics_of(*grid) * (single ? sizeof(Cubic<float>) : sizeof(Cubic<double>));
  return static_cast<double>(bytes);
}

template PlacedVolumes<float> place_volumes(const survey::Survey&, PlacedData&, bool);
template PlacedVolumes<double> place_volumes(const survey::Survey&, PlacedData&, bool);

}  // namespace raytrace::run
