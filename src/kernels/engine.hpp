#pragma once

#include <variant>

#include "kernels/rays/job.hpp"
#include "physics/tracer.hpp"

namespace raytrace::kernels {

template <class... J>
struct Jobs {};

template <physics::Medium M, physics::Stepper S, class... JobLists>
struct Engine;

/// A medium, a stepper and the jobs that are compiled for them. A value holds one of those jobs, ready to
/// run.
template <physics::Medium M, physics::Stepper S, class... J>
struct Engine<M, S, Jobs<J...>> {
  using Tracer = physics::Tracer<M, S>;
  static_assert((Job<J, Tracer> && ...));

  template <class Wanted>
  static constexpr bool runs = (std::is_same_v<Wanted, J> || ...);

  Tracer tracer;
  std::variant<J...> job;

  Engine(const Tracer& of) : tracer(of) {}  // implicit, so that a tracer finds its engine in the list
};

/// Lists of jobs join.
template <physics::Medium M, physics::Stepper S, class... First, class... Second, class... Rest>
struct Engine<M, S, Jobs<First...>, Jobs<Second...>, Rest...>
    : Engine<M, S, Jobs<First..., Second...>, Rest...> {
  using Engine<M, S, Jobs<First..., Second...>, Rest...>::Engine;
};

}  // namespace raytrace::kernels
