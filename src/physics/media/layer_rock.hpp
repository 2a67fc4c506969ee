#pragma once

#include "physics/laws/christoffel.hpp"
#include "physics/laws/law.hpp"
#include "physics/scatter/coefficients.hpp"

/// The rock of a block in the plane or a layer in space, each of which has the fields vp, vs and density, and
/// points to an Anisotropy.
namespace raytrace::physics {

/// The fields of transverse isotropy. Angles are in degrees.
template <class Field>
struct Anisotropy {
  Field epsilon, delta, gamma, tilt, azimuth;
  bool by_eta = false;  ///< `epsilon` holds eta
  /// The tilt is from +y and the azimuth from +z, which unlike the usual angles are smooth over a dome.
  bool about_y = false;
};

template <class L, class Layer, class T, int D>
RT_INLINE auto sampled_rock(const Layer& layer, Wave wave, const Vec<T, D>& position) {
  const auto parameter = [&](int i) RT_LAMBDA { return sample_by_call(L::field(layer, wave, i), position); };
  return L::rock(parameter, L::template form<T>(layer, wave));
}

template <class L, class Layer, class T, int D>
static RT_RARE typename L::template Rock<T> rock_by_call(const Layer& layer, Wave wave, Vec<T, D> position) {
  return sampled_rock<L>(layer, wave, position);
}

/// For one wave at one point.
template <class L, class Layer, class T, int D>
RT_INLINE auto rock_of(const Layer& layer, Wave wave, const Vec<T, D>& position) {
  if constexpr (L::isotropic) {
    return sampled_rock<L>(layer, wave, position);
  } else {
    return rock_by_call<L>(layer, wave, position);
  }
}

template <class L, class Layer, class T, int D>
static RT_RARE T speed_by_call(const Layer& layer, Wave wave, Vec<T, D> position, Vec<T, D> direction) {
  return L::ray_speed(rock_of<L>(layer, wave, position), direction);
}

/// Of a ray along a unit vector.
template <class L, class Layer, class T, int D>
RT_INLINE T speed_along(const Layer& layer, Wave wave, const Vec<T, D>& position,
                        const Vec<T, D>& direction) {
  if constexpr (L::isotropic) {
    return layer.velocity_at(wave, position).value;
  } else {
    return speed_by_call<L>(layer, wave, position, direction);
  }
}

/// The slowness along the ray of a wave that has this one.
template <class L, class Layer, class T, int D>
RT_INLINE Vec<T, D> heading_in(const Layer& layer, Wave wave, const Vec<T, D>& position,
                               const Vec<T, D>& slowness) {
  if constexpr (L::isotropic) {
    return slowness;
  } else {
    return ray_slowness_in<L>(rock_of<L>(layer, wave, position), slowness);
  }
}

/// What a source sends along a wavefront's normal, against what it would at the axial speed: amplitudes go as
/// the root of the ray's speed there.
template <class L, class Layer, class T, int D>
RT_INLINE T source_strength(const Layer& layer, Wave wave, const Vec<T, D>& position,
                            const Vec<T, D>& normal) {
  const auto rock = rock_of<L>(layer, wave, position);
  const T slowness = norm(ray_slowness_in<L>(rock, normal / L::phase_speed(rock, normal)));
  return 1 / sqrt(slowness * layer.velocity_at(wave, position).value);
}

template <class Layer, class T, int D>
RT_INLINE Elastic isotropic_part(const Layer& layer, const Vec<T, D>& position) {
  return {sample_by_call(layer.vp, position).value, max(sample_by_call(layer.vs, position).value, T(0)),
          sample_by_call(layer.density, position).value};
}

template <class L, class Layer, class T, int D>
RT_INLINE Elastic elastic_of(const Layer& layer, const Vec<T, D>& position) {
  Elastic rock = isotropic_part(layer, position);
  if constexpr (!L::isotropic) {
    const auto& more = *layer.anisotropy;
    const auto counts = [&](const auto& field) RT_LAMBDA {
      return abs(sample_by_call(field, position).value) > least_anisotropy;
    };
    rock.anisotropic = counts(more.epsilon) || counts(more.delta) || counts(more.gamma);
  }
  return rock;
}

/// The fields that a ray's law reads, each as a `Held`, and their form.
template <class L, class N, class Held>
struct HeldRock {
  Held fields[L::parameters];
  [[no_unique_address]] typename L::template Form<N> form;
};

/// A bit for each of a law's parameters.
struct ParameterSet {
  unsigned bits = 0;

  RT_INLINE bool has(int parameter) const { return (bits >> parameter & 1U) != 0; }
  RT_INLINE void add_if(bool wanted, int parameter) { bits |= (wanted ? 1U : 0U) << parameter; }
};

template <class Medium, class Held, class State>
static RT_RARE State held_rate_by_call(const Medium& medium, Held& held, const typename Medium::Route* routes,
                                       const State& state) {
  return Medium::Law::rate(state, medium.rock_in(held, routes, state.position));
}

/// The ray equations in the rock that a layered medium holds. An anisotropic law's are too large to be
/// compiled for every stage of every job.
template <class Medium, class Held, class State>
RT_INLINE State held_rate(const Medium& medium, Held& held, const typename Medium::Route* routes,
                          const State& state) {
  if constexpr (Medium::Law::isotropic) {
    return Medium::Law::rate(state, medium.rock_in(held, routes, state.position));
  } else {
    return held_rate_by_call(medium, held, routes, state);
  }
}

}  // namespace raytrace::physics
