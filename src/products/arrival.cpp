#include "products/arrival.hpp"

#include <cmath>

#include "model/interfaces.hpp"
#include "physics/media/layered/layers.hpp"
#include "products/seismogram.hpp"

namespace raytrace::products {
namespace {

/// The true rock, where the earth has been flattened.
physics::Elastic elastic_at(const model::Model& model, int layer, const Vec<double, 2>& position) {
  const model::Block& block = model.block_at(layer, position.x);
  const physics::Elastic flat =
      physics::Block<double>{0, 0, block.vp.view, block.vs.view, block.density.view}.elastic_at(position);
  const double shrink = model.frame.shrink(position.z);
  return {flat.vp * shrink, flat.vs * shrink, flat.density};
}

double impedance(const physics::Elastic& rock, physics::Wave wave) { return rock.density * rock.speed(wave); }

/// The rock at one end of a ray: that of the station, and that which the ray is in. They differ for a station
/// on an interface and a ray that is past the critical angle above it (model/interfaces.hpp).
struct RayEnd {
  physics::Elastic station, ray;
  physics::InterfaceBasis<double> top;

  RayEnd(const model::Model& model, const Vec<double, 2>& position, int station_layer, int ray_layer)
      : station(elastic_at(model, station_layer, position)),
        ray(ray_layer == station_layer ? station : elastic_at(model, ray_layer, position)),
        top(model::basis_of_top(model, station_layer, position.x)) {}

  /// The coefficient into the station's layer for a wave that goes in some direction just above it.
  Complex<double> transmission(physics::Wave wave, const Vec<double, 2>& direction) const {
    const double sine = top.along(direction) / std::hypot(direction.x, direction.z);
    return physics::coefficient(ray, station, std::abs(sine) * ray.density / impedance(ray, wave), wave, wave,
                                false);
  }
};

}  // namespace

Arrival arrival_of(const survey::Survey& survey, int shot, const search::TwoPointRay& found) {
  const auto& [fan, ray, receiver] = found;
  const model::Model& model = survey.model;
  const physics::Frame& frame = model.frame;
  const double shrink = frame.shrink(receiver.position.z);
  const double offset = receiver.position.x - fan.launch.position.x;

  Arrival arrival = {.launch = fan.at(ray.parameter),
                     .shot = shot,
                     .receiver = receiver.index,
                     .miss = ray.miss * shrink,
                     .slowness = ray.slowness / shrink,
                     .spreading = fan.of_head_waves()
                                      ? not_a_number<double>
                                      : frame.spreading(ray.Q, ray.out_of_plane, offset, receiver.position.z),
                     .kmah = ray.kmah + frame.axial_caustics(offset),
                     .t_star = ray.t_star,
                     .bounce = {frame.survey_x(ray.bounce.x), frame.survey_z(ray.bounce.z)}};
  arrival.launch.stop_time = ray.time_abreast();

  const physics::Launch<2>& launch = arrival.launch;
  const physics::Wave first_wave = survey.phases[launch.phase].wave;
  const int last_layer = ray.from_above
                             ? model::layer_over(model, receiver.layer, receiver.position).value_or(0)
                             : receiver.layer;
  const RayEnd start(model, launch.position, fan.over_shot ? model.layer_at(launch.position) : launch.layer,
                     launch.layer);
  const RayEnd end(model, receiver.position, receiver.layer, last_layer);

  // Energy flows along the tube: amplitude^2 * density * velocity * area is constant between interfaces.
  Complex<double>& amplitude = arrival.amplitude;
  const double by_impedance = std::sqrt(impedance(start.ray, first_wave) / impedance(end.ray, ray.wave));
  amplitude = ray.scattering.product * (by_impedance / arrival.spreading);
  if (ray.from_above) amplitude = amplitude * end.transmission(ray.wave, ray.slowness);
  if (fan.over_shot) {  // by reciprocity, which weighs each end by density * velocity^2
    const double weight = square(impedance(start.station, first_wave) / impedance(start.ray, first_wave)) *
                          start.ray.density / start.station.density;
    amplitude = amplitude * weight * start.transmission(first_wave, physics::direction_of(launch));
  }
  for (int i = 0; i < arrival.kmah % 4; ++i) amplitude = {amplitude.im, -amplitude.re};  // times -i

  if (survey.output.seismograms) {
    arrival.recorded =
        component_factor(survey.output.seismograms->component,
                         {ray.wave, arrival.slowness, ray.scattering.sv_sign}, start.station, end.station);
  }
  return arrival;
}

std::optional<Arrival> arrival_at_shot(const survey::Survey& survey, int shot, physics::Launch<2> launch,
                                       const survey::Station& receiver) {
  const model::Model& model = survey.model;
  const survey::Phase& phase = survey.phases[launch.phase];
  if (!phase.events.empty() || taxicab_norm(receiver.position - launch.position) > model.rounding())
    return std::nullopt;
  const double velocity = model.velocity(phase.wave, launch.layer, launch.position);
  if (!(velocity > 0)) return std::nullopt;
  launch.stop_time = 0;
  return Arrival{.launch = launch,
                 .shot = shot,
                 .receiver = receiver.index,
                 .slowness = {0, 1 / (velocity * model.frame.shrink(receiver.position.z))}};
}

}  // namespace raytrace::products
