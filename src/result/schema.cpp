#include "result/schema.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "physics/status.hpp"
#include "result/older_versions.hpp"
#include "result/schema_inversion.hpp"
#include "result/schema_residuals.hpp"
#include "result/schema_setting.hpp"
#include "result/schema_sizes.hpp"

namespace raytrace::result {
namespace {

/// One quantity of a group whose columns all have the same shape.
struct Quantity {
  std::string name;
  Type type;
  std::string units;
  std::string meaning;
  bool is_3d_only = false;
};

Quantity in_3d(Quantity quantity) {
  quantity.is_3d_only = true;
  return quantity;
}

Quantity azimuth_as(Type type) {
  return in_3d({"azimuth", type, "degree", "take-off azimuth from +y toward +x"});
}

/// What the columns of such a group share.
Column shape(Role role, std::vector<Dimension> dimensions, std::string key = {}, const RowGuess& rows = {}) {
  constexpr double most = 1e18;  // a guess may overflow an integer
  const auto whole = [most](double count) { return static_cast<std::int64_t>(std::min(count, most)); };
  return {.role = role,
          .dimensions = std::move(dimensions),
          .key = std::move(key),
          .likely_rows = whole(rows.likely),
          .most_rows = whole(rows.most)};
}

class Schema {
 public:
  Schema(const survey::Survey& survey, const Shard& shard)
      : survey_(survey),
        shard_(shard),
        shots_(shard.shots_among(survey.shots.size())),
        real_(real_type(survey)),
        length_(length_unit(survey)),
        is_3d_(survey.model.is_3d()),
        layout_(setting_of(survey)) {}

  Layout build() && {
    const survey::Output& output = survey_.output;
    add_rays();
    if (output.arrivals) add_arrivals(*output.arrivals);
    if (survey_.picks) add_residuals(layout_, survey_);
    if (output.tables) add_tables(*output.tables);
    if (output.illumination) add_illumination(output.illumination->edges);
    if (output.sensitivity) add_sensitivity(*output.sensitivity);
    if (output.seismograms) add_seismograms(*output.seismograms);
    return std::move(layout_);
  }

 private:
  Column& add(const std::string& group, Column column, const Quantity& quantity) {
    column.path = group + "/" + quantity.name;
    column.type = quantity.type;
    column.units = quantity.units;
    column.meaning = quantity.meaning;
    return layout_.columns.emplace_back(std::move(column));
  }

  void add_all(const std::string& group, const Column& like, const std::vector<Quantity>& quantities) {
    for (const Quantity& quantity : quantities) {
      if (is_3d_ || !quantity.is_3d_only) add(group, like, quantity);
    }
  }

  void add_chosen(const std::string& group, const Column& like, const std::vector<Quantity>& quantities,
                  const std::vector<std::string>& chosen) {
    for (const Quantity& quantity : quantities) {
      if (std::count(chosen.begin(), chosen.end(), quantity.name) > 0) add_all(group, like, {quantity});
    }
  }

  /// Rounding to float32 moves a position by up to 2^-24 of itself; it may take a quarter of the 1e-6 of the
  /// model's size that is promised.
  Type position_type(double first, double last) const {
    const physics::Frame& frame = survey_.model.frame;
    const double size = std::max(
        {survey_.model.width, survey_.model.breadth, frame.survey_z(survey_.model.height) - frame.z0});
    constexpr double float32_rounding = 0x1p-24;
    constexpr double allowed = 0.25e-6;
    return float32_rounding * std::max(std::abs(first), std::abs(last)) <= allowed * size ? real_ : Type::f64;
  }

  std::string px_meaning() const { return is_3d_ ? "slowness along x" : "horizontal slowness"; }

  std::vector<Quantity> ray_state(const std::string& where) const {
    const physics::Frame& frame = survey_.model.frame;
    return {{"t", real_, "s", "time" + where},
            {"x", position_type(frame.x0, frame.survey_x(survey_.model.width)), length_,
             x_meaning(survey_) + where},
            in_3d({"y", position_type(frame.y0, frame.survey_y(survey_.model.breadth)), length_,
                   y_meaning + where}),
            {"z", position_type(frame.z0, frame.survey_z(survey_.model.height)), length_, "depth" + where},
            {"px", real_, "s/" + length_, px_meaning() + where},
            in_3d({"py", real_, "s/" + length_, "slowness along y" + where}),
            {"pz", real_, "s/" + length_, "downward slowness" + where}};
  }

  /// The samples in `group` of the rays that are the rows of `owner`.
  void add_paths(const std::string& owner, const Column& row, const RowGuess& rays, const std::string& group,
                 const std::string& dimension, const survey::Paths& paths) {
    Column& start = add(owner, row, {"path_start", Type::i64, "1", "first row in /" + group});
    start.role = Role::offsets;
    start.of = dimension;
    add(owner, row, {"path_count", Type::i64, "1", "rows in /" + group});
    const RowGuess samples = guess_samples(survey_, paths, rays);
    add_chosen(group, shape(Role::slices, {{dimension, Dimension::growing}}, {}, samples), ray_state(""),
               paths.fields);
  }

