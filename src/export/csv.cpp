#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "export/export.hpp"
#include "export/output_stream.hpp"
#include "store/column_reader.hpp"

namespace raytrace::exports {
namespace {

using result::Column;
using result::Type;

/// The shortest text that reads back as the same number.
template <class T>
void append_number(std::string& line, T number) {
  if (std::isnan(number)) {
    line += "nan";
    return;
  }
  std::array<char, 32> digits = {};
  line.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

/// Quoted where need be. A spreadsheet would run text that starts like a formula, unless a ' comes first.
std::string as_cell(std::string text) {
  if (!text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos)
    text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

/// Turns a column's values into cells, one after another: flags as words, and numbers of shots, receivers
/// and phases followed by their names.
class Cells {
 public:
  Cells(const store::ResultFile& result, const Column& column)
      : result_(&result),
        column_(&column),
        reader_(result, column,
                column.type == Type::f32 || column.type == Type::f64 ? column.type : Type::i64),
        names_(column.flags.empty() ? result.strings(result::leaf_of(column.path) + "s/name")
                                    : column.flags) {
    for (std::string& name : names_) name = as_cell(name);
  }

  /// "tables/first/t" is headed "first_t".
  std::string heading() const {
    std::string name = column_->path.substr(column_->path.find('/') + 1);
    std::replace(name.begin(), name.end(), '/', '_');
    return names_.empty() || !column_->flags.empty() ? name + "," : name + "," + name + "_name,";
  }

  /// Each cell ends in a comma.
  void append_next(std::string& line) {
    if (reader_.type() == Type::f32) append_number(line, reader_.next<float>());
    if (reader_.type() == Type::f64) append_number(line, reader_.next<double>());
    if (reader_.type() == Type::i64) append_code(line, reader_.next<std::int64_t>());
    line += ',';
  }

 private:
  void append_code(std::string& line, std::int64_t code) const {
    if (column_->flags.empty()) append_number(line, code);
    if (names_.empty()) return;
    if (code < 0 || code >= std::ssize(names_))
      result_->fail_as_damaged("/" + column_->path + " is out of range");
    line.append(column_->flags.empty() ? "," : "").append(names_[code]);
  }

  const store::ResultFile* result_;
  const Column* column_;
  store::ColumnReader reader_;
  std::vector<std::string> names_;
};

/// Columns read side by side, in the order in which people expect them.
class Row {
 public:
  Row(const store::ResultFile& result, std::vector<const Column*> columns) {
    static const std::vector<std::string> order =
        result::split("shot receiver phase angle azimuth status observed error t residual x y z px py pz");
    const auto rank = [](const Column* column) {
      return std::pair(result::group_of(column->path),
                       std::find(order.begin(), order.end(), result::leaf_of(column->path)));
    };
    std::stable_sort(columns.begin(), columns.end(), [&](auto* a, auto* b) { return rank(a) < rank(b); });
    for (const Column* column : columns) cells_.emplace_back(result, *column);
  }

  std::string heading() const {
    std::string line;
    for (const Cells& cells : cells_) line += cells.heading();
    return line;
  }

  void append_next(std::string& line) {
    for (Cells& cells : cells_) cells.append_next(line);
  }

 private:
  std::vector<Cells> cells_;
};

void put_line(OutputStream& out, std::string line) {
  line.back() = '\n';
  out.put(line);
}

/// "ray", "arrival" or "pick": the row numbers of a group, by which other exports refer to it.
std::string row_name(const store::ResultFile& result, const std::string& group) {
  return result.column(group + "/shot").dimensions.front().name;
}

void put_rows(const store::ResultFile& result, const std::string& group, OutputStream& out) {
  Row row(result, result.columns_in(group));
  put_line(out, row_name(result, group) + "," + row.heading());
  const std::int64_t rows = result.column(group + "/shot").rows();
  for (std::int64_t i = 0; i < rows; ++i) {
    std::string line = std::to_string(i) + ",";
    row.append_next(line);
    put_line(out, std::move(line));
  }
}

void put_paths(const store::ResultFile& result, const std::string& group, OutputStream& out) {
  const std::string owner = owner_of_paths(group);
  std::vector<const Column*> labels;
  for (const char* name : {"/shot", "/receiver", "/phase", "/angle", "/azimuth"}) {
    if (const Column* column = result.layout().find(owner + name)) labels.push_back(column);
  }
  Row ray(result, labels);
  Row sample(result, result.columns_in(group));
  put_line(out, row_name(result, owner) + "," + ray.heading() + sample.heading());
  const Column& counts = result.column(owner + "/path_count");
  store::ColumnReader count(result, counts, Type::i64);
  for (std::int64_t i = 0; i < counts.rows(); ++i) {
    std::string label = std::to_string(i) + ",";
    ray.append_next(label);
    for (auto left = count.next<std::int64_t>(); left > 0; --left) {
      std::string line = label;
      sample.append_next(line);
      put_line(out, std::move(line));
    }
  }
}

/// A line for each node of the arrays in and under a group, led by the node's coordinates.
void put_arrays(const store::ResultFile& result, const std::string& group, OutputStream& out) {
  std::vector<const Column*> arrays;
  for (const Column& column : result.layout().columns) {
    if (column.path.starts_with(group + "/") && column.dimensions.size() > 1) arrays.push_back(&column);
  }
  if (arrays.empty()) result.fail_as_damaged("/" + group + " has only its axes");
  const Column& first = *arrays.front();
  std::string heading;
  std::vector<std::vector<std::string>> axes;
  for (const result::Dimension& dimension : first.dimensions) {
    Cells cells(result, result.column(group + "/" + dimension.name));
    heading += cells.heading();
    for (std::string& cell : axes.emplace_back(dimension.size)) cells.append_next(cell);
  }
  Row node(result, arrays);
  put_line(out, heading + node.heading());
  const std::int64_t nodes = first.rows() * first.row_values();
  for (std::int64_t i = 0; i < nodes; ++i) {
    std::string line;
    std::int64_t stride = nodes;
    for (const auto& axis : axes) {
      stride /= std::ssize(axis);
      line += axis[i / stride % std::ssize(axis)];
    }
    node.append_next(line);
    put_line(out, std::move(line));
  }
}

}  // namespace

void write_csv(const Context& context, const store::ResultFile& result, const std::string& group,
               const std::filesystem::path& file) {
  OutputStream out(context, file);
  if (group == "rays" || group == "arrivals" || group == "residuals") {
    put_rows(result, group, out);
  } else if (group.ends_with("paths")) {
    put_paths(result, group, out);
  } else {
    put_arrays(result, group, out);
  }
  out.publish();
}

}  // namespace raytrace::exports
