#include "input/arrays.hpp"

#include <cmath>
#include <limits>
#include <span>

#include "base/text.hpp"
#include "input/field.hpp"
#include "input/limits.hpp"
#include "input/picks.hpp"
#include "input/resolved.hpp"

namespace raytrace::input {
namespace {

using formats::Array;

constexpr std::string_view left_out_note = "left out: ";

/// Nodes outside the model may hold anything, so these are numbers here, as YAML spells them.
constexpr std::pair<std::string_view, double> special_numbers[] = {
    {".nan", std::numeric_limits<double>::quiet_NaN()},
    {".inf", std::numeric_limits<double>::infinity()},
    {"-.inf", -std::numeric_limits<double>::infinity()}};

std::string spell_node_value(double number) {
  if (std::isfinite(number)) return spell(number);
  return std::string(special_numbers[std::isnan(number) ? 0 : number > 0 ? 1 : 2].first);
}

double read_node_value(const Value& value) {
  if (const std::optional<double> number = text::parse_number(value.node().text)) return *number;
  for (const auto& [word, number] : special_numbers) {
    if (value.is(word)) return number;
  }
  value.refuse("a number, or .nan");
}

double count_values(const Array& array) {
  double count = 1;
  for (const std::int64_t side : array.shape) count *= static_cast<double>(std::max<std::int64_t>(side, 1));
  return count;
}

/// The part of an array that starts at a byte offset, with the indices before `axis` fixed.
Node as_lists(const Node& whole, std::size_t axis = 0, std::int64_t offset = 0) {
  const Array& array = *whole.array;
  Node node = {.kind = Node::Kind::list, .line = whole.line, .source = whole.source};
  if (axis == array.shape.size()) {
    node.kind = Node::Kind::scalar;
    node.text = spell_node_value(array.at_byte(offset));
    return node;
  }
  node.children.reserve(array.shape[axis]);
  for (std::int64_t i = 0; i < array.shape[axis]; ++i)
    node.children.push_back(as_lists(whole, axis + 1, offset + i * array.strides[axis]));
  return node;
}

/// Lists within lists, each as long as the first at its level.
void read_level(const Value& list, std::span<const std::int64_t> shape, std::vector<double>& numbers) {
  for (const Value& item : list.items(limits::survey_values)) {
    if (shape.size() == 1) {
      numbers.push_back(read_node_value(item));
      continue;
    }
    const bool is_row = shape.size() == 2;
    if (!item.is_list())
      item.refuse(is_row ? "a row of the grid, such as [1500, 1600]"
                         : "a plane of the volume: a list of rows");
    if (std::ssize(item.node().children) != shape[1])
      item.refuse(fmt::format("as long as the first {}, which has {}", is_row ? "row" : "plane", shape[1]));
    read_level(item, shape.subspan(1), numbers);
  }
}

std::shared_ptr<const Array> read_rows(const Value& values) {
  const Node& first = values.items(limits::survey_values).front().node();
  Array array = {.shape = {std::ssize(values.node().children), std::ssize(first.children)}};
  if (!first.children.empty() && first.children.front().kind == Node::Kind::list)
    array.shape.push_back(std::ssize(first.children.front().children));
  const auto numbers = std::make_shared<std::vector<double>>();
  read_level(values, array.shape, *numbers);
  array.strides.assign(array.shape.size(), sizeof(double));
  for (std::size_t i = array.shape.size() - 1; i > 0; --i)
    array.strides[i - 1] = array.strides[i] * array.shape[i];
  array.data = numbers->data();
  array.owner = numbers;
  return std::make_shared<const Array>(std::move(array));
}

}  // namespace

bool spell_out(Node& array) {
  if (count_values(*array.array) > limits::survey_values) return false;
  array.assign(as_lists(array));
  return true;
}

void spell_out_arrays(const Value& root) {
  Node& node = root.node();
  if (node.kind == Node::Kind::array && is_pick_list(root.path())) return;
  if (node.kind == Node::Kind::array && node.key != "values") {
    if (is_field_key(node.key) && !node.array->shape.empty())
      root.fail(
          "an array goes under values, with where its nodes lie, as in {values: ARRAY, axes: [x, z], "
          "spacing: 10}");
    if (!spell_out(node)) {
      root.fail(fmt::format("the array is past the limit of {} values; put long lists of points in a file",
                            limits::survey_values));
    }
    return;
  }
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    Node& child = node.children[i];
    if (child.kind == Node::Kind::scalar) continue;
    const std::string step =
        root.is_list() ? fmt::format("[{}]", i) : (root.path().empty() ? "" : ".") + child.key;
    spell_out_arrays({root.reading(), child, root.path() + step});
  }
}

bool is_left_out(const Value& values) { return values.node().text.starts_with(left_out_note); }

std::shared_ptr<const Array> read_array(const Value& values) {
  if (values.node().kind == Node::Kind::array) return values.node().array;
  if (is_left_out(values)) {
    values.fail(
        "this survey was resolved from an array too large to be written into it; give the array again, or "
        "save it as .npy and put `file` in the place of `values`");
  }
  if (!values.is_list()) values.refuse("a 2-D array, such as [[1500, 1600], [1500, 1700]], or a 3-D one");
  return read_rows(values);
}

void resolve_array(const Value& values, const std::string& digest) {
  Node& node = values.node();
  if (node.kind != Node::Kind::array) return;
  const Array& array = *node.array;
  if (count_values(array) <= limits::resolved_array_values) return node.assign(as_lists(node));
  node.assign({.kind = Node::Kind::scalar,
               .quoted = true,
               .line = node.line,
               .source = node.source,
               .text = fmt::format("{}{} {}, digest {}", left_out_note, text::joined(array.shape, " x "),
                                   array.float64 ? "float64" : "float32", digest)});
}

}  // namespace raytrace::input
