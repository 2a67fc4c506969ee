#include "products/arrival.hpp"
#include "products/ground_motion.hpp"

namespace raytrace::products {
namespace {

/// A wave as it reaches a receiver.
struct ArrivingWave {
  physics::Wave wave;
  Vec<double, 3> slowness, polarisation;
  physics::Displacement displacement;

  /// Takes the wave on to a receiver in the layer below (model/junction.hpp). Short of the critical angle it
  /// is refracted, and its tube widens by the ratio that is returned; past it, or beside anisotropic rock, it
  /// stays as it is.
  double pass_into(const physics::Elastic& above, const physics::Elastic& own, physics::Wave received,
                   const Vec<double, 3>& normal) {
    const physics::PlaneOfIncidence plane(normal, slowness, polarisation);
    const Vec<double, 3> from = normalised(slowness);
    const double along = dot(slowness, plane.along);
    const double sine = above.anisotropic || own.anisotropic ? 1 : along * own.speed(received);
    const double cosine = std::sqrt(1 - sine * sine);
    if (sine < 1) slowness = along * plane.along + (cosine / own.speed(received)) * normal;
    displacement.scatter(physics::Coefficients::of(above, own, along, wave, received, false), plane, wave,
                         received, from, normalised(slowness), polarisation);
    wave = received;
    return sine < 1 ? cosine / std::abs(dot(from, normal)) : 1;
  }

  /// Its whole size, with the phase of the greater of an S wave's two parts.
  Complex<double> amplitude() const {
    const Complex<double>& greater =
        modulus(displacement.second) > modulus(displacement.first) ? displacement.second : displacement.first;
    return modulus(greater) > 0 ? greater * (displacement.size() / modulus(greater)) : greater;
  }

  /// The direction of the part whose phase that is.
  Vec<double, 3> main_motion() const {
    if (wave == physics::Wave::p) return slowness;
    return modulus(displacement.second) > modulus(displacement.first) ? cross(slowness, polarisation)
                                                                      : polarisation;
  }

  Complex<double> along(int axis) const {
    const Vec<double, 3> direction = normalised(slowness);
    if (wave == physics::Wave::p) return displacement.first * direction[axis];
    return displacement.first * polarisation[axis] +
           displacement.second * cross(direction, polarisation)[axis];
  }
};

/// What a component records of a wave, as a share of its amplitude.
Complex<double> recorded_share(survey::Component component, const ArrivingWave& wave,
                               const physics::Elastic& at_shot, const physics::Elastic& at_receiver) {
  using survey::Component;
  if (component == Component::ray || component == Component::pressure)
    return {component_factor(component, {wave.wave}, at_shot, at_receiver), 0};
  if (wave.displacement.size() == 0) return {0, 0};
  return wave.along(axis_of(component)) / wave.amplitude();
}

}  // namespace

Arrival arrival_of(const survey::Survey& survey, int shot, const kernels::FrontFan& fan,
                   const kernels::TrialRay3d& ray, const kernels::Receiver3d& receiver) {
  const model::Model& model = survey.model;
  const physics::Frame& frame = model.frame;
  const survey::Phase& phase = survey.phases[fan.launch.phase];
  const double spreading = std::sqrt(std::abs(ray.tube_area));
  const Vec<double, 3> leaving = fan.reported(ray.take_off), &bounce = ray.bounce.position;
  Arrival arrival = {.launch = fan.along(ray.take_off),
                     .shot = shot,
                     .receiver = receiver.index,
                     .angle = physics::angle_of(leaving),
                     .azimuth = physics::azimuth_of(leaving),
                     .miss = ray.miss,
                     .spreading = spreading * fan.spreading_factor(ray.take_off),
                     .kmah = ray.kmah,
                     .t_star = ray.t_star,
                     .bounce = {frame.survey_x(bounce.x), frame.survey_y(bounce.y), frame.survey_z(bounce.z)},
                     .incidence = std::atan(ray.bounce.tan_incidence) / radians_per_degree,
                     .coefficient = ray.bounce.coefficient,
                     .contacts = ray.contacts};
  arrival.launch.stop_time = ray.time_abreast();

  const physics::Elastic last = model::elastic_at(model.layers3d[ray.layer], receiver.position);
  const physics::Elastic own = model::elastic_at(model.layers3d[receiver.layer], receiver.position);
  ArrivingWave wave = {ray.wave, ray.slowness, ray.polarisation, ray.displacement};
  if (ray.layer != receiver.layer)
    arrival.spreading *=
        std::sqrt(wave.pass_into(last, own, phase.wave_after(phase.events.size()), receiver.normal));
  arrival.slowness = wave.slowness;

  // Energy flows along the tube: amplitude^2 * density * velocity * area is constant between interfaces.
  const double by_impedance = std::sqrt(fan.own.impedance(phase.wave) / impedance_along(last, ray));
  arrival.amplitude = past_caustics(wave.amplitude() * (by_impedance / spreading), arrival.kmah);
  if (!survey.output.seismograms) return arrival;
  const survey::Component component = survey.output.seismograms->component;
  const model::Layer3d& layer = model.layers3d[receiver.layer];
  // In an anisotropic layer S is SV, even where the anisotropy fades.
  if (layer.anisotropy == nullptr) {
    arrival.recorded = recorded_share(component, wave, fan.own, own);
  } else {
    arrival.recorded.re = anisotropic_factor(
        component, wave.wave, model::sheet_at(layer, wave.wave, receiver.position).axis,
        model::shape_at(layer, receiver.position), wave.slowness, wave.main_motion(), fan.own, own);
  }
  return arrival;
}

}  // namespace raytrace::products
