#include <algorithm>

#include "formats/sps/sps.hpp"
#include "formats/tables/point_table.hpp"
#include "input/digest.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/point_axes.hpp"
#include "input/sections.hpp"
#include "input/sequence.hpp"
#include "model/top.hpp"
#include "survey/stations.hpp"

namespace raytrace::input {
namespace {

using formats::PointKind;

class PointReader {
 public:
  /// With no earth, points that follow an interface have no depth, and none is checked against the model.
  PointReader(const Earth* earth, LengthUnit units, PointKind kind)
      : earth_(earth), units_(units), kind_(kind) {}

  survey::Points read(const Value& value) const {
    if (!value.is_list() && !value.is_map())
      value.refuse(
          fmt::format("{{x: ..., {}z: ...}}, a list of those, or {{file: ...}}", is_3d() ? "y: ..., " : ""));
    survey::Points points = value.is_list()     ? read_list(value)
                            : value.has("file") ? read_file(value)
                                                : read_group(value, 0);
    Digest digest;
    digest.add(points.x).add(points.z).add(points.moving ? "moving" : "fixed");
    if (is_3d()) digest.add(points.y);
    if (points.moving && points.following)
      digest.add(points.following->formation).add(points.following->below);
    for (const std::string& name : points.names) digest.add(name);
    value.identify(digest.text());
    return points;
  }

  /// Points with no z go on the surface.
  survey::Points place(const Value& file, const formats::PointTable& table) const {
    survey::Points points = {.x = table.x, .z = table.z, .y = table.y};
    if (table.z.empty()) follow({}, points);
    check_rows(file, table.lines, points);
    return points;
  }

 private:
  std::string_view noun() const { return kind_ == PointKind::shots ? "shot" : "receiver"; }

  bool is_3d() const { return earth_ != nullptr && earth_->model.is_3d(); }

  Words group_keys() const {
    // `file` is listed so that a misspelling of it is recognised.
    Words keys = is_3d() ? Words{"name", "x", "y", "offset", "z", "grid", "frame", "file"}
                         : Words{"name", "x", "offset", "z", "file"};
    if (kind_ == PointKind::shots) std::erase(keys, "offset");
    return keys;
  }

  /// The section that holds a 3-D group's x and y.
  static Section map_axes_of(const Section& group) {
    const std::optional<Value> offset = group.find("offset");
    if (!offset) return group;
    if (group.has("y"))
      group.fail("it has both y and offset; give the offset's y in it, as in offset: {x: [100, 200], y: 0}");
    if (!offset->has("x") && !offset->has("y"))
      offset->refuse("{x: ..., y: ...} in 3-D, as in offset: {x: [100, 200], y: 0}");
    return offset->section({"x", "y", "grid"});
  }

  static bool says_grid(const Section& section) {
    return section.has("grid") && section.blame("grid").flag();
  }

  /// {x: SEQ, y: SEQ, z: SEQ}, whose first point has the number `first`.
  survey::Points read_group(const Value& value, std::int64_t first) const {
    const bool moving = value.has("offset");
    if (moving && kind_ == PointKind::shots) value.fail("only receivers have an offset; give x");
    if (moving && value.has("x")) value.fail("it has both x and offset; keep one");
    const Section section = value.section(group_keys());
    if (section.has("file"))
      section.blame("file").fail("a file cannot be an item of a list; give it by itself");
    const Section axes = is_3d() ? map_axes_of(section) : section;
    const Value x = axes.get(moving && !is_3d() ? "offset" : "x", "[100, 200]");
    survey::Points points = {.x = values_of(read_sequence(x, limits::points)), .moving = moving};
    if (is_3d()) points.y = values_of(read_sequence(axes.get("y", "[100, 200]"), limits::points));
    complete(section, says_grid(section) || says_grid(axes), points);
    read_names(section, points);
    if (const std::optional<std::int64_t> index = first_outside(points))
      report_outside(section.blame(moving ? "z" : axis_outside(points, *index)), "", points, *index, first);
    return points;
  }

