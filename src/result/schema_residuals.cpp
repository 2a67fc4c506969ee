#include "result/schema_residuals.hpp"

#include <algorithm>

#include "result/schema_setting.hpp"

namespace raytrace::result {

void add_residuals(Layout& layout, const survey::Survey& survey) {
  using survey::Pick;
  const survey::Picks& picks = *survey.picks;
  const Dimension along = {"pick", std::ssize(picks.rows)};
  const auto add_given = [&](const char* path, Type type, const char* units, const char* meaning,
                             auto member) {
    layout.columns.push_back(listed_column(path, along, units, meaning, [&picks, member](std::int64_t i) {
      return static_cast<double>(picks.rows[i].*member);
    }));
    layout.columns.back().type = type;
  };
  const auto add_derived = [&](const char* path, Type type, const char* units, const char* meaning) {
    layout.columns.push_back({path, type, Role::derived, {along}, units, meaning});
  };
  add_given("residuals/shot", Type::i32, "1", "shot number", &Pick::shot);
  add_given("residuals/receiver", Type::i32, "1", "receiver number", &Pick::receiver);
  add_given("residuals/group", Type::u16, "1", "row of /phases/in_group", &Pick::group);
  add_given("residuals/observed", Type::f64, "s", "picked traveltime", &Pick::time);
  add_given("residuals/error", Type::f64, "s", "standard error of the pick", &Pick::error);
  add_derived("residuals/phase", Type::u16, "1", "phase number");
  add_derived("residuals/t", Type::f64, "s", "predicted traveltime");
  add_derived("residuals/residual", Type::f64, "s", "picked less predicted traveltime");
  layout.columns.push_back(
      {.path = "phases/in_group",
       .type = Type::u8,
       .role = Role::constant,
       .dimensions = {{"phase_group", std::ssize(picks.groups)}, {"phase", std::ssize(survey.phases)}},
       .units = "1",
       .meaning = "1 if a pick of the group may be the phase",
       .read_row = [&picks](std::int64_t group, std::span<double> is_member) {
         std::fill(is_member.begin(), is_member.end(), 0);
         for (const int phase : picks.groups[group]) is_member[phase] = 1;
       }});
}

}  // namespace raytrace::result
