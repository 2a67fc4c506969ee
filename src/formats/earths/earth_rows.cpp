#include "formats/earths/earth_rows.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {

std::vector<std::string> usual_names(Discontinuity discontinuity) {
  if (discontinuity == Discontinuity::moho) return {"moho", "mantle"};
  if (discontinuity == Discontinuity::cmb) return {"cmb", "outer-core"};
  return {"icb", "inner-core", "iocb", "icocb"};
}

std::optional<Discontinuity> discontinuity_named(std::string_view name) {
  // TauP reads the first word, so a depth or a remark in brackets may follow. "mantle lid" is another place.
  std::string plain = text::lower(text::trim(name.substr(0, name.find_first_of("0123456789("))));
  if (plain.size() < name.size() && name[plain.size()] != ' ') return std::nullopt;
  std::replace_if(
      plain.begin(), plain.end(), [](char c) { return c == ' ' || c == '_'; }, '-');
  for (const Discontinuity known : {Discontinuity::moho, Discontinuity::cmb, Discontinuity::icb}) {
    if (std::ranges::count(usual_names(known), plain) > 0) return known;
  }
  return std::nullopt;
}

std::string material_fault(const EarthRow& row) {
  constexpr double fastest = 100;  // km/s; more than in any planet, less than rock's in m/s
  if (row.vp <= 0 || row.vp > fastest)
    return fmt::format("vp is {:g} km/s; it must be positive, and at most {:g} km/s", row.vp, fastest);
  if (row.vs < 0 || row.vs > row.vp)
    return fmt::format("vs is {:g} km/s; it must be 0 or more, and less than vp, {:g} km/s", row.vs, row.vp);
  if (row.density.value_or(0) < 0) return "density is negative; correct it, or write NaN";
  if (std::min(row.qp.value_or(0), row.qs.value_or(0)) < 0)
    return "Q is negative; correct it, or write 0 for none";
  return {};
}

void EarthRows::add_name(std::string name, std::int64_t line) {
  constexpr std::size_t most_names = 100;  // of one discontinuity; more are the lines of some other text
  if (withdraw_name(name)) {
    log_.warning("{}:{}: '{}' names a discontinuity above too; as in TauP, the last counts", file_.string(),
                 line, text::excerpt(name));
  }
  rows_when_named_[name] = rows_.size();
  const bool above = discontinuity_named(name) && just_passed_interface();
  std::vector<std::string>& names = above ? rows_.back().names : names_;
  if (names.size() == most_names)
    refuse_line(file_, line, "expected a row of depth, vp and vs; check the `format`");
  if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
}

void EarthRows::add(EarthRow row) {
  constexpr std::size_t most_rows = 100'000;  // published models have hundreds
  if (rows_.size() == most_rows) refuse("file", file_, "is past the limit of {} rows; thin them", most_rows);
  if (const std::string fault = material_fault(row); !fault.empty())
    refuse_line(file_, row.line, "{}", fault);
  if (!rows_.empty() && row.depth < rows_.back().depth) {
    refuse_line(file_, row.line, "depth {} follows {}; list depths, not radii, from the surface down",
                row.depth, rows_.back().depth);
  }
  if (!rows_.empty() && row.depth == rows_.back().depth) {
    row.names = std::exchange(rows_.back().names, {});
    if (just_passed_interface()) rows_.pop_back();  // a layer of no thickness
  }
  row.names.insert(row.names.end(), names_.begin(), names_.end());
  names_.clear();
  rows_.push_back(std::move(row));
}

std::vector<EarthRow> EarthRows::finish() {
  if (rows_.empty() || rows_.back().depth == rows_.front().depth)
    refuse("file", file_, "needs rows of depth, vp and vs at two depths or more");
  if (!names_.empty()) {
    log_.warning(
        "{}: ends with the name '{}', which has no layer below it; copy the file again if it was cut short",
        file_.string(), text::excerpt(names_.back()));
  }
  rows_.back().names.insert(rows_.back().names.end(), names_.begin(), names_.end());
  const auto too_fast = std::ranges::find_if(rows_, [](const EarthRow& row) { return row.vs == row.vp; });
  if (too_fast != rows_.end()) {
    log_.warning(
        "{}:{}: vs equals vp, which TauP allows but no rock has; S waves and amplitudes depend on it",
        file_.string(), too_fast->line);
  }
  fill_in(&EarthRow::density, "density");
  fill_in(&EarthRow::qp, "Qp");
  fill_in(&EarthRow::qs, "Qs");
  return std::move(rows_);
}

bool EarthRows::just_passed_interface() const {
  return rows_.size() >= 2 && rows_.back().depth == rows_[rows_.size() - 2].depth;
}

bool EarthRows::withdraw_name(const std::string& name) {
  const auto named = rows_when_named_.find(name);
  if (named == rows_when_named_.end()) return false;
  for (std::size_t i = std::max<std::size_t>(named->second, 1) - 1; i < rows_.size(); ++i) {
    if (std::erase(rows_[i].names, name) > 0) return true;
  }
  return false;
}

void EarthRows::fill_in(std::optional<double> EarthRow::*property, std::string_view name) {
  const auto has = [&](const EarthRow& row) { return (row.*property).has_value(); };
  const auto first_with = std::ranges::find_if(rows_, has);
  const auto first_without = std::ranges::find_if_not(rows_, has);
  if (first_with == rows_.end() || first_without == rows_.end()) return;
  log_.warning("{}:{}: has no {}; such rows take that of the row above, or else the first that is given",
               file_.string(), first_without->line, name);
  std::optional<double> last = (*first_with).*property;
  for (EarthRow& row : rows_) {
    if (!has(row)) row.*property = last;
    last = row.*property;
  }
}

}  // namespace raytrace::formats
