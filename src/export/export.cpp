#include "export/export.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "store/staged_file.hpp"

namespace raytrace::exports {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string_view>;

enum class Kind { csv, vtk, rsf, segy, nonlinloc };

struct Format {
  Kind kind;
  Words extensions;
  Words groups;  ///< that it can hold; the first is the default
};

const std::vector<Format>& formats() {
  static const std::vector<Format> all = {
      {Kind::csv,
       {".csv"},
       {"paths", "rays", "arrivals", "arrival_paths", "residuals", "tables", "seismograms"}},
      {Kind::vtk,
       {".hdf", ".vtkhdf"},
       {"paths", "arrival_paths", "model", "surfaces", "tables", "illumination"}},
      {Kind::rsf, {".rsf"}, {"tables", "seismograms", "model"}},
      {Kind::segy, {".sgy", ".segy"}, {"seismograms"}},
      {Kind::nonlinloc, {".hdr"}, {"tables"}}};
  return all;
}

bool has(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

Words all_groups() {
  Words all;
  for (const Format& format : formats()) {
    for (const std::string_view group : format.groups) {
      if (!has(all, group)) all.push_back(group);
    }
  }
  return all;
}

const Format& format_of(const fs::path& file) {
  Words known;
  for (const Format& format : formats()) {
    if (has(format.extensions, text::lower(file.extension().string()))) return format;
    known.push_back(format.extensions.front());
  }
  throw InputError(fmt::format("{}: the extension chooses the format, and must be {}", file.string(),
                               text::one_of(known)));
}

void check_fits(const Format& format, const std::string& what) {
  if (has(format.groups, what)) return;
  Words others;
  for (const Format& other : formats()) {
    if (has(other.groups, what)) others.push_back(other.extensions.front());
  }
  if (others.empty()) {
    throw InputError(Setting{Option::what, text::excerpt(what)} + ": expected " + text::one_of(all_groups()));
  }
  throw InputError(Setting{Option::what, what} +
                   fmt::format(": a {} file holds {}; export {} to {}", format.extensions.front(),
                               text::one_of(format.groups), what, text::one_of(others)));
}

bool holds(const store::ResultFile& result, std::string_view what) {
  if (what != "surfaces") return !result.columns_in(what).empty();
  return result.layout().find("model/interfaces/y") != nullptr ||
         result.layout().find("model/reflectors/y") != nullptr;
}

std::string remedy_for_missing(const store::ResultFile& result, const std::string& what) {
  if (what == "surfaces" && !is_3d(result)) return "only a 3-D model has them, so plot this one's interfaces";
  const bool has_model = holds(result, "model");
  const std::string key = what == "residuals"                     ? "picks"
                          : what == "arrival_paths"               ? "output.arrivals.paths"
                          : what == "surfaces" && has_model       ? "model.layers or model.reflectors"
                          : what == "surfaces" || what == "model" ? "output.model: true"
                                                                  : "output." + what;
  return fmt::format("trace again with {} in the survey", key);
}

void check_held(const store::ResultFile& result, const std::string& what) {
  if (holds(result, what)) return;
  Words held = all_groups();
  std::erase_if(held, [&](std::string_view group) { return !holds(result, group); });
  throw InputError(fmt::format("{} holds no {}; {}, or give ", result.path().string(), what,
                               remedy_for_missing(result, what)) +
                   Setting{Option::what, text::one_of(held)});
}

const result::Column& chosen_table(const store::ResultFile& result, const Format& format,
                                   const std::string& name) {
  constexpr std::string_view prefix = "tables/";
  const bool only_times = format.kind == Kind::nonlinloc;
  Words held;
  for (const result::Column& column : result.layout().columns) {
    if (!column.path.starts_with(prefix) || column.dimensions.size() == 1) continue;
    const bool is_times = column.path.ends_with("/t");
    if (only_times && !is_times) continue;
    held.push_back(std::string_view(column.path).substr(prefix.size()));
    if (name.empty() ? is_times : held.back() == name) return column;
  }
  const std::string wanted =
      name.empty() ? "of times" : (only_times ? "of times named " : "") + text::excerpt(name);
  const std::string fault = fmt::format("{} holds no table {}; ", result.path().string(), wanted);
  if (held.empty()) throw InputError(fault + "add t to output.tables.fields and trace again");
  throw InputError(fault + "give " + Setting{Option::table, text::one_of(held)});
}

/// The arrays that are written of a group of them; none for CSV, which writes all, or for another group.
std::vector<const result::Column*> chosen_arrays(const store::ResultFile& result, const Format& format,
                                                 const std::string& what, const std::string& table) {
  if (!table.empty() && (format.kind == Kind::csv || what != "tables")) {
    throw InputError(Setting{Option::table} +
                     " picks one of the tables for an .rsf, .hdf or .hdr file; leave it out here");
  }
  if (format.kind == Kind::csv) return {};
  if (what == "tables") return {&chosen_table(result, format, table)};
  if (what == "seismograms") return {&result.column("seismograms/data")};
  if (what == "model") return {&result.column("model/vp")};
  if (what == "illumination")
    return {&result.column("illumination/hits"), &result.column("illumination/length")};
  return {};
}

void write_vtk(const Context& context, const store::ResultFile& result, const std::string& what,
               const std::vector<const result::Column*>& arrays, const fs::path& file) {
  if (what == "surfaces") return write_vtk_surfaces(context, result, file);
  if (arrays.empty()) return write_vtk_lines(context, result, what, file);
  write_vtk_volumes(context, result, arrays, file);
}

}  // namespace

void refuse_to_replace_results(const store::ResultFile& result, const fs::path& file) {
  store::refuse_to_replace({result.path()}, file);
  if (store::peek_record(file))
    throw InputError(file.string() + " holds a result; choose another file with " + Setting{Option::output});
}

std::string export_result(const Context& context, const fs::path& result_file, const fs::path& file,
                          std::string what, const std::string& table) {
  const store::ResultFile result(result_file, &context.stop);
  const Format& format = format_of(file);
  if (what.empty()) what = format.groups.front();
  if (format.kind == Kind::vtk && what == "arrivals") what = "arrival_paths";
  check_fits(format, what);
  check_held(result, what);
  const std::vector<const result::Column*> arrays = chosen_arrays(result, format, what, table);
  refuse_to_replace_results(result, file);
  result.check_values_or_warn(context.log);  // last, as it reads the file through
  switch (format.kind) {
    case Kind::csv:
      write_csv(context, result, what, file);
      break;
    case Kind::vtk:
      write_vtk(context, result, what, arrays, file);
      break;
    case Kind::rsf:
      write_rsf(context, result, *arrays.front(), file);
      break;
    case Kind::segy:
      write_segy(context, result, file);
      break;
    case Kind::nonlinloc:
      return write_nonlinloc(context, result, *arrays.front(), file);
  }
  return file.string();
}

}  // namespace raytrace::exports