  void add_rays() {
    const std::int64_t rays = shots_ * survey_.rays_per_shot();
    const Column row = shape(Role::by_shot, {{"ray", rays}}, "rays/shot");
    add_all("rays", row,
            {{"shot", Type::i32, "1", "shot number"},
             {"phase", Type::u16, "1", "phase number"},
             {"angle", Type::f64, "degree", "take-off angle from straight down"},
             azimuth_as(Type::f64),
             {"drift", real_, "1", "abs(v abs(p) - 1) at the end"}});
    add_all("rays", row, ray_state(" at the end"));
    add("rays", row, {"status", Type::u8, "1", "why the ray ended"})
        .flags.assign(physics::status_names, is_3d_ ? std::end(physics::status_names)
                                                    : physics::status_names + physics::statuses_in_2d);
    const auto count = static_cast<double>(rays);
    if (survey_.output.paths)
      add_paths("rays", row, {count, count}, "paths", "sample", *survey_.output.paths);
  }

  void add_arrivals(const survey::Arrivals& arrivals) {
    const RowGuess rows = guess_arrivals(survey_, shots_);
    const Column row = shape(Role::by_shot, {{"arrival", Dimension::growing}}, "arrivals/shot", rows);
    add_all("arrivals", row,
            {{"shot", Type::i32, "1", "shot number"},
             {"receiver", Type::i32, "1", "receiver number"},
             {"phase", Type::u16, "1", "phase number"},
             {"t", Type::f64, "s", "traveltime"},
             {"angle", Type::f64, "degree", "take-off angle from straight down"},
             azimuth_as(Type::f64),
             {"px", Type::f64, "s/" + length_, px_meaning() + " at the receiver"},
             in_3d({"py", Type::f64, "s/" + length_, "slowness along y at the receiver"}),
             {"pz", Type::f64, "s/" + length_, "downward slowness at the receiver"},
             {"miss", Type::f64, length_, "distance from the ray to the receiver"},
             {"spreading", Type::f64, length_, "geometrical spreading of a point source"},
             {"kmah", Type::i32, "1", "caustics passed"},
             {"amplitude", Type::f64, "1/" + length_, "displacement for a source of 1 at unit distance"},
             {"phase_shift", Type::f64, "degree", "phase of the displacement"},
             {"t_star", Type::f64, "s", "integral of dt / q"},
             {"bounce_x", Type::f64, length_, x_meaning(survey_) + " of the first reflection point"},
             in_3d({"bounce_y", Type::f64, length_, "y coordinate of the first reflection point"}),
             {"bounce_z", Type::f64, length_, "depth of the first reflection point"},
             {"incidence", Type::f64, "degree", "angle from the normal at the first reflection"},
             {"coefficient", Type::f64, "1", "modulus of the first reflection's coefficient"}});
    if (arrivals.paths) {
      add_paths("arrivals", row, rows, "arrival_paths", "arrival_sample", survey_.output.arrival_paths);
    }
  }

  /// The shots of this shard, as the first axis of a group.
  Dimension add_shot_axis(const std::string& group) {
    Column& axis = layout_.columns.emplace_back(index_column(group + "/shot", shots_));
    axis.role = Role::by_shot;
    axis.key = axis.path;
    axis.read_row = [shard = shard_](std::int64_t row, std::span<double> out) {
      out[0] = static_cast<double>(shard.shot(row));
    };
    return axis.dimensions.front();
  }

  Dimension add_axis(Column axis) { return layout_.columns.emplace_back(std::move(axis)).dimensions.front(); }

  Dimension add_length_axis(const std::string& path, const std::string& meaning,
                            const survey::Sequence& values) {
    return add_axis(
        axis_column(path, values.count, length_, meaning, [&values](auto i) { return values[i]; }));
  }

  /// Stores the edges of cells along one axis, and their centres.
  Dimension add_cells(const std::string& path, const std::string& meaning, const survey::Sequence& edges) {
    add_length_axis(path + "_edges", meaning + " of the cells' edges", edges);
    return add_axis(axis_column(path, edges.count - 1, length_, meaning + " of the cells' centres",
                                [&edges](auto i) { return (edges[i] + edges[i + 1]) / 2; }));
  }

  std::vector<Dimension> add_cells(const std::string& group, const survey::Mesh& edges) {
    std::vector<Dimension> axes = {add_cells(group + "/x", x_meaning(survey_), edges.x)};
    if (is_3d_) axes.push_back(add_cells(group + "/y", y_meaning, edges.y));
    axes.push_back(add_cells(group + "/z", "depth", edges.z));
    return axes;
  }

