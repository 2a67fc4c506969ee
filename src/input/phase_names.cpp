#include "input/phase_names.hpp"

#include <regex.h>

#include <algorithm>
#include <new>

namespace raytrace::input {
namespace {

using physics::Action;

/// Legs in the mantle, perhaps after one upward from the shot. Between two may come a reflection at the Moho,
/// at a depth or at the core, or a way through the core. The last may be confined to the crust or an
/// interface, or name its branch.
constexpr const char* standard_name =
    "^[ps]?[PS](([mc]|[0-9]+|K+((i|[IJ]+)K+)?)?[PS])*(g|b|n|diff?|ab|ac|bc|df)?$";

/// Of a POSIX regular expression; they may overlap. <regex> would take seconds to compile.
int count_matches(const char* pattern, const std::string& text) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED) != 0) throw std::bad_alloc();
  int count = 0;
  regmatch_t match;
  for (const char* rest = text.c_str(); regexec(&compiled, rest, 1, &match, count > 0 ? REG_NOTBOL : 0) == 0;
       rest += match.rm_so + 1)
    ++count;
  regfree(&compiled);
  return count;
}

class StandardPhase {
 public:
  StandardPhase(const survey::Phase& phase, const Earth& earth) : phase_(phase), earth_(earth) {}

  std::optional<std::string> lack() const {
    if (const auto wave = wave_of(phase_.name.front()); wave != lettered(phase_.wave))
      return fmt::format("wave: {}", wave == physics::Wave::p ? "P" : "S");
    if (phase_.name.size() == 1) return std::nullopt;
    if (auto reflections = lack_of_reflections()) return reflections;
    if (count("[IJ]|df") > 0) {
      if (events(Action::turn, "inner-core") + events(Action::transmit, "icb") == 0)
        return "the event turn: inner-core";
    } else if (count("K") > 0 && count("Ki") == 0 && events(Action::turn, "outer-core") == 0) {
      return "the event turn: outer-core";
    }
    if (count("J") > 0 && !converts_to_s()) return "an event with wave: S, into the inner core";
    if (count("n$") > 0 && events(Action::head, "moho") + events(Action::turn, "mantle") == 0)
      return "the event head: moho or turn: mantle";
    if (count("dif") > 0 && events(Action::head, "cmb") == 0) return "the event head: cmb";
    if (count("[PS][gb]$") > 0 && !stays_in_crust()) return "a turn or a head wave in the crust";
    const auto last = wave_of(phase_.name[phase_.name.find_last_of("PS")]);
    if (last == lettered(phase_.wave_after(phase_.events.size()))) return std::nullopt;
    return fmt::format("an event with wave: {}, to arrive as that", last == physics::Wave::p ? "P" : "S");
  }

 private:
  /// A name's S is SV or SH.
  static physics::Wave lettered(physics::Wave wave) {
    return wave == physics::Wave::p ? wave : physics::Wave::s;
  }

  static physics::Wave wave_of(char letter) {
    return letter == 'P' || letter == 'p' ? physics::Wave::p : physics::Wave::s;
  }

  int count(const char* pattern) const { return count_matches(pattern, phase_.name); }

  /// In a model with no layer of that name, any will do.
  std::ptrdiff_t events(Action action, std::string_view layer = "") const {
    const std::optional<int> formation = layer == "surface" ? 0 : earth_.find_formation(layer);
    return std::count_if(phase_.events.begin(), phase_.events.end(), [&](const physics::Event& event) {
      return event.action == action && (!formation || event.formation == *formation);
    });
  }

  std::optional<std::string> lack_of_reflections() const {
    // In exploration PP and PS turn at any interface, and so may a name with a depth in it.
    if (count("[PS][0-9]*[PS]") > events(Action::reflect) + events(Action::transmit))
      return "an event, as a rule reflect, between each two of its legs";
    const std::pair<const char*, const char*> marks[] = {
        {"^[ps]", "surface"}, {"m", "moho"}, {"[PS]c|KK", "cmb"}, {"Ki|[IJ][IJ]", "icb"}};
    for (const auto& [mark, layer] : marks) {
      const std::ptrdiff_t wanted = count(mark), taken = events(Action::reflect, layer);
      if (wanted > 0 && (taken < wanted || (taken > wanted && earth_.find_formation(layer))))
        return fmt::format("the event reflect: {}{}", layer,
                           wanted > 1  ? fmt::format(" {} times", wanted)
                           : taken > 1 ? " only once"
                                       : "");
    }
    return std::nullopt;
  }

  bool converts_to_s() const {
    return std::any_of(phase_.events.begin(), phase_.events.end(), [](const physics::Event& event) {
      return event.action == Action::transmit && event.wave != physics::Wave::p;
    });
  }

  bool stays_in_crust() const {
    const int moho = earth_.find_formation("moho").value_or(Earth::cropped);
    return moho <= 0 ||
           std::any_of(phase_.events.begin(), phase_.events.end(),
                       [&](const physics::Event& event) { return event.deepest_formation() < moho; });
  }

  const survey::Phase& phase_;
  const Earth& earth_;
};

}  // namespace

std::optional<std::string> lack_of_standard_phase(const survey::Phase& phase, const Earth& earth) {
  if (count_matches(standard_name, phase.name) == 0) return std::nullopt;
  return StandardPhase(phase, earth).lack();
}

}  // namespace raytrace::input
