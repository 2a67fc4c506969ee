#include "products/arrival_physics.hpp"

#include <cmath>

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
  const physics::Elastic at_shot = elastic_at(model, fan.launch.layer, fan.launch.x, fan.launch.z);
  const physics::Elastic at_receiver = elastic_at(model, receiver.layer, receiver.x, receiver.z);
  const double gain =
      std::sqrt(impedance(at_shot, survey.phases[fan.launch.phase].wave) / impedance(at_receiver, ray.wave));
  arrival.amplitude = ray.scattering.product * (gain / arrival.spreading);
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
