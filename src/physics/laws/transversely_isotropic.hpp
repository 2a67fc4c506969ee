#pragma once

#include "math/trigonometry.hpp"
#include "physics/laws/law.hpp"
#include "physics/paraxial.hpp"
#include "physics/scatter/sheet_crossings.hpp"

namespace raytrace::physics {

/// What a Sheet is made of, with its derivatives in space.
template <class N, int D>
struct TiltedRock {
  Sample<N, D> vp, vs, epsilon, delta;
  Vec<Sample<N, D>, D> axis;
  N sign;

  RT_INLINE Sheet<N, D> sheet() const {
    const N shear = square(N(max(vs.value, N(0)) / max(vp.value, N(1 / ScalarOf<N>{huge<ScalarOf<N>>}))));
    return {vp.value,
            {shear, epsilon.value, delta.value, sign},
            per_axis([](const Sample<N, D>& part) RT_LAMBDA { return part.value; }, axis)};
  }
};

/// The rock as its point moves.
template <class N, int D>
RT_INLINE TiltedRock<Dual<N>, D> varied(const TiltedRock<N, D>& rock, const Vec<N, D>& moved_by) {
  const auto moved = [&](const Sample<N, D>& field) RT_LAMBDA { return varied(field, moved_by); };
  return {
      moved(rock.vp),   moved(rock.vs), moved(rock.epsilon), moved(rock.delta), per_axis(moved, rock.axis),
      {rock.sign, N(0)}};
}

/// P, SV or SH in rock that is symmetric about an axis, which may lean any way (VTI and TTI). The Hamiltonian
/// is half the exact eigenvalue of the Christoffel matrix. In the plane the axis lies in the plane.
template <int D>
struct TransverselyIsotropic {
  static constexpr int dimension = D;
  enum Index { of_vp, of_vs, of_epsilon, of_delta, of_tilt, of_azimuth };
  static constexpr int parameters = D == 2 ? of_azimuth : of_azimuth + 1;
  static constexpr bool isotropic = false;
  template <class N>
  using Rock = TiltedRock<N, D>;

  /// All but the sign are 1 or 0.
  template <class N>
  struct Form {
    N sign, has_shear, by_eta, about_y;
  };

  template <class Layer>
  RT_INLINE static const auto& field(const Layer& layer, Wave wave, int parameter) {
    const auto& more = *layer.anisotropy;
    if (parameter <= of_vs) return parameter == of_vp && wave != Wave::sh ? layer.vp : layer.vs;
    if (parameter <= of_delta)
      return wave == Wave::sh ? more.gamma : parameter == of_epsilon ? more.epsilon : more.delta;
    return parameter == of_tilt ? more.tilt : more.azimuth;
  }

  template <class T, class Layer>
  RT_INLINE static Form<T> form(const Layer& layer, Wave wave) {
    const bool is_sh = wave == Wave::sh;
    return {T(wave == Wave::s ? -1 : 1), T(is_sh ? 0 : 1), T(layer.anisotropy->by_eta && !is_sh ? 1 : 0),
            T(layer.anisotropy->about_y ? 1 : 0)};
  }

  template <class N, class Parameter>
  RT_INLINE static Rock<N> rock(Parameter parameter, const Form<N>& form) {
    using Field = Sample<N, D>;
    const auto either = [](const N& first, const Field& a, const Field& b)
                            RT_LAMBDA { return scaled(a, first) + scaled(b, N(N(1) - first)); };
    const Field given = parameter(of_epsilon), delta = parameter(of_delta);
    Rock<N> made = {parameter(of_vp),
                    scaled(parameter(of_vs), form.has_shear),
                    either(form.by_eta, epsilon_of(given, delta), given),
                    delta,
                    {},
                    form.sign};
    const SineAndCosine<N, D> tilt(parameter(of_tilt));
    if constexpr (D == 2) {
      made.axis = {tilt.sine, tilt.cosine};
    } else {
      const SineAndCosine<N, D> azimuth(parameter(of_azimuth));
      const Field north = tilt.sine * azimuth.cosine;
      made.axis = {tilt.sine * azimuth.sine, either(form.about_y, tilt.cosine, north),
                   either(form.about_y, north, tilt.cosine)};
    }
    return made;
  }

