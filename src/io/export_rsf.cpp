#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "base/error.hpp"
#include "io/column_reader.hpp"
#include "io/export.hpp"
#include "io/output_stream.hpp"

namespace raytrace::io {
namespace {

using trace::Column;

struct Axis {
  std::int64_t count = 0;
  double origin = 0;
  double spacing = 1;
  std::string label;
  std::string unit;
};

/// Nothing unless the values are distinct and evenly spaced.
std::optional<Axis> even_axis(const std::vector<double>& values, const std::string& label,
                              const std::string& unit) {
  Axis axis = {std::ssize(values), values.front(), 1, label, unit == "1" ? "" : unit};
  if (axis.count > 1) axis.spacing = (values.back() - values.front()) / static_cast<double>(axis.count - 1);
  for (std::int64_t i = 0; i < axis.count; ++i) {
    const double expected = axis.origin + static_cast<double>(i) * axis.spacing;
    if (!(std::abs(values[i] - expected) < 1e-6 * std::abs(axis.spacing))) return std::nullopt;
  }
  return axis;
}

/// Shots and receivers are placed by x or offset where that is evenly spaced, as migration programs expect.
std::optional<Axis> station_axis(const ResultFile& result, const std::string& kind,
                                 const std::vector<double>& numbers) {
  for (const char* name : {"x", "offset"}) {
    const Column* column = result.layout().find(kind + "s/" + name);
    if (column == nullptr) continue;
    const auto all = result.read_all<double>(column->path);
    std::vector<double> positions;
    positions.reserve(numbers.size());
    for (const double number : numbers) positions.push_back(all.at(static_cast<std::size_t>(number)));
    return even_axis(positions, kind + " " + name, column->units);
  }
  return std::nullopt;
}

Axis axis_of(const ResultFile& result, const std::string& group, const std::string& name) {
  const Column& column = result.column(group + "/" + name);
  const auto values = result.read_all<double>(column.path);
  if (values.empty())
    throw InputError(result.path().string() + " holds no shots, and RSF has no empty arrays");
  if (auto axis = station_axis(result, name, values)) return *axis;
  if (auto axis = even_axis(values, name, column.units)) return *axis;
  throw InputError(fmt::format(
      "{}: /{} is not evenly spaced, which RSF needs; export to .csv, or give output.{}.{} a step",
      result.path().string(), column.path, group, name));
}

/// RSF counts axes from the fastest. A sole phase gets none, so that tables are (z, x, shot) as usual.
std::string axes_text(const ResultFile& result, const Column& data) {
  const std::string group = data.path.substr(0, data.path.find('/'));
  std::string text;
  int number = 0;
  for (auto dimension = data.dimensions.rbegin(); dimension != data.dimensions.rend(); ++dimension) {
    if (dimension->name == "phase" && dimension->size == 1) continue;
    const Axis axis = axis_of(result, group, dimension->name);
    text += fmt::format("\tn{0}={1}\n\to{0}={2}\n\td{0}={3}\n\tlabel{0}=\"{4}\"\n\tunit{0}=\"{5}\"\n",
                        ++number, axis.count, axis.origin, axis.spacing, axis.label, axis.unit);
  }
  return text;
}

}  // namespace

void write_rsf(const ResultFile& result, const Column& data, const std::filesystem::path& file) {
  // Madagascar looks for a relative `in` from the working folder, so the path is absolute.
  const std::string binary = std::filesystem::absolute(file).string() + "@";
  if (binary.find_first_of("\"\n") != std::string::npos) {
    throw InputError(
        binary + ": an RSF header cannot name a path with a quote or a line break; choose another with -o");
  }
  OutputStream header(file);
  header.put(fmt::format("raytrace {}: /{}\n{}\tlabel=\"{}\"\n\tunit=\"{}\"\n", result.record().version,
                         data.path, axes_text(result, data), data.meaning, data.units));
  header.put(fmt::format("\tdata_format=\"native_float\"\n\tesize=4\n\tin=\"{}\"\n", binary));
  header.flush();
  OutputStream values(binary);
  ColumnReader(result, data, trace::Type::f32).pass(data.rows() * data.row_values(), [&](auto bytes) {
    values.put(bytes);
  });
  values.flush();
  remove_file(SideFiles(file).whole);  // an older header must never describe the new values
  values.publish();
  header.publish();
}

}  // namespace raytrace::io
