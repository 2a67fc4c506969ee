#pragma once

#include <type_traits>
#include <variant>

#include "kernels/aim_job.hpp"
#include "kernels/end_job.hpp"
#include "kernels/expand_patches.hpp"
#include "kernels/fan_job.hpp"
#include "kernels/judge_tubes.hpp"
#include "kernels/paint_tables.hpp"
#include "kernels/path_job.hpp"
#include "kernels/seek_receivers.hpp"
#include "physics/layered_medium.hpp"
#include "physics/simple_medium.hpp"

/// Every kernel there is. The backends instantiate their loops from these lists and name no job themselves.
namespace raytrace::kernels {

using AnyMedium = std::variant<physics::SimpleMedium<float>, physics::SimpleMedium<double>,
                               physics::LayeredMedium<float>, physics::LayeredMedium<double>>;

using AnyJob =
    std::variant<EndJob<float>, EndJob<double>, EvenPathJob<float>, EvenPathJob<double>, ThinPathJob<float>,
                 ThinPathJob<double>, CellJob<float>, CellJob<double>, FanJob<physics::Kinematic<float>>,
                 FanJob<physics::Kinematic<double>>, FanJob<physics::Dynamic<double>>, AimJob>;

struct Tracing {
  AnyMedium medium;
  AnyJob job;
  double step;
  double most_steps;  ///< of any one ray
};

/// Work between launches, on what the rays left.
struct Pass {
  std::variant<JudgeTubes, PaintTables, FinishTable, SeekReceivers, ExpandPatches<float>,
               ExpandPatches<double>>
      kernel;
};

/// Whether a job and a medium are of one precision.
template <class Medium, class Job>
inline constexpr bool match = std::is_same_v<typename Medium::Real, typename Job::State::Number>;

}  // namespace raytrace::kernels
