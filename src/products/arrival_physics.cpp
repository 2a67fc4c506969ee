#include "products/arrival_physics.hpp"

#include <cmath>

#include "products/seabed.hpp"
#include "products/seismogram.hpp"

namespace raytrace::products {
namespace {

physics::Elastic elastic_at(const model::Model& model, int layer, double x, double z) {
  const model::Block& block = model.block_at(layer, x);
  const physics::Elastic flat =
      physics::Block<double>{0, 0, block.vp.view, block.vs.view, block.density.view}.elastic(x, z);
  const double shrink = model.frame.shrink(z);
  return {flat.vp * shrink, flat.vs * shrink, flat.density};
}

double impedance(const physics::Elastic& medium, physics::Wave wave) {
  return medium.density * (wave == physics::Wave::p ? medium.vp : medium.vs);
}

/// The coefficient into a station's layer for a wave that goes in some direction just above it.
Complex<double> transmission(const model::Model& model, const survey::Station& station,
                             const physics::Elastic& above, const physics::Elastic& below, physics::Wave wave,
                             physics::Direction direction) {
  const double sine = contact_over(model, station.layer, station.x).along(direction.x, direction.z) /
                      std::hypot(direction.x, direction.z);
  return physics::coefficient(above, below, std::abs(sine) * above.density / impedance(above, wave), wave,
                              wave, false);
}

}  // namespace

Arrival arrival_of(const survey::Survey& survey, const kernels::Fan& fan, const kernels::Approximation& ray,
                   const survey::Station& receiver) {
  const model::Model& model = survey.model;
  const physics::Frame& frame = model.frame;
  const double shrink = frame.shrink(receiver.z);
  const double offset = receiver.x - fan.launch.x;

  Arrival arrival = {.launch = fan.at(ray.parameter),
                     .receiver = receiver.index,
                     .miss = ray.miss * shrink,
                     .px = ray.px / shrink,
                     .pz = ray.pz / shrink,
                     .spreading = fan.glides() ? not_a_number<double>
                                               : frame.spreading(ray.q, ray.out_of_plane, offset, receiver.z),
                     .caustics = ray.caustics + frame.axial_caustics(offset),
                     .t_star = ray.t_star,
                     .bounce = {frame.survey_x(ray.bounce.x), frame.survey_z(ray.bounce.z)}};
  arrival.launch.stop_time = ray.time + ray.delay;

  // Energy flows along the tube: amplitude^2 * density * velocity * area is constant between interfaces.
  const physics::Launch& launch = arrival.launch;
  const physics::Wave first_wave = survey.phases[launch.phase].wave;
  const survey::Station shot = {launch.x, launch.z,
                                fan.over_shot ? model.layer_at(launch.x, launch.z) : launch.layer};
  const int last_layer =
      ray.from_above ? layer_over(model, receiver.layer, receiver.x, receiver.z).value_or(0) : receiver.layer;
  const physics::Elastic at_shot = elastic_at(model, shot.layer, shot.x, shot.z);
  const physics::Elastic at_start =
      !fan.over_shot ? at_shot : elastic_at(model, launch.layer, shot.x, shot.z);
  const physics::Elastic at_end = elastic_at(model, last_layer, receiver.x, receiver.z);
  const physics::Elastic at_receiver =
      !ray.from_above ? at_end : elastic_at(model, receiver.layer, receiver.x, receiver.z);
  const double gain = std::sqrt(impedance(at_start, first_wave) / impedance(at_end, ray.wave));
  arrival.amplitude = ray.scattering.product * (gain / arrival.spreading);
  if (ray.from_above) {
    arrival.amplitude =
        arrival.amplitude * transmission(model, receiver, at_end, at_receiver, ray.wave, {ray.px, ray.pz});
  }
  if (fan.over_shot) {  // by reciprocity, which weighs each end by density * velocity^2
    const double weight = square(impedance(at_shot, first_wave) / impedance(at_start, first_wave)) *
                          at_start.density / at_shot.density;
    arrival.amplitude =
        arrival.amplitude * weight *
        transmission(model, shot, at_start, at_shot, first_wave, physics::direction_of(launch.angle));
  }
  for (int i = 0; i < arrival.caustics % 4; ++i)
    arrival.amplitude = {arrival.amplitude.im, -arrival.amplitude.re};  // times -i

  if (survey.output.seismograms) {
    arrival.recorded =
        component_factor(survey.output.seismograms->component,
                         {ray.wave, arrival.px, arrival.pz, ray.scattering.sv_sign}, at_shot, at_receiver);
  }
  return arrival;
}

}  // namespace raytrace::products
