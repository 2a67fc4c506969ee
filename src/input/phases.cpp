#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "input/limits.hpp"
#include "input/phase_names.hpp"
#include "input/sections.hpp"
#include "model/interfaces.hpp"
#include "model/reflector.hpp"

namespace raytrace::input {
namespace {

using physics::Action;
using physics::Event;
using physics::Wave;

Wave read_wave(const Value& value) {
  return static_cast<Wave>(
      value.choice(Words(std::begin(physics::wave_names), std::end(physics::wave_names))));
}

/// `wave` is the one that comes to the event.
Event read_event(const Value& value, Wave wave, const Earth& earth) {
  const Section section = value.section({"reflect", "transmit", "turn", "head", "wave"});
  const Words actions = {"reflect", "transmit", "turn", "head"};  // in the order of Action
  const auto given = [&](std::string_view key) { return section.has(key); };
  if (std::count_if(actions.begin(), actions.end(), given) != 1) {
    section.fail(fmt::format("an event has exactly one of {}; give each its own item of the list",
                             text::one_of(actions)));
  }
  const auto key = std::find_if(actions.begin(), actions.end(), given);
  const Value name = section.blame(*key);
  const auto action = static_cast<Action>(key - actions.begin());
  if (action == Action::head && earth.model.is_3d()) {
    name.fail(
        "head events are for 2-D only; in 3-D method: eikonal gives first breaks, head waves among them, so "
        "remove the event and set that in output.arrivals or output.tables");
  }
  const auto leaving = [&] {
    const Value named = section.get_or("wave", physics::wave_names[static_cast<int>(wave)]);
    const Wave next = read_wave(named);
    if (!earth.model.is_3d() && (next == Wave::sh) != (wave == Wave::sh))
      named.fail("in 2-D, SH neither converts to P or S nor comes from them; keep it SH from the shot on");
    return next;
  };
  if (const std::optional<int> reflector = earth.reflector_named(name);
      reflector && action == Action::reflect) {
    return {.action = action,
            .formation = -1,
            .wave = leaving(),
            .reflector = *reflector,
            .reflector_reaches = *model::deepest_formation(earth.model, earth.model.reflectors[*reflector])};
  }
  Event event = {action, earth.formation_named(name), wave};

  if (event.action == Action::turn) {
    if (section.has("wave"))
      section.blame("wave").fail("a wave converts at an interface, not where it turns; remove it");
    if (name.name() == "surface" && earth.model.formations.front() != "surface") {
      name.refuse(fmt::format("a layer to bottom in, such as '{}'", earth.model.formations.front()));
    }
    return event;
  }
  if (event.formation == 0 && event.action != Action::reflect) {
    name.refuse(
        "an interface below the surface, as nothing lies above that; an interface has the name of the "
        "layer below it");
  }
  if (event.action != Action::transmit && !model::has_contrast(earth.model, event.formation)) {
    name.warn(fmt::format(
        "the rock is the same on both sides of '{}', so {}; give the layers different velocities{}",
        name.name(),
        event.action == Action::head ? "no ray meets it at a critical angle"
                                     : "its reflections have times but no amplitude",
        event.action == Action::head ? "" : " or densities"));
  }
  event.wave = leaving();
  return event;
}

survey::Phase read_phase(const Section& section, const Earth& earth) {
  survey::Phase phase = {section.get("name", "PP").name(), read_wave(section.get_or("wave", "P"))};
  const Value events = section.get_or("events", "[]");
  if (events.is_empty_list()) return phase;
  bool has_head = false;
  for (const Value& item : events.items(limits::events)) {
    phase.events.push_back(
        read_event(item, phase.events.empty() ? phase.wave : phase.events.back().wave, earth));
    if (phase.events.back().action != Action::head) continue;
    if (has_head) item.fail("a phase can run as a head wave only once; remove one of the two");
    has_head = true;
  }
  return phase;
}

}  // namespace

std::vector<survey::Phase> read_phases(const Value& value, const Earth& earth) {
  std::vector<survey::Phase> phases;
  std::set<std::string> taken;
  for (const Value& item : value.items(limits::phases)) {
    const Section section = item.section({"name", "wave", "events"});
    const Value name = section.get_or("name", fmt::format("phase{}", phases.size()));
    survey::Phase phase = read_phase(section, earth);
    if (!taken.insert(phase.name).second) name.refuse("different from the other phases' names");
    if (const auto lack = lack_of_standard_phase(phase, earth)) {
      name.warn(fmt::format(
          "only its events say what a phase is, and the standard {} needs {}; mend the phase or rename it",
          phase.name, *lack));
    }
    phases.push_back(std::move(phase));
  }
  return phases;
}

}  // namespace raytrace::input