  survey::Points read_list(const Value& value) const {
    survey::Points all;
    for (const Value& item : value.items(limits::points)) {
      const survey::Points group = read_group(item, all.size());
      if (all.x.empty()) {
        all.moving = group.moving;
        all.following = group.moving ? group.following : std::nullopt;
      }
      if (group.moving != all.moving) item.fail("some receivers have x and some offset; use one for all");
      if (group.moving && group.following != all.following) {
        item.fail("in a moving spread all receivers must follow one interface at one distance, or none");
      }
      if (all.size() + group.size() > limits::points)
        value.refuse(fmt::format("at most {} points", limits::points));
      if (!group.names.empty()) all.names.resize(all.x.size());
      all.names.insert(all.names.end(), group.names.begin(), group.names.end());
      all.x.insert(all.x.end(), group.x.begin(), group.x.end());
      all.y.insert(all.y.end(), group.y.begin(), group.y.end());
      all.z.insert(all.z.end(), group.z.begin(), group.z.end());
    }
    if (!all.names.empty()) all.names.resize(all.x.size());
    return all;
  }

  survey::Points read_file(const Value& value) const {
    const Section section =
        value.section(is_3d() ? Words{"file", "columns", "z", "frame"} : Words{"file", "columns", "z"});
    const Value file = section.get("file", "points.csv");
    const formats::PointRequest request = {.file = file.file(),
                                           .kind = kind_,
                                           .survey_units = units_,
                                           .columns = read_column_names(section),
                                           .needs_z = !section.has("z"),
                                           .log = value.log(),
                                           .is_3d = is_3d(),
                                           .on_map = is_3d() && is_on_map(section, *earth_)};
    formats::PointTable table = read_input(section, [&] {
      if (!formats::is_sps(request.file)) return formats::read_points(request);
      if (!is_3d())
        throw formats::KeyError(
            "file", "an SPS file gives x and y, and this survey is 2-D; make it 3-D with model.y");
      if (section.has("columns"))
        throw formats::KeyError("columns", "an SPS file has fixed columns; remove it");
      return formats::read_sps_points(request);
    });
    if (std::ssize(table.x) > limits::points) {
      file.fail(fmt::format("{} points are past the limit of {}; split the survey", table.x.size(),
                            limits::points));
    }
    survey::Points points = {std::move(table.x), std::move(table.z), std::move(table.names), table.offsets};
    points.y = std::move(table.y);
    complete(section, false, points);
    if (points.x.size() != table.lines.size())
      section.blame("z").refuse("one depth, or one for each row of the file");
    check_rows(file, table.lines, points);
    return points;
  }

  void check_rows(const Value& file, const std::vector<std::int64_t>& lines,
                  const survey::Points& points) const {
    if (const std::optional<std::int64_t> index = first_outside(points))
      report_outside(file, fmt::format("{}:{}: ", file.text(), lines[*index]), points, *index, 0);
  }

  std::optional<survey::Following> read_following(const Value& z) const {
    if (z.is("surface")) return survey::Following{};
    if (z.is_scalar() && !z.is_number())
      z.refuse("a depth, a sequence of them, surface, or {interface: NAME}");
    if (!z.is_map() || z.has("from")) return std::nullopt;
    if (z.has("to") || z.has("count")) return std::nullopt;
    const Section section = z.section({"interface", "below"});
    if (earth_ == nullptr) return survey::Following{};
    return survey::Following{earth_->formation_named(section.get("interface", "surface")),
                             section.get_or("below", 0).number()};
  }

  /// From the values along each axis to the points, in the survey's frame. A file may have given z.
  void complete(const Section& section, bool is_grid, survey::Points& points) const {
    std::optional<survey::Following> following;
    if (points.z.empty()) {
      const Value z = section.get("z", "surface");
      following = read_following(z);
      if (!following) points.z = values_of(read_sequence(z, limits::points));
    }
    if (is_3d()) {
      combine_axes(section, is_grid, points);
      if (is_on_map(section, *earth_)) take_from_map(*earth_, points);
    } else if (!following) {
      match_lengths(section, points.x, points.z);
    }
    if (following) follow(*following, points);
  }

  double depth_following(const survey::Following& following, const survey::Points& points,
                         std::int64_t i) const {
    return survey::depth_following(earth_->model, following, points.x[i], points.y_of(i));
  }

