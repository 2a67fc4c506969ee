#include "result/schema_inversion.hpp"

#include "result/schema_setting.hpp"

namespace raytrace::result {

void add_jacobian(Layout& layout, const survey::Inversion& inversion) {
  const Dimension entry = {"jacobian_entry", Dimension::growing};
  layout.columns.push_back({.path = "jacobian/indptr",
                            .type = Type::i64,
                            .role = Role::ends,
                            .dimensions = {{"jacobian_bound", Dimension::growing}},
                            .of = entry.name,
                            .key = "arrivals/shot",
                            .width = inversion.unknowns()});
  layout.columns.push_back({"jacobian/indices", Type::i32, Role::slices, {entry}});
  layout.columns.push_back({"jacobian/data", Type::f32, Role::slices, {entry}, "s"});
}

void add_report(Layout& layout, const survey::Inversion& inversion, const survey::InversionReport& report) {
  const std::vector<survey::Iterate>& iterates = report.iterates;
  const Dimension iteration =
      layout.columns.emplace_back(index_column("inversion/iteration", std::ssize(iterates)))
          .dimensions.front();
  const auto add = [&](const std::string& name, const char* units, const char* meaning,
                       auto member) -> Column& {
    return layout.columns.emplace_back(
        listed_column("inversion/" + name, iteration, units, meaning,
                      [&iterates, member](auto i) { return static_cast<double>(iterates[i].*member); }));
  };
  add("rms", "s", "root mean square of the residuals", &survey::Iterate::rms);
  add("chi2", "1", "mean of (residual / error)^2", &survey::Iterate::chi2);
  add("smoothing", "1", "weight of roughness in the step", &survey::Iterate::smoothing);
  add("unmatched", "1", "picks with no arrival", &survey::Iterate::unmatched).type = Type::i64;
  layout.attributes["inversion/target_chi2"] = inversion.chi2;
  layout.attributes["inversion/unconstrained"] = report.unconstrained;
}

}  // namespace raytrace::result
