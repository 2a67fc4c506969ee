#include "products/fan_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "products/seabed.hpp"
#include "trace/ray_set.hpp"
#include "trace/scene.hpp"

namespace raytrace::products {
namespace {

constexpr double first_spacing = 2;  // degrees; the multiples of 90 are among the first rays
/// A node on the last ray of a limited fan is thus inside a tube.
constexpr double angle_margin = 0.005;

/// low, high and the multiples of `spacing` between them.
std::vector<double> spanning(double low, double high, double spacing) {
  std::vector<double> values = {low};
  for (double i = std::floor(low / spacing) + 1; i * spacing < high; ++i) values.push_back(i * spacing);
  values.push_back(high);
  return values;
}

/// Nodes lie at most a ray spacing apart, and closer where rays bend sharply.
double node_interval(const survey::Survey& survey) {
  const model::Scales scales = trace::scales_of(survey);
  const double crossing = survey.trace.ray_spacing / scales.fastest;
  const double interval = std::clamp(0.2 / scales.steepest, crossing / 4, crossing);
  const double step = survey.trace.step;
  return interval < step ? interval : std::floor(interval / step) * step;
}

/// Fans run a little past max_time, so that their last tubes cover all that arrives by then.
double stop_time(const survey::Survey& survey) {
  const double max_time = survey.trace.max_time;
  return max_time + std::min(2 * survey.trace.ray_spacing / trace::scales_of(survey).slowest, max_time / 2);
}

/// About the most nodes that a ray has at even times.
int timed_nodes(const survey::Survey& survey) {
  const model::Model& model = survey.model;
  const model::Scales scales = trace::scales_of(survey);
  const double seconds =
      std::min(stop_time(survey), 2 * (model.width + model.height) / (scales.slowest + scales.fastest));
  return static_cast<int>(std::min(seconds / node_interval(survey), 1e5)) + 1;
}

int likely_nodes(const survey::Survey& survey) {
  return timed_nodes(survey) + 4 * static_cast<int>(survey.model.units.size()) + 3;
}

/// Rays part exponentially in a rough model, so no number would be enough there. This one keeps a fan's
/// nodes under 2 GB. It may not depend on --memory, since it decides the result.
int most_rays_a_fan(const survey::Survey& survey) {
  return std::min(1 << 17, (1 << 25) / timed_nodes(survey));
}

/// Whether rays must carry their spreading and amplitude.
bool needs_dynamics(const survey::Survey& survey) {
  if (survey.output.arrivals) return true;
  const survey::Tables& tables = *survey.output.tables;
  const auto is_dynamic = [](const std::string& field) { return field != "t" && field != "angle"; };
  return tables.strongest || std::any_of(tables.fields.begin(), tables.fields.end(), is_dynamic);
}

}  // namespace

kernels::Gauge gauge_of(const survey::Survey& survey) {
  return {static_cast<float>(survey.trace.ray_spacing), static_cast<float>(1e-5 * survey.model.size())};
}

bool inserts_rays(const survey::Survey& survey) {
  const auto direct = [](const survey::Phase& phase) { return phase.events.empty(); };
  return !needs_dynamics(survey) && survey.trace.precision == survey::Precision::float32 &&
         survey.model.layers.size() == 1 && std::all_of(survey.phases.begin(), survey.phases.end(), direct) &&
         node_interval(survey) >= survey.trace.step;
}

double FanSearch::likely_bytes(const survey::Survey& survey) {
  return 30 * survey.model.size() / survey.trace.ray_spacing * likely_nodes(survey) * sizeof(kernels::Node);
}

FanSearch::FanSearch(const trace::Batch& batch)
    : batch_(batch),
      survey_(batch.run.survey),
      dynamic_(needs_dynamics(survey_)),
      inserts_(inserts_rays(survey_)),
      interval_(node_interval(survey_)),
      room_(likely_nodes(survey_)) {
  const auto [low, high] = survey_.angles_to_search();
  for (int shot = 0; shot < batch.count; ++shot) {
    for (int phase = 0; phase < std::ssize(survey_.phases); ++phase) {
      physics::Launch launch = trace::launch_of(batch.run, batch.first + shot, phase);
      launch.stop_time = stop_time(survey_);
      const kernels::Fan fan = {launch, shot, survey_.model.size() * radians_per_degree, low, high};
      open_angles(fan);
      open_over_shot(fan);
    }
  }
}

void FanSearch::run(const Consumer& consume) {
  while (!open_.empty()) {
    if (placed_fans_.size() < std::ssize(fans_)) placed_fans_ = trace::Buffer(batch_.queue, fans_);
    trace_new_rays();

    std::vector<kernels::Tube> tubes;
    tubes.reserve(open_.size());
    for (const OpenTube& tube : open_) {
      const int node = tube.first_node;
      tubes.push_back({node_of(tube.a, node), node_of(tube.b, node), nullptr,
                       tube.joint ? node_of(*tube.joint, node) : nullptr, tube.from, tube.to, tube.fan,
                       tube.squeezes});
    }

    const trace::Buffer accepted(batch_.queue, split_or_accept(tubes, judge(tubes)));
    consume(placed_fans(), accepted.data(), static_cast<int>(accepted.size()));
    release_unused_rounds();
  }
}

void FanSearch::open_fan(const kernels::Fan& fan, const std::vector<double>& parameters) {
  const auto index = static_cast<int>(fans_.size());
  fans_.push_back(fan);
  rays_left_.push_back(most_rays_a_fan(survey_));
  RayId last = add_ray({parameters[0], index});
  for (std::size_t i = 1; i < parameters.size(); ++i) {
    const RayId next = add_ray({parameters[i], index});
    open_.push_back({std::exchange(last, next), next, parameters[i - 1], parameters[i], index, 0});
  }
}

void FanSearch::open_angles(const kernels::Fan& fan) {
  const double margin = fan.high - fan.low >= 360 || fan.over_shot ? 0 : angle_margin;
  open_fan(fan, spanning(fan.low - margin, fan.high + margin, first_spacing));
}

/// For a shot on an interface: the rays above it that are past the critical angle (seabed.hpp).
void FanSearch::open_over_shot(kernels::Fan fan) {
  const model::Model& model = survey_.model;
  const physics::Launch shot = fan.launch;
  const survey::Phase& phase = survey_.phases[shot.phase];
  const std::optional<int> over = layer_over(model, shot.layer, shot.x, shot.z);
  if (!over) return;
  const auto happens_here = [&](const physics::Event& event) {
    return event.action == physics::Action::transmit && event.unit > model.layers[*over].unit &&
           event.unit <= model.layers[shot.layer].unit;
  };
  const double sine = model.velocity(phase.wave, *over, shot.x, shot.z) /
                      model.velocity(phase.wave, shot.layer, shot.x, shot.z);
  if (!(sine > 0 && sine < 1) || (!phase.events.empty() && happens_here(phase.events[0]))) return;

  const physics::Contact<double> contact = contact_over(model, shot.layer, shot.x);
  const double up = std::atan2(contact.ez, -contact.ex) / radians_per_degree;
  const double critical = std::asin(sine) / radians_per_degree;
  const auto [low, high] = std::pair(fan.low, fan.high);
  fan.launch.layer = *over;
  fan.over_shot = true;
  for (double turn = 360 * std::floor(low / 360 - 1); turn < high + 360; turn += 360) {
    for (const auto& [from, to] : {std::pair(-90.0, -critical), std::pair(critical, 90.0)}) {
      fan.low = std::max(low, turn + up + from);
      fan.high = std::min(high, turn + up + to);
      if (fan.low < fan.high) open_angles(fan);
    }
  }
}

/// The head waves of a critical ray are a fan of their own, in the time that they spend on the refractor.
void FanSearch::open_head_waves(const OpenTube& critical) {
  const model::Scales scales = trace::scales_of(survey_);
  kernels::Fan fan = fans_[critical.fan];
  fan.launch.angle = (critical.from + critical.to) / 2;
  fan.launch.glide = 0;
  fan.reach = scales.fastest;
  const double longest =
      std::min(fan.launch.stop_time, 2 * (survey_.model.width + survey_.model.height) / scales.slowest);
  open_fan(fan,
           spanning(0, longest, std::max(2 * survey_.trace.ray_spacing / scales.fastest, longest / 1000)));
}

FanSearch::RayId FanSearch::add_ray(const kernels::FanRay& ray) {
  new_rays_.push_back(ray);
  return {static_cast<int>(rounds_.size()), static_cast<int>(new_rays_.size()) - 1, ray.first_node};
}

const kernels::Node* FanSearch::node_of(RayId ray, int node) const {
  const Round& round = rounds_[ray.round];
  return round.nodes.data() + std::int64_t{ray.index} * round.room + (node - ray.first_node);
}

void FanSearch::trace_new_rays() {
  const trace::Buffer rays(batch_.queue, new_rays_);
  const auto count = static_cast<int>(new_rays_.size());
  const auto steps_a_node = static_cast<int>(std::lround(interval_ / survey_.trace.step));
  for (;; room_ *= 2) {
    Round round = {{batch_.queue, std::int64_t{count} * room_}, room_};
    const auto cramped = trace::zeros<int>(batch_.queue, 1);
    const auto trace_as = [&]<class Job>(Job job) {
      job = {placed_fans(), rays.data(),        static_cast<typename Job::T>(interval_),
             steps_a_node,  round.nodes.data(), room_,
             cramped.data()};
      return batch_.queue.trace(batch_.run.scene.tracing(job, stop_time(survey_)), count);
    };
    const std::int64_t steps = dynamic_   ? trace_as(kernels::FanJob<physics::Dynamic<double>>())
                               : inserts_ ? trace_as(kernels::FanJob<physics::Kinematic<float>>())
                                          : trace_as(kernels::FanJob<physics::Kinematic<double>>());
    if (cramped.read()[0] > 0) continue;
    steps_ += steps;
    for (const kernels::FanRay& ray : new_rays_) steps_ -= std::int64_t{ray.first_node} * steps_a_node;
    rounds_.push_back(std::move(round));
    new_rays_.clear();
    return;
  }
}

std::vector<kernels::Verdict> FanSearch::judge(const std::vector<kernels::Tube>& tubes) const {
  const trace::Buffer placed(batch_.queue, tubes);
  const auto verdicts = trace::zeros<kernels::Verdict>(batch_.queue, placed.size());
  batch_.queue.run({kernels::JudgeTubes{placed_fans(), placed.data(), gauge_of(survey_), dynamic_, inserts_,
                                        verdicts.data()}},
                   static_cast<int>(placed.size()));
  return verdicts.read();
}

std::vector<kernels::Tube> FanSearch::split_or_accept(const std::vector<kernels::Tube>& tubes,
                                                      std::vector<kernels::Verdict> verdicts) {
  const std::vector<OpenTube> judged = std::exchange(open_, {});
  // A fan that cannot afford all the splits of a round gets none, so that the order of tubes decides nothing.
  for (std::size_t i = 0; i < judged.size(); ++i) rays_left_[judged[i].fan] -= verdicts[i].pieces - 1;

  std::vector<kernels::Tube> accepted;
  for (std::size_t i = 0; i < judged.size(); ++i) {
    const OpenTube& tube = judged[i];
    const kernels::Verdict& verdict = verdicts[i];
    const double digits = 4 * epsilon<double> * std::max({std::abs(tube.from), std::abs(tube.to), 1.0});
    if (verdict.pieces > 1 && rays_left_[tube.fan] >= 0 && tube.to - tube.from > digits) {
      split(tube, verdict);
      if (verdict.narrow_for > 0 || tube.joint)
        accepted.emplace_back(tubes[i]).stop = tubes[i].a + verdict.narrow_for;
      continue;
    }
    accepted.push_back(tubes[i]);
    if (verdict.pieces > 1 && !verdict.squeezed) ++unresolved_;
    if (verdict.critical && !fans_[tube.fan].glides()) open_head_waves(tube);
  }
  return accepted;
}

void FanSearch::split(const OpenTube& tube, const kernels::Verdict& verdict) {
  OpenTube piece = tube;
  piece.first_node += verdict.narrow_for;
  piece.joint = std::nullopt;
  const kernels::Node* a = node_of(tube.a, piece.first_node);
  const kernels::Node* b = node_of(tube.b, piece.first_node);
  piece.squeezes += verdict.squeezed ? 1 : 0;
  for (int i = 1; i <= verdict.pieces; ++i) {
    const bool last = i == verdict.pieces;
    piece.to = last ? tube.to : tube.from + (tube.to - tube.from) * i / verdict.pieces;
    piece.b = last ? tube.b : add_ray({piece.to, tube.fan, piece.first_node, a, b, 1.0 * i / verdict.pieces});
    open_.push_back(piece);
    piece.a = piece.b;
    piece.from = piece.to;
    if (piece.first_node > 0) piece.joint = tube.a;
  }
}

void FanSearch::release_unused_rounds() {
  std::vector<bool> used(rounds_.size() + 1);
  for (const OpenTube& tube : open_) used[tube.a.round] = used[tube.b.round] = true;
  for (std::size_t round = 0; round < rounds_.size(); ++round) {
    if (!used[round]) rounds_[round].nodes = {};
  }
}

}  // namespace raytrace::products
