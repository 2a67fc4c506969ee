#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "export/even_axis.hpp"
#include "export/export.hpp"
#include "export/output_stream.hpp"
#include "store/column_reader.hpp"

namespace raytrace::exports {
namespace {

using result::Column;

struct Axis {
  model::Axis nodes;
  std::string label;
  std::string unit;
};

/// Shots and receivers are placed by x or offset where that is evenly spaced, as migration programs expect.
/// In 3-D they must also lie in one line along x, or along y.
std::optional<Axis> station_axis(const store::ResultFile& result, const std::string& kind,
                                 const std::vector<double>& numbers) {
  std::optional<Axis> found;
  int varying = 0;
  for (const char* name : {"x", "offset", "offset_x", "y", "offset_y"}) {
    const Column* column = result.layout().find(kind + "s/" + name);
    if (column == nullptr) continue;
    const auto all = result.read_all<double>(column->path);
    std::vector<double> positions;
    positions.reserve(numbers.size());
    for (const double number : numbers) positions.push_back(all.at(static_cast<std::size_t>(number)));
    if (std::ranges::min(positions) < std::ranges::max(positions)) ++varying;
    if (const auto nodes = even_axis(positions); nodes && !found)
      found = Axis{*nodes, kind + " " + name, column->units};
  }
  return varying > 1 ? std::nullopt : found;
}

Axis axis_of(const store::ResultFile& result, const std::string& group, const std::string& name) {
  const Column& column = result.column(group + "/" + name);
  const auto values = result.read_all<double>(column.path);
  if (values.empty())
    throw InputError(result.path().string() + " holds no shots, and RSF has no empty arrays");
  if (auto axis = station_axis(result, name, values)) return *axis;
  return {require_even_axis(result, group, name, "RSF"), name, column.units == "1" ? "" : column.units};
}

/// RSF counts axes from the fastest. A sole phase gets none, so that tables are (z, x, shot) as usual, or (z,
/// y, x, shot).
std::string axes_text(const store::ResultFile& result, const Column& data) {
  const std::string group = data.path.substr(0, data.path.find('/'));
  std::string text;
  int number = 0;
  for (auto dimension = data.dimensions.rbegin(); dimension != data.dimensions.rend(); ++dimension) {
    if (dimension->name == "phase" && dimension->size == 1) continue;
    const Axis axis = axis_of(result, group, dimension->name);
    text +=
        fmt::format("\tn{0}={1}\n\to{0}={2}\n\td{0}={3}\n\tlabel{0}=\"{4}\"\n\tunit{0}=\"{5}\"\n", ++number,
                    axis.nodes.count, axis.nodes.origin, axis.nodes.spacing, axis.label, axis.unit);
  }
  return text;
}

}  // namespace

void write_rsf(const Context& context, const store::ResultFile& result, const Column& data,
               const std::filesystem::path& file) {
  // Madagascar looks for a relative `in` from the working folder, so the path is absolute.
  const std::string binary = std::filesystem::absolute(file).string() + "@";
  if (binary.find_first_of("\"\n") != std::string::npos) {
    throw InputError(binary +
                     ": an RSF header cannot name a path with a quote or a line break; choose another with " +
                     Setting{Option::output});
  }
  OutputStream header(context, file);
  header.put(fmt::format("raytrace {}: /{}\n{}\tlabel=\"{}\"\n\tunit=\"{}\"\n", result.record().version,
                         data.path, axes_text(result, data), data.meaning, data.units));
  header.put(fmt::format("\tdata_format=\"native_float\"\n\tesize=4\n\tin=\"{}\"\n", binary));
  OutputStream values(context, binary);
  store::ColumnReader(result, data, result::Type::f32).pass(data.rows() * data.row_values(), [&](auto bytes) {
    values.put(bytes);
  });
  header.publish_as_header_of(values);
}

}  // namespace raytrace::exports
