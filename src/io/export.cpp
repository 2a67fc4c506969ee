#include "io/export.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/staged_file.hpp"

namespace raytrace::io {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string_view>;

enum class Kind { csv, vtk, rsf, segy };

struct Format {
  Kind kind;
  Words extensions;
  Words groups;  ///< that it can hold; the first is the default
};

const std::vector<Format>& formats() {
  static const std::vector<Format> all = {
      {Kind::csv, {".csv"}, {"paths", "rays", "arrivals", "arrival_paths", "tables", "seismograms"}},
      {Kind::vtk, {".hdf", ".vtkhdf"}, {"paths", "arrival_paths"}},
      {Kind::rsf, {".rsf"}, {"tables", "seismograms"}},
      {Kind::segy, {".sgy", ".segy"}, {"seismograms"}}};
  return all;
}

bool has(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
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
    throw InputError(
        fmt::format("--what {}: expected {}", text::excerpt(what), text::one_of(formats().front().groups)));
  }
  throw InputError(fmt::format("--what {}: a {} file holds {}; export {} to {}", what,
                               format.extensions.front(), text::one_of(format.groups), what,
                               text::one_of(others)));
}

void check_held(const ResultFile& result, const std::string& what) {
  if (!result.columns_in(what).empty()) return;
  Words held;
  for (const std::string_view group : formats().front().groups) {
    if (!result.columns_in(group).empty()) held.push_back(group);
  }
  throw InputError(fmt::format("{} holds no {}; trace again with output.{} in the survey, or give --what {}",
                               result.path().string(), what,
                               what == "arrival_paths" ? "arrivals.paths" : what, text::one_of(held)));
}

const trace::Column& chosen_table(const ResultFile& result, const std::string& name) {
  constexpr std::string_view prefix = "tables/";
  Words held;
  for (const trace::Column& column : result.layout().columns) {
    if (!column.path.starts_with(prefix) || column.dimensions.size() == 1) continue;
    held.push_back(std::string_view(column.path).substr(prefix.size()));
    if (name.empty() ? column.path.ends_with("/t") : held.back() == name) return column;
  }
  throw InputError(fmt::format("{} holds no table {}; give --table {}", result.path().string(),
                               name.empty() ? "of times" : text::excerpt(name), text::one_of(held)));
}

}  // namespace

void export_result(const ResultFile& result, const fs::path& file, std::string what,
                   const std::string& table) {
  const Format& format = format_of(file);
  if (what.empty()) what = format.groups.front();
  if (format.kind == Kind::vtk && what == "arrivals") what = "arrival_paths";
  check_fits(format, what);
  check_held(result, what);
  if (!table.empty() && (format.kind != Kind::rsf || what != "tables")) {
    throw InputError("--table picks one of the tables for an .rsf file; leave it out here");
  }
  refuse_to_replace({result.path()}, file);
  if (peek_record(file)) throw InputError(file.string() + " holds a result; choose another file with -o");
  switch (format.kind) {
    case Kind::csv:
      return write_csv(result, what, file);
    case Kind::vtk:
      return write_vtk(result, what, file);
    case Kind::rsf:
      return write_rsf(
          result, what == "tables" ? chosen_table(result, table) : result.column("seismograms/data"), file);
    case Kind::segy:
      return write_segy(result, file);
  }
}

}  // namespace raytrace::io