  /// dx/dt and -dp/dt are half the derivatives of vp^2 g by p and by x.
  template <class N>
  RT_INLINE static Kinematic<N, D> rate(const Kinematic<N, D>& ray, const Rock<N>& rock) {
    const Sheet<N, D> sheet = rock.sheet();
    const Christoffel<N> g = sheet.at(ray.slowness);
    Vec<N, D> axis_turning = {};  // the gradient of the slowness along the axis
    RT_UNROLL
    for (int i = 0; i < D; ++i) axis_turning = axis_turning + ray.slowness[i] * rock.axis[i].gradient;
    const Vec<N, D> by_shape =
        N(0.5) * (g.by_epsilon * rock.epsilon.gradient + g.by_delta * rock.delta.gradient) +
        ((g.by_along - g.by_across) * dot(ray.slowness, sheet.axis)) * axis_turning;
    return {sheet.velocity(ray.slowness),
            (sheet.vp * (sheet.shape.shear * g.by_shear - g.value)) * rock.vp.gradient -
                (max(rock.vs.value, N(0)) * g.by_shear) * rock.vs.gradient -
                (sheet.vp * sheet.vp) * by_shape};
  }

  template <class N>
  RT_INLINE static Dynamic<N> rate(const Dynamic<N>& ray, const Rock<N>& rock) {
    const Sheet<N, D> sheet = rock.sheet();
    return dynamic_rate<TransverselyIsotropic>(ray, rock,
                                               N(sheet.vp * sheet.vp * sheet.at(ray.slowness).by_across));
  }

  template <class N>
  RT_INLINE static Paraxial<N> rate(const Paraxial<N>& ray, const Rock<N>& rock) {
    return paraxial_rate<TransverselyIsotropic>(ray, rock);
  }

  template <class T>
  RT_INLINE static T phase_speed(const Rock<T>& rock, const Vec<T, D>& normal) {
    const Sheet<T, D> sheet = rock.sheet();
    return sheet.axial_speed() > 0 ? sqrt(sheet.level(normal)) : 0;
  }

  template <class T>
  RT_INLINE static Rock<T> slowed(Rock<T> rock, T share) {
    rock.vp = scaled(rock.vp, share);
    rock.vs = scaled(rock.vs, share);
    return rock;
  }

  template <class T>
  RT_INLINE static T ray_speed(const Rock<T>& rock, const Vec<T, D>& direction) {
    const Sheet<T, D> sheet = rock.sheet();
    return sheet.axial_speed() > 0 ? 1 / sheet.time_along(direction) : 0;
  }

  template <class T>
  RT_INLINE static Vec<T, D> slowness_toward(const Rock<T>& rock, const Vec<T, D>& direction) {
    return rock.sheet().slowness_toward(direction);
  }

  template <class N>
  RT_INLINE static Vec<N, D> ray_slowness(const Vec<N, D>& /*slowness*/, const Vec<N, D>& ray_velocity) {
    return reciprocal(ray_velocity);
  }

  template <class T>
  RT_INLINE static T drift(const Vec<T, D>& slowness, const Rock<T>& rock) {
    const T ratio = phase_speed(rock, slowness);          // the speed times abs(slowness)
    return ratio > 0 ? abs(ratio - 1) : not_a_number<T>;  // S in a fluid has no ray to drift
  }

  /// About a unit normal. It also takes dual numbers, whose change is that which keeps the level.
  template <class N>
  RT_INLINE static bool refract(Vec<N, D>& slowness, const Vec<N, D>& normal, const Rock<N>& before,
                                const Rock<N>& after, double side) {
    const Sheet<N, D> from = before.sheet(), to = after.sheet();
    const auto value = [](const N& number) RT_LAMBDA { return value_of(number); };
    const double across =
        leaving_slowness(from.map(value), to.map(value), value_of(slowness), value_of(normal), side);
    if (std::isnan(across)) return false;
    const N level = from.level(slowness);
    slowness = slowness + (N(across) - dot(slowness, normal)) * normal;
    if constexpr (!std::is_same_v<N, double>) {
      const Vec<double, D> velocity = value_of(to.velocity(slowness));
      const double rise =
          2 * side * max(abs(dot(velocity, value_of(normal))), grazing_cosine * norm(velocity));
      slowness = slowness + N(0, (level - to.level(slowness)).change / rise) * normal;
    }
    return true;
  }

  RT_INLINE static bool refract(Vec<double, D>& slowness, const InterfaceBasis<double>& basis,
                                const Rock<double>& before, const Rock<double>& after,
                                double side) requires(D == 2) {
    return refract(slowness, basis.vector(0, 1), before, after, side);
  }
};

static_assert(RefractingLaw<TransverselyIsotropic<2>> && RefractingLaw<TransverselyIsotropic<3>>);

}  // namespace raytrace::physics
