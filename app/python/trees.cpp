#include "trees.hpp"

#include <nanobind/ndarray.h>

#include <memory>
#include <utility>

namespace raytrace::python {
namespace {

namespace nb = nanobind;
using input::Node;

std::string text_of(nb::handle scalar) {
  const auto bytes = nb::cast<nb::bytes>(scalar);
  return {bytes.c_str(), bytes.size()};
}

std::shared_ptr<const formats::Array> borrow_array(nb::handle tree) {
  using Floats = nb::ndarray<nb::ro, nb::device::cpu>;
  const auto floats = std::make_shared<const Floats>(nb::cast<Floats>(tree));
  formats::Array array = {
      .data = floats->data(), .float64 = floats->dtype() == nb::dtype<double>(), .owner = floats};
  if (!array.float64 && floats->dtype() != nb::dtype<float>()) throw nb::type_error("not an array of floats");
  for (std::size_t axis = 0; axis < floats->ndim(); ++axis) {
    array.shape.push_back(static_cast<std::int64_t>(floats->shape(axis)));
    array.strides.push_back(floats->stride(axis) * static_cast<std::int64_t>(floats->itemsize()));
  }
  return std::make_shared<const formats::Array>(std::move(array));
}

Node node_from(nb::handle tree, const std::shared_ptr<const input::Source>& source) {
  Node node = {.source = source};
  if (nb::isinstance<nb::bytes>(tree)) {
    node.kind = Node::Kind::scalar;
    node.text = text_of(tree);
  } else if (nb::isinstance<nb::list>(tree)) {
    node.kind = Node::Kind::list;
    node.children.reserve(nb::len(tree));
    for (const nb::handle item : nb::borrow<nb::list>(tree)) node.children.push_back(node_from(item, source));
  } else if (nb::isinstance<nb::dict>(tree)) {
    node.kind = Node::Kind::map;
    for (const auto [key, value] : nb::borrow<nb::dict>(tree))
      node.children.emplace_back(node_from(value, source)).key = text_of(key);
  } else if (!tree.is_none()) {
    node.kind = Node::Kind::array;
    node.array = borrow_array(tree);
  }
  return node;
}

}  // namespace

Node to_node(nb::handle tree) { return node_from(tree, input::source_in_memory()); }

}  // namespace raytrace::python
