#pragma once

#include <variant>

#include "kernels/engine.hpp"
#include "kernels/fan/fan_job.hpp"
#include "kernels/fan/fan_trials.hpp"
#include "kernels/front/front_job.hpp"
#include "kernels/front/front_trials.hpp"
#include "kernels/rays/path_job.hpp"
#include "kernels/rays/shooting_job.hpp"
#include "physics/integrate/dormand_prince.hpp"
#include "physics/integrate/rk4.hpp"
#include "physics/laws/isotropic.hpp"
#include "physics/laws/transversely_isotropic.hpp"
#include "physics/laws/vertical_axis.hpp"
#include "physics/media/box_medium.hpp"
#include "physics/media/layered/layered_medium.hpp"
#include "physics/media/layered3d/layered_medium.hpp"

/// Every kernel that traces rays. The backends name no medium, law, stepper or job themselves.
namespace raytrace::kernels {

using Isotropic2 = physics::Isotropic<2>;
using Isotropic3 = physics::Isotropic<3>;
using Tilted2 = physics::TransverselyIsotropic<2>;
using Tilted3 = physics::TransverselyIsotropic<3>;

template <class T, int D>
using RayJobs = Jobs<EndJob<T, D>, EvenPathJob<T, D>, ThinPathJob<T, D>, CellJob<T, D>>;

template <class T>
using KinematicFanJob = FanJob<physics::Kinematic<T, 2>>;
using DynamicFanJob = FanJob<physics::Dynamic<double>>;
using FloatSearchJobs = Jobs<KinematicFanJob<float>>;
using DoubleSearchJobs = Jobs<KinematicFanJob<double>, DynamicFanJob, ShootingJob<FanTrials>>;
template <class T>
using KinematicFrontJob = FrontJob<physics::Kinematic<T, 3>>;
using DynamicFrontJob = FrontJob<physics::Paraxial<double>>;
using FloatFrontJobs = Jobs<KinematicFrontJob<float>>;
using DoubleFrontJobs = Jobs<KinematicFrontJob<double>, DynamicFrontJob, ShootingJob<FrontTrials>>;

/// Each engine is compiled for the GPU and for each instruction set: the build reads the lines here that
/// start with one. run::Scene picks those that suit a survey, and gives a job to the fastest
/// that has it. So a special engine needs only the jobs that are worth their compile time.
// clang-format off
using AnyEngine = std::variant<
    Engine<physics::BoxMedium<Isotropic2, float>, physics::Rk4<float>, RayJobs<float, 2>, FloatSearchJobs>,
    Engine<physics::BoxMedium<Isotropic2, double>, physics::Rk4<double>, RayJobs<double, 2>, DoubleSearchJobs>,
    Engine<physics::LayeredMedium<Isotropic2, float>, physics::Rk4<float>, RayJobs<float, 2>, FloatSearchJobs>,
    Engine<physics::LayeredMedium<Isotropic2, double>, physics::Rk4<double>, RayJobs<double, 2>, DoubleSearchJobs>,
    Engine<physics::BoxMedium<Isotropic3, float>, physics::Rk4<float>, RayJobs<float, 3>, FloatFrontJobs>,
    Engine<physics::LayeredMedium3d<Isotropic3, float>, physics::Rk4<float>, RayJobs<float, 3>, FloatFrontJobs>,
    Engine<physics::LayeredMedium3d<Isotropic3, double>, physics::Rk4<double>, RayJobs<double, 3>, DoubleFrontJobs>,
    Engine<physics::LayeredMedium<Isotropic2, double>, physics::DormandPrince, RayJobs<double, 2>, DoubleSearchJobs>,
    Engine<physics::LayeredMedium3d<Isotropic3, double>, physics::DormandPrince, RayJobs<double, 3>, DoubleFrontJobs>,
    Engine<physics::BoxMedium<physics::VerticalAxis, float>, physics::Rk4<float>, RayJobs<float, 2>, FloatSearchJobs>,
    Engine<physics::LayeredMedium<Tilted2, double>, physics::Rk4<double>, RayJobs<double, 2>, DoubleSearchJobs>,
    Engine<physics::LayeredMedium<Tilted2, double>, physics::DormandPrince, RayJobs<double, 2>, DoubleSearchJobs>,
    Engine<physics::LayeredMedium3d<Tilted3, double>, physics::Rk4<double>, RayJobs<double, 3>, DoubleFrontJobs>,
    Engine<physics::LayeredMedium3d<Tilted3, double>, physics::DormandPrince, RayJobs<double, 3>, DoubleFrontJobs>>;
// clang-format on

/// An engine with its job.
struct Tracing {
  AnyEngine engine;
  double most_steps;  ///< about the most that any one ray takes
};

}  // namespace raytrace::kernels
