#include "input/phase_names.hpp"

#include <algorithm>
#include <regex>

namespace raytrace::input {
namespace {

using physics::Action;

/// Legs in the mantle, perhaps after one upward from the shot. Between two may come a reflection at the Moho
/// or the core, or a way through the core. The last may be confined to the crust or an interface, or name its
/// branch.
const std::regex& standard_name() {
  static const std::regex name("[ps]?[PS](([mc]|K+((i|[IJ]+)K+)?)?[PS])*(g|n|diff|ab|ac|bc|df)?");
  return name;
}

class StandardPhase {
 public:
  StandardPhase(const survey::Phase& phase, const Earth& earth) : phase_(phase), earth_(earth) {}

  std::optional<std::string> lack() const {
    if (const auto wave = wave_of(phase_.name.front()); wave != phase_.wave)
      return fmt::format("wave: {}", wave == physics::Wave::p ? "P" : "S");
    if (has("m") && !does(Action::reflect, "moho")) return "the event reflect: moho";
    if (has("Pc|Sc") && !does(Action::reflect, "cmb")) return "the event reflect: cmb";
    if (has("Ki") && !does(Action::reflect, "icb")) return "the event reflect: icb";
    if (has("[IJ]|df")) {
      if (!does(Action::turn, "inner-core") && !does(Action::transmit, "icb"))
        return "the event turn: inner-core";
    } else if (has("K") && !has("Ki") && !does(Action::turn, "outer-core")) {
      return "the event turn: outer-core";
    }
    if (has("n$") && !does(Action::head, "moho") && !does(Action::turn, "mantle"))
      return "the event head: moho or turn: mantle";
    if (has("diff") && !does(Action::head, "cmb"))
      return "a diffraction, which no ray is; method: eikonal has it";
    if (has("g$") && !stays_in_crust()) return "a turn event in a layer of the crust";
    if (has("[PSps][PS]") && !does(Action::reflect) && !does(Action::transmit)) return "a reflect event";
    const auto last = wave_of(phase_.name[phase_.name.find_last_of("PS")]);
    if (last == phase_.wave_after(phase_.events.size())) return std::nullopt;
    return fmt::format("an event with wave: {}, to arrive as that", last == physics::Wave::p ? "P" : "S");
  }

 private:
  static physics::Wave wave_of(char letter) {
    return letter == 'P' || letter == 'p' ? physics::Wave::p : physics::Wave::s;
  }

  bool has(const char* pattern) const { return std::regex_search(phase_.name, std::regex(pattern)); }

  /// In a model with no layer of that name, any will do.
  bool does(Action action, std::string_view layer = "") const {
    const std::optional<int> formation = earth_.find_formation(layer);
    return std::any_of(phase_.events.begin(), phase_.events.end(), [&](const physics::Event& event) {
      return event.action == action && event.formation == formation.value_or(event.formation);
    });
  }

  bool stays_in_crust() const {
    const int moho = earth_.find_formation("moho").value_or(Earth::cropped);
    return moho <= 0 || std::any_of(phase_.events.begin(), phase_.events.end(),
                                    [&](const physics::Event& event) { return event.formation < moho; });
  }

  const survey::Phase& phase_;
  const Earth& earth_;
};

}  // namespace

std::optional<std::string> lack_of_standard_phase(const survey::Phase& phase, const Earth& earth) {
  if (phase.name.size() < 2 || !std::regex_match(phase.name, standard_name())) return std::nullopt;
  return StandardPhase(phase, earth).lack();
}

}  // namespace raytrace::input