  void follow(const survey::Following& following, survey::Points& points) const {
    points.following = following;
    for (std::int64_t i = 0; i < points.size(); ++i)
      points.z.push_back(points.moving || earth_ == nullptr ? not_a_number<double>
                                                            : depth_following(following, points, i));
  }

  static void read_names(const Section& section, survey::Points& points) {
    const std::optional<Value> names = section.find("name");
    if (!names) return;
    for (const Value& name : names->one_or_more(limits::points)) {
      points.names.push_back(name.name());
    }
    if (points.names.size() != points.x.size())
      names->refuse(fmt::format("a list of {}, one a point", points.size()));
  }

  /// Where the model lies along "x" or "y".
  model::Range side_along(std::string_view axis) const {
    const model::Model& model = earth_->model;
    return axis == "x" ? model::Range{model.frame.x0, model.frame.survey_x(model.width)}
                       : model::Range{model.frame.y0, model.frame.survey_y(model.breadth)};
  }

  /// The axis to blame for a point that is outside the model.
  std::string_view axis_outside(const survey::Points& points, std::int64_t index) const {
    if (!side_along("x").holds(points.x[index])) return "x";
    return is_3d() && !side_along("y").holds(points.y[index]) ? "y" : "z";
  }

  /// A moving receiver is outside only if its depth keeps it so wherever the shot is.
  std::optional<std::int64_t> first_outside(const survey::Points& points) const {
    if (earth_ == nullptr) return std::nullopt;
    const model::Model& model = earth_->model;
    for (std::int64_t i = 0; i < points.size(); ++i) {
      const double z = model.frame.model_z(points.z[i]);
      const bool outside = points.moving ? z < -model.rounding() || z > model.height + model.rounding()
                                         : !survey::station_of(model, points, i);
      if (outside) return i;
    }
    return std::nullopt;
  }

  void report_outside(const Value& key, std::string_view place, const survey::Points& points,
                      std::int64_t index, std::int64_t first) const {
    const model::Model& model = earth_->model;
    const double z = points.z[index];
    const std::string name = points.names.empty() ? "" : fmt::format(" ({})", points.names[index]);
    const std::string point = fmt::format("{}{} {}{}", place, noun(), first + index, name);
    if (points.moving) {
      return key.warn(fmt::format(
          "{} at z = {:.12g} is outside the model for every shot, and gets no arrival", point, z));
    }
    const std::string fault =
        fmt::format("{} at x = {:.12g}, {}z = {:.12g} is outside the model", point, points.x[index],
                    is_3d() ? fmt::format("y = {:.12g}, ", points.y[index]) : "", z);
    if (const std::string_view axis = axis_outside(points, index); axis != "z") {
      key.fail(fmt::format(
          "{0}, where {1} runs from {2:.12g} to {3:.12g}; move it or widen model.{1}{4}", fault, axis,
          side_along(axis).low, side_along(axis).high,
          earth_->to_map ? ". Points in the coordinates of the volume's headers take frame: map" : ""));
    }
    const double surface = depth_following({}, points, index);
    key.fail(fmt::format("{}, where z runs from {:.12g} down to {:.12g}; move it{}", fault, surface,
                         model.frame.survey_z(model.height),
                         z < surface ? ", or use z: surface" : " or deepen model.z"));
  }

  const Earth* earth_;
  LengthUnit units_;
  PointKind kind_;
};

}  // namespace

survey::Points read_shots(const Value& value, const Earth& earth, LengthUnit units) {
  return PointReader(&earth, units, PointKind::shots).read(value);
}

survey::Points read_receivers(const Value& value, const Earth& earth, LengthUnit units) {
  return PointReader(&earth, units, PointKind::receivers).read(value);
}

survey::Points read_before_model(const Value& value, LengthUnit units, PointKind kind) {
  // From a copy and in silence, as they are read again.
  const Context quiet;
  const Reading reading = {quiet};
  Node copy = value.node();
  return PointReader(nullptr, units, kind).read({reading, copy, value.path()});
}

survey::Points place_points(const Value& file, const formats::PointTable& table, const Earth& earth,
                            PointKind kind) {
  return PointReader(&earth, LengthUnit::m, kind).place(file, table);
}

}  // namespace raytrace::input
