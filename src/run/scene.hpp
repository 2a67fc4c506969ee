#pragma once

#include <optional>
#include <stdexcept>
#include <variant>
#include <vector>

#include "base/context.hpp"
#include "kernels/engines.hpp"
#include "run/placed_data.hpp"
#include "survey/survey.hpp"

namespace raytrace::run {

/// Arrivals are traced again as their search traced them, or their paths would miss their receivers.
enum class Rays { of_angles, of_search };

/// What a scene is made for.
enum class Use {
  run,
  run_with_double,  ///< its search needs double, whatever the survey's precision
  few_rays          ///< in double, too few to be worth expanding grids for
};

/// A survey's model and phases where a backend's kernels can reach them, as the engines that can trace them.
/// All workers share it.
class Scene {
 public:
  /// The context, the survey and the backend must outlive it.
  Scene(const Context& context, const survey::Survey& survey, kernels::Backend& backend, Use use);

  /// A job on the fastest engine that has it, for rays that stop by `longest_time`.
  template <class Job>
  kernels::Tracing tracing(const Job& job, double longest_time, Rays rays = Rays::of_search) const {
    const auto give_job = [&]<class Engine>(Engine& engine) {
      if constexpr (Engine::template runs<Job>) engine.job = job;
      return Engine::template runs<Job>;
    };
    for (kernels::AnyEngine engine : rays == Rays::of_search ? search_engines_ : engines_) {
      if (std::visit(give_job, engine)) return {engine, longest_time / step_ + 1};
    }
    throw std::logic_error("no engine of this scene has the job");
  }

  /// The model's blocks in double, for their quality factors; null if nothing attenuates.
  const physics::Block<double>* attenuating_blocks() const { return attenuating_blocks_; }
  /// The model, if the scene has it in double.
  const physics::Layers<double>& earth() const { return earth_; }
  const physics::Layers3d<double>& earth3d() const { return earth3d_; }

 private:
  template <class T>
  void add_engines(const Log& log, const survey::Survey& survey, bool expands);
  template <class T>
  void add_engines_in_space(const Log& log, const survey::Survey& survey, bool expands);
  template <class Medium>
  void add(const Medium& medium);
  template <class Medium>
  void add_general(Medium medium);

  PlacedData data_;
  double step_;  ///< RK4's
  std::optional<physics::DormandPrince> error_control_, search_control_;
  std::vector<kernels::AnyEngine> engines_, search_engines_;  ///< the fastest first
  const physics::Block<double>* attenuating_blocks_ = nullptr;
  physics::Layers<double> earth_ = {};
  physics::Layers3d<double> earth3d_ = {};
};

}  // namespace raytrace::run
