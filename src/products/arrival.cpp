#include "products/arrival.hpp"

#include <cmath>

#include "products/ground_motion.hpp"
#include "search/fan/transmission.hpp"

namespace raytrace::products {
namespace {

/// A ray through a sphere's centre is as wide out of the plane as in it. Frame::spreading has 0 / 0 there.
bool is_axial(const physics::Frame& frame, const physics::Launch<2>& launch, double offset) {
  constexpr double off_axis = 1e-3;  // radians; the two widths differ by the square of this
  return frame.radius > 0 && std::abs(offset) > frame.radius && std::abs(direction_of(launch).x) < off_axis;
}

/// The slowness of a head wave as it runs by a receiver on its refractor, if that is not in the ray's layer.
Vec<double, 2> slowness_along(const model::Junction& receiver, physics::Wave wave,
                              const Vec<double, 2>& leaving) {
  const physics::InterfaceBasis<double> basis = receiver.basis(receiver.basis(false).along(leaving) > 0);
  const Vec<double, 2> along = basis.vector(basis.along(leaving), 0);
  const int own = receiver.own_layer();
  return receiver.rock(own).anisotropic ? receiver.sheet(own, wave).slowness_toward(along) : along;
}

double recorded_in_plane(survey::Component component, const Incidence& wave, const physics::Elastic& at_shot,
                         const model::Model& model, const survey::Station& receiver,
                         const physics::Elastic& rock) {
  if (!rock.anisotropic || wave.wave == physics::Wave::sh)
    return component_factor(component, wave, at_shot, rock);
  const model::Block& block = model.block_at(receiver.layer, receiver.position.x);
  const physics::Sheet<double, 2> sheet = model::sheet_at(block, wave.wave, receiver.position);
  const Vec<double, 3> isotropic_motion = {component_factor(survey::Component::x, wave, at_shot, rock), 0,
                                           component_factor(survey::Component::z, wave, at_shot, rock)};
  return anisotropic_factor(component, wave.wave, in_space(sheet.axis),
                            model::shape_at(block, receiver.position), in_space(wave.slowness),
                            isotropic_motion, at_shot, rock);
}

bool is_on_boundary(const model::Model& model, const survey::Station& at) {
  return model.is_3d() ? at.position.z == model.top_at(at.layer, at.position.x, at.y)
                       : model::Junction(model, at.position, at.layer).on_boundary();
}

double velocity_at(const model::Model& model, physics::Wave wave, const survey::Station& at) {
  return model.is_3d() ? model.velocity(wave, at.layer, at.at<3>())
                       : model.velocity(wave, at.layer, at.position);
}

}  // namespace

Arrival arrival_of(const survey::Survey& survey, int shot, const kernels::Fan& fan,
                   const kernels::TrialRay& ray, const survey::Station& receiver) {
  const model::Model& model = survey.model;
  const physics::Frame& frame = model.frame;
  const physics::Launch<2> launch = fan.at(ray.parameter);
  const survey::Phase& phase = survey.phases[launch.phase];
  const double shrink = frame.shrink(receiver.position.z);
  const double offset = receiver.position.x - launch.position.x;
  const bool axial = is_axial(frame, launch, offset);
  const double spreading = fan.of_head_waves() ? not_a_number<double>
                           : axial             ? std::abs(ray.Q) * shrink
                                   : frame.spreading(ray.Q, ray.out_of_plane, offset, receiver.position.z);

  Vec<double, 2> slowness = ray.slowness / shrink;
  Arrival arrival = {
      .launch = physics::launch_in<3>(launch),
      .shot = shot,
      .receiver = receiver.index,
      .angle = fan.angle_at(ray.parameter),
      .miss = ray.miss * shrink,
      .spreading = spreading * fan.refraction.spreading(launch.angle),
      .kmah = ray.kmah + frame.axial_caustics(std::abs(offset) - (axial ? frame.radius : 0)),
      .t_star = ray.t_star,
      .bounce = {frame.survey_x(ray.bounce.position.x), 0, frame.survey_z(ray.bounce.position.z)},
      .incidence = std::atan(ray.bounce.tan_incidence) / radians_per_degree,
      .coefficient = ray.bounce.coefficient,
      .contacts = ray.scattering.contacts};
  arrival.launch.stop_time = ray.time_abreast();

  const model::Junction start(model, launch.position, model.layer_at(launch.position));
  const model::Junction end(model, receiver.position, receiver.layer);
  const physics::Wave first_wave = phase.wave_after(launch.events_taken);
  const physics::Wave received = phase.wave_after(phase.events.size());
  const auto sector = end.nearest_sector(ray.formation, physics::angle_of(-1.0 * ray.ray_slowness));
  const int last_layer = sector ? sector->layer : receiver.layer;
  physics::Scattering scattering = ray.scattering;
  if (end.on_boundary() && search::runs_by(model, ray) && end.basis(false).across(ray.ray_slowness) < 0) {
    slowness = slowness_along(end, received, slowness);
  } else if (last_layer != receiver.layer) {
    const search::Transmission to_receiver(end, received, last_layer, ray.wave, -1.0 * ray.slowness);
    arrival.spreading *= std::sqrt(to_receiver.receive(slowness, scattering));
  }
  arrival.slowness = in_space(slowness);

  // Energy flows along the tube: amplitude^2 * density * velocity * area is constant between interfaces.
  Complex<double>& amplitude = arrival.amplitude;
  const physics::Elastic last = end.rock(last_layer);
  const double by_impedance =
      std::sqrt(start.rock(launch.layer).impedance(first_wave) / impedance_along(last, ray));
  amplitude = scattering.product * (by_impedance / spreading);
  if (launch.layer != start.own_layer()) {
    amplitude =
        amplitude *
        search::Transmission(start, phase.wave, launch.layer, first_wave, direction_of(launch)).radiation();
  }
  amplitude = past_caustics(amplitude, arrival.kmah);

  if (survey.output.seismograms) {
    arrival.recorded.re =
        recorded_in_plane(survey.output.seismograms->component, {received, slowness, scattering.sv_sign},
                          start.rock(start.own_layer()), model, receiver, end.rock(receiver.layer));
  }
  return arrival;
}

bool arrives_at_shot(const model::Model& model, const survey::Phase& phase, const survey::Station& shot) {
  const auto turns_there = [&](const physics::Event& event) {
    return event.action == physics::Action::turn && event.formation == model.formation_of(shot.layer) &&
           is_on_boundary(model, shot);
  };
  return (phase.events.empty() || (phase.events.size() == 1 && turns_there(phase.events[0]))) &&
         velocity_at(model, phase.wave, shot) > 0;
}

std::optional<Arrival> arrival_at_shot(const survey::Survey& survey, const survey::Station& shot, int phase,
                                       const survey::Station& receiver) {
  const model::Model& model = survey.model;
  if (taxicab_norm(receiver.at<3>() - shot.at<3>()) > model.rounding() ||
      !arrives_at_shot(model, survey.phases[phase], shot))
    return std::nullopt;
  const physics::Wave wave = survey.phases[phase].wave;
  double velocity = velocity_at(model, wave, shot);
  if (model.is_anisotropic()) {  // the phase speed straight down
    velocity = std::sqrt(
        model.is_3d() ? model::sheet_at(model.layers3d[shot.layer], wave, shot.at<3>()).level({0, 0, 1})
                      : model::sheet_at(model.block_at(shot.layer, shot.position.x), wave, shot.position)
                            .level({0, 1}));
  }
  return Arrival{.launch = {.position = shot.at<3>(), .layer = shot.layer, .phase = phase},
                 .shot = shot.index,
                 .receiver = receiver.index,
                 .slowness = {0, 0, 1 / (velocity * model.frame.shrink(receiver.position.z))}};
}

}  // namespace raytrace::products
