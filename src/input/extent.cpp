#include "input/extent.hpp"

#include "input/limits.hpp"
#include "input/resolved.hpp"

namespace raytrace::input {

model::Range read_span(const Section& section, std::string_view axis, const model::Range& whole) {
  const Value value =
      whole.empty() ? section.get(axis, "[0, 5000]")
                    : section.get_or(axis, fmt::format("[{}, {}]", spell(whole.low), spell(whole.high)));
  const std::vector<Value> ends = value.is_list() ? value.items(limits::survey_values) : std::vector<Value>{};
  if (ends.size() != 2) value.refuse("the two ends of the model, such as [0, 5000]");
  const model::Range span = {ends[0].number(), ends[1].number()};
  if (span.length() <= 0) {
    value.fail(fmt::format("[{}, {}] has no length; give the lesser end first{}", span.low, span.high,
                           axis == "z" ? ", as z grows downward" : ""));
  }
  // Far from the origin, a double must still resolve the model as finely as float32 does near it.
  constexpr double least_size_per_distance = 1e-8;
  const double least = std::max(limits::least_size, least_size_per_distance * std::abs(span.middle()));
  if (span.length() < least || span.length() > limits::most_size) {
    value.fail(
        fmt::format("[{}, {}] is {:.3g} long, outside the limits of {:.3g} and {:g}; use other units or "
                    "another origin",
                    span.low, span.high, span.length(), least, limits::most_size));
  }
  return span;
}

model::Range read_crop(const Section& section, std::string_view axis, const model::Range& whole) {
  const model::Range span = read_span(section, axis, whole);
  if (!covers(whole, span)) {
    section.blame(axis).fail(
        fmt::format("[{}, {}] reaches outside the file's model, which runs from {:.10g} to "
                    "{:.10g} in the survey's units; narrow it or leave it out",
                    span.low, span.high, whole.low, whole.high));
  }
  return span;
}

void set_extent(model::Model& model, const model::Range& x, const model::Range& z, double radius) {
  model.frame = {x.low, z.low, radius};
  model.width = x.length();
  model.height = model.frame.model_z(z.high);
}

void set_breadth(model::Model& model, const model::Range& y) {
  model.frame.y0 = y.low;
  model.breadth = y.length();
}

void require_flat_earth(const Section& section) {
  const std::optional<Value> earth = section.find("earth");
  if (!earth) return;
  if (earth->choice({"flat", "spherical"}) != 0 && section.has("y"))
    earth->fail(
        "spherical is for 2-D only, and this model is 3-D; remove it, or trace a great circle in 2-D");
  if (!earth->is("flat"))
    earth->refuse("flat, unless the model is a 1-D earth, as in model: {file: ak135.tvel, x: [0, 5000]}");
  earth->replace("");
}

bool covers(const model::Range& outer, const model::Range& inner) {
  constexpr double float32_roundings = 1e-6;  // a few, of 6e-8 each
  const double slack = float32_roundings * std::min(outer.length(), inner.length());
  return outer.low <= inner.low + slack && outer.high >= inner.high - slack;
}

std::string position_of(const model::Model& model, const model::Spot& spot) {
  const physics::Frame& frame = model.frame;
  return fmt::format("x = {:.10g}, {}z = {:.10g}", frame.survey_x(spot.x),
                     model.is_3d() ? fmt::format("y = {:.10g}, ", frame.survey_y(spot.y)) : "",
                     frame.survey_z(spot.z));
}

}  // namespace raytrace::input