  void add_tables(const survey::Tables& tables) {
    std::vector<Dimension> axes = {add_shot_axis("tables"),
                                   add_axis(index_column("tables/phase", std::ssize(survey_.phases))),
                                   add_length_axis("tables/x", x_meaning(survey_), tables.nodes.x)};
    if (is_3d_) axes.push_back(add_length_axis("tables/y", y_meaning, tables.nodes.y));
    axes.push_back(add_length_axis("tables/z", "depth", tables.nodes.z));
    const Column node = shape(Role::by_shot, axes, "tables/shot");
    const std::vector<Quantity> quantities = {
        {"t", real_, "s", "traveltime"},
        {"angle", real_, "degree", "take-off angle from straight down"},
        azimuth_as(real_),
        {"spreading", real_, length_, "geometrical spreading of a point source"},
        {"kmah", Type::f32, "1", "caustics passed"},
        {"amplitude", real_, "1/" + length_, "displacement for a source of 1 at unit distance"}};
    if (tables.method == survey::Method::rays)
      add("tables", node, {"count", Type::u16, "1", "rays that reach the node"});
    if (tables.first) add_chosen("tables/first", node, quantities, tables.fields);
    if (tables.strongest) add_chosen("tables/strongest", node, quantities, tables.fields);
  }

  void add_illumination(const survey::Mesh& edges) {
    const Column cell = shape(Role::sum, add_cells("illumination", edges));
    add_all("illumination", cell,
            {{"hits", Type::i64, "1", "entries of rays into the cell"},
             {"length_quanta", Type::i64, "1", "length as an exact sum of quanta"}});
    Column& length =
        add("illumination", cell, {"length", Type::f64, length_, "summed length of rays in the cell"});
    length.role = Role::scaled;
    length.of = "illumination/length_quanta";
    // Whole quanta add up the same in any order. This size is finer than a float32 ray, and leaves an int64
    // room for 1e10 crossings of the model. As a power of two it scales exactly.
    constexpr double quantum_per_size = 1e-9;
    length.factor = std::exp2(std::round(std::log2(quantum_per_size * survey_.model.size())));
  }

  void add_sensitivity(const survey::Mesh& edges) {
    add_cells("sensitivity", edges);
    const RowGuess rows = guess_arrivals(survey_, shots_);
    Column& ends =
        add("sensitivity", shape(Role::ends, {{"matrix_bound", Dimension::growing}}, "arrivals/shot", rows),
            {"indptr", Type::i64, "1", "where each arrival's entries start and end"});
    ends.of = "matrix_entry";
    ends.width = edges.cells();
    add_all("sensitivity",
            shape(Role::slices, {{"matrix_entry", Dimension::growing}}, {}, guess_crossings(edges, rows)),
            {{"indices", Type::i32, "1",
              is_3d_ ? "cell number, (ix * ny + iy) * nz + iz" : "cell number, ix * nz + iz"},
             {"data", real_, length_, "length of the ray in the cell"}});
  }

  void add_seismograms(const survey::Seismograms& seismograms) {
    constexpr const char* components[] = {"ray", "x", "z", "pressure", "y"};
    const bool pressure = seismograms.component == survey::Component::pressure;
    const auto time = [step = seismograms.interval](std::int64_t i) { return step * static_cast<double>(i); };
    const Column sample =
        shape(Role::by_shot,
              {add_shot_axis("seismograms"),
               add_axis(index_column("seismograms/receiver", survey_.receivers.size())),
               add_axis(axis_column("seismograms/t", seismograms.samples, "s", "time", time))},
              "seismograms/shot");
    add("seismograms", sample, {"data", Type::f32, "1/" + length_, pressure ? "pressure" : "displacement"});
    layout_.attributes["seismograms/component"] =
        std::string(components[static_cast<int>(seismograms.component)]);
    layout_.attributes["seismograms/interval"] = seismograms.interval;
    layout_.attributes["seismograms/peak_frequency"] = seismograms.wavelet.peak_frequency;
    layout_.attributes["seismograms/wavelet"] = seismograms.wavelet.name;
  }

  const survey::Survey& survey_;
  Shard shard_;
  std::int64_t shots_;
  Type real_;
  std::string length_;
  bool is_3d_;
  Layout layout_;
};

}  // namespace

Layout layout_of(const survey::Survey& survey, const Shard& shard) {
  Layout layout = Schema(survey, shard).build();
  if (survey.output.jacobian) add_jacobian(layout, *survey.inversion);
  if (survey.report) add_report(layout, *survey.inversion, *survey.report);
  layout.same_since = oldest_version_with_same_values(survey);
  return layout;
}

}  // namespace raytrace::result
