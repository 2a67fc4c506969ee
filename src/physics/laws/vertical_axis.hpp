#pragma once

#include "physics/laws/christoffel.hpp"
#include "physics/laws/law.hpp"

namespace raytrace::physics {

/// P in the plane, where the axis is vertical (VTI) and vs is 0 or a fixed share of vp. That is how most
/// anisotropic models come, and it takes half the fields and the arithmetic of TransverselyIsotropic.
struct VerticalAxis {
  static constexpr int dimension = 2;
  static constexpr int parameters = 3;  ///< vp, epsilon or eta, and delta
  static constexpr bool isotropic = false;

  template <class N>
  struct Rock {
    Sample<N, 2> vp, epsilon, delta;
    N shear;

    RT_INLINE Christoffel<N> at(const Vec<N, 2>& slowness) const {
      return {{shear, epsilon.value, delta.value, N(1)}, square(slowness.z), square(slowness.x)};
    }
  };

  template <class T>
  struct Form {
    T shear;
    bool by_eta;
  };

  template <class T, class Parameter>
  RT_INLINE static auto rock(Parameter parameter, const Form<T>& form) {
    using N = decltype(parameter(0).value);
    Rock<N> made = {parameter(0), parameter(1), parameter(2), form.shear};
    if (form.by_eta) made.epsilon = epsilon_of(made.epsilon, made.delta);
    return made;
  }

  template <class N>
  RT_INLINE static Kinematic<N, 2> rate(const Kinematic<N, 2>& ray, const Rock<N>& rock) {
    const Christoffel<N> g = rock.at(ray.slowness);
    const N v2 = square(rock.vp.value), pull = N(-0.5) * v2;
    return {{v2 * g.by_across * ray.slowness.x, v2 * g.by_along * ray.slowness.z},
            (pull * g.by_epsilon) * rock.epsilon.gradient + (pull * g.by_delta) * rock.delta.gradient -
                (rock.vp.value * g.value) * rock.vp.gradient};
  }

  template <class T>
  RT_INLINE static T phase_speed(const Rock<T>& rock, const Vec<T, 2>& normal) {
    return rock.vp.value * sqrt(rock.at(normal).value);
  }

  template <class N>
  RT_INLINE static Vec<N, 2> ray_slowness(const Vec<N, 2>& /*slowness*/, const Vec<N, 2>& ray_velocity) {
    return reciprocal(ray_velocity);
  }

  template <class T>
  RT_INLINE static T drift(const Vec<T, 2>& slowness, const Rock<T>& rock) {
    return abs(phase_speed(rock, slowness) - 1);
  }
};

static_assert(Law<VerticalAxis>);

}  // namespace raytrace::physics
