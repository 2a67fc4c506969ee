#include "products/tables.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "products/fan_search.hpp"
#include "trace/scene.hpp"

namespace raytrace::products {
namespace {

/// See kernels::TableAxis. Each node moves by `hair`, or by `step` if it must `always` or is on an edge.
std::vector<double> probes_of(const std::vector<double>& nodes, double edge, double hair, double step,
                              bool always) {
  std::vector<double> probes;
  for (const double node : nodes) {
    const double moved = node + (always ? step : 0);
    const double probe =
        node < 0 || node > edge ? node + (node < 0 ? -step : step) : std::clamp(moved, step, edge - step);
    probes.push_back(probe + hair);
  }
  return probes;
}

/// The index of the line at a position, if there is one.
std::optional<std::int64_t> line_at(const std::vector<double>& lines, double position, double rounding) {
  const auto found = std::lower_bound(lines.begin(), lines.end(), position - rounding);
  if (found == lines.end() || *found > position + rounding) return std::nullopt;
  return found - lines.begin();
}

}  // namespace

TablePlan::TablePlan(const survey::Survey& survey) : mesh(survey.model, survey.output.tables->nodes) {
  const model::Model& model = survey.model;
  const survey::Tables& wanted = *survey.output.tables;
  const double fine = gauge_of(survey).fine;
  const bool has_interfaces = model.units.size() > 1 || model.layers[0].top.steepest > 0;
  x_probes = probes_of(mesh.x, model.width, 1e-10 * pi * model.size(), fine, false);
  z_probes = probes_of(mesh.z, model.height, 1e-9 * std::sqrt(2.0) * model.size(), fine, has_interfaces);

  constexpr const char* names[] = {"t", "angle", "spreading", "kmah"};
  for (const bool strongest : {false, true}) {
    if (!(strongest ? wanted.strongest : wanted.first)) continue;
    for (int i = 0; i < std::ssize(names); ++i) {
      if (std::count(wanted.fields.begin(), wanted.fields.end(), names[i]) == 0) continue;
      const auto field = static_cast<kernels::TableField>(i);
      tables.push_back(
          {std::string(strongest ? "tables/strongest/" : "tables/first/") + names[i], field, strongest});
    }
  }

  for (const survey::Phase& phase : survey.phases) {
    std::optional<Eikonal>& eikonal = eikonals[static_cast<int>(phase.wave)];
    if (wanted.fill && phase.events.empty() && !eikonal) eikonal.emplace(model, phase.wave);
  }
}

Tables::Tables(const trace::Batch& batch, const TablePlan& plan)
    : batch_(batch),
      plan_(plan),
      phases_(std::ssize(batch.run.survey.phases)),
      places_(batch.count * phases_ * plan.nodes()),
      x_probes_(batch.queue, plan.x_probes),
      z_probes_(batch.queue, plan.z_probes),
      x_(batch.queue, plan.mesh.x),
      z_(batch.queue, plan.mesh.z),
      counts_(trace::zeros<unsigned>(batch.queue, places_)),
      entries_(batch.queue, places_ * std::ssize(plan.tables)) {
  entries_.fill_bytes(0xFF);
}

void Tables::paint(const kernels::Fan* fans, const kernels::Tube* tubes, int count) const {
  const survey::Survey& survey = batch_.run.survey;
  kernels::Canvas canvas = {
      {x_probes_.ruler, x_.data()}, {z_probes_.ruler, z_.data()}, static_cast<int>(phases_), counts_.data()};
  for (const TablePlan::Table& table : plan_.tables) {
    canvas.tables[canvas.table_count] = {entries_.data() + canvas.table_count * places_, table.field,
                                         table.strongest};
    ++canvas.table_count;
  }
  batch_.queue.run({kernels::PaintTables{fans, tubes, gauge_of(survey), canvas, survey.model.frame,
                                         survey.trace.max_time}},
                   count);
}

void Tables::put() const {
  mark_shots();
  batch_.out.put_pieces<std::uint16_t>(
      "tables/count", places_, [&](std::int64_t first, std::span<std::uint16_t> out) {
        const trace::Buffer<std::uint16_t> narrow(batch_.queue, std::ssize(out));
        batch_.queue.run(
            {kernels::FinishTable{.counts = counts_.data() + first, .narrow_counts = narrow.data()}},
            static_cast<int>(out.size()));
        narrow.read(0, out);
      });
  for (std::size_t i = 0; i < plan_.tables.size(); ++i) {
    const TablePlan::Table& table = plan_.tables[i];
    if (batch_.run.survey.output.tables->fill && table.field == kernels::TableField::t && !table.strongest) {
      put_filled(i);
    } else {
      batch_.out.put_pieces<float>(
          table.path, places_, [&](std::int64_t first, std::span<float> out) { read_values(i, first, out); });
    }
  }
}

/// A node on the shot has a direct arrival of no length, whichever way the fan points.
void Tables::mark_shots() const {
  const survey::Survey& survey = batch_.run.survey;
  for (std::int64_t table = 0; table < batch_.count * phases_; ++table) {
    const survey::Phase& phase = survey.phases[table % phases_];
    const survey::Station shot = survey.shot(batch_.run.shard.shot(batch_.first + table / phases_));
    const auto ix = line_at(plan_.mesh.x, shot.x, survey.model.rounding());
    const auto iz = line_at(plan_.mesh.z, shot.z, survey.model.rounding());
    if (!ix || !iz || !phase.events.empty() ||
        !(survey.model.velocity(phase.wave, shot.layer, shot.x, shot.z) > 0))
      continue;
    const std::int64_t place = table * plan_.nodes() + *ix * std::ssize(plan_.mesh.z) + *iz;
    counts_.write(place, std::array{std::max(counts_.read(place, 1)[0], 1U)});
    for (std::int64_t i = 0; i < std::ssize(plan_.tables); ++i)
      entries_.write(i * places_ + place, std::array{kernels::Entry::pack(0, 0)});
  }
}

void Tables::read_values(std::size_t table, std::int64_t first, std::span<float> values) const {
  const trace::Buffer<float> stripped(batch_.queue, std::ssize(values));
  const kernels::Word* entries = entries_.data() + static_cast<std::int64_t>(table) * places_ + first;
  batch_.queue.run({kernels::FinishTable{.entries = entries, .values = stripped.data()}},
                   static_cast<int>(values.size()));
  stripped.read(0, values);
}

void Tables::put_filled(std::size_t table) const {
  const trace::Run& run = batch_.run;
  const std::int64_t nodes = plan_.nodes();
  // A GPU has few workers, so each uses the idle cores.
  const std::int64_t together =
      run.on_host()
          ? 1
          : std::clamp<std::int64_t>(static_cast<std::int64_t>(run.worker_bytes()) / (12 * nodes), 1, 32);
  for (std::int64_t first = 0; first < batch_.count * phases_; first += together) {
    const std::int64_t count = std::min(together, batch_.count * phases_ - first);
    std::vector<float> traced(count * nodes);
    read_values(table, first * nodes, traced);
    std::vector<double> times(traced.begin(), traced.end());
    parallel_for(count, 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) {
        const survey::Phase& phase = run.survey.phases[(first + i) % phases_];
        if (!phase.events.empty()) continue;
        const survey::Station shot = run.survey.shot(run.shard.shot(batch_.first + (first + i) / phases_));
        plan_.eikonals[static_cast<int>(phase.wave)]->fill(shot, plan_.mesh.x, plan_.mesh.z,
                                                           std::span(times).subspan(i * nodes, nodes));
      }
    });
    batch_.out.put(plan_.tables[table].path, times);
  }
}

}  // namespace raytrace::products
