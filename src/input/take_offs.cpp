#include <cmath>

#include "base/text.hpp"
#include "input/limits.hpp"
#include "input/sections.hpp"
#include "input/sequence.hpp"

// The directions in which rays leave a shot.
namespace raytrace::input {
namespace {

survey::Sequence read_degrees(const Value& value, std::string_view meaning) {
  constexpr double most_degrees = 3600;  // ten turns
  survey::Sequence angles = read_sequence(value, limits::angles);
  for (const double angle : angles.listed.empty() ? std::vector{angles.first, angles.last} : angles.listed) {
    if (std::abs(angle) > most_degrees)
      value.fail(fmt::format("{} is past the limit of +-{}; {}", angle, most_degrees, meaning));
  }
  return angles;
}

}  // namespace

void read_take_offs(const Section& root, survey::Survey& survey) {
  const bool is_3d = survey.model.is_3d();
  if (!is_3d && root.has("azimuths")) refuse_in_2d(root.blame("azimuths"), "azimuths");
  if (!root.has("angles") && !root.has("azimuths") &&
      lists_only_eikonal(root.get_or("output", "{}"), root.has("picks")))
    return;
  survey.angles = read_degrees(
      root.get_or("angles", is_3d ? "{from: 0, to: 180, count: 37}" : "{from: -179, to: 180, count: 360}"),
      "angles are degrees from straight down");
  if (is_3d) {
    survey.azimuths = read_degrees(root.get_or("azimuths", "{from: 0, to: 350, count: 36}"),
                                   "azimuths are degrees from +y toward +x");
  }
}

void check_ray_count(const Value& angles, const survey::Survey& survey) {
  const double rays = static_cast<double>(survey.shots.size()) * static_cast<double>(survey.phases.size()) *
                      static_cast<double>(survey.rays_per_phase());
  const std::string count = survey.model.is_3d()
                                ? fmt::format("{} by {} azimuths", survey.angles.count, survey.azimuths.count)
                                : std::to_string(survey.angles.count);
  if (survey.rays_per_phase() > limits::angles)
    angles.fail(
        fmt::format("a count of {} is past the limit of {} directions; use fewer", count, limits::angles));
  if (rays <= limits::rays) return;
  angles.fail(
      fmt::format("a count of {} for {} and {} makes {:.3g} rays, past the limit of {:g}; use "
                  "fewer",
                  count, text::counted(survey.shots.size(), "shot"),
                  text::counted(survey.phases.size(), "phase"), rays, limits::rays));
}

}  // namespace raytrace::input
