#include "labels.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <utility>

#include "formats/grids/labelled_array.hpp"

namespace raytrace::python {
namespace {

namespace nb = nanobind;
using formats::Attributes;
using formats::Packing;

Attributes attributes_from(const std::map<std::string, std::string>& texts,
                           const std::map<std::string, double>& numbers) {
  return {[texts](const char* key) { return texts.contains(key) ? texts.at(key) : ""; },
          [numbers](const char* key) {
            return numbers.contains(key) ? std::optional(numbers.at(key)) : std::nullopt;
          }};
}

struct Axis {
  formats::AxisLabel label;
  formats::StoredAxis stored;
};

Axis read_axis(std::string name, const Attributes& attributes, std::vector<double> coordinates,
               bool float32) {
  const formats::Dimension dimension = {std::move(name), std::move(coordinates), float32, attributes};
  return {formats::label_of(dimension), formats::labelled_axis(dimension, std::ssize(dimension.coordinates))};
}

void unpack(const Packing& packing, const nb::ndarray<double, nb::c_contig, nb::device::cpu>& values) {
  packing.unpack({values.data(), values.size()});
}

}  // namespace

void bind_labels(nb::module_& core) {
  const nb::class_<Attributes> attributes(core, "Attributes");
  nb::class_<Packing>(core, "Packing")
      .def(nb::init<const Attributes&>())
      .def_prop_ro("changes_values", &Packing::changes_values)
      .def("unpack", unpack, nb::arg("values").noconvert());
  nb::class_<Axis>(core, "Axis")
      .def_prop_ro("vertical", [](const Axis& axis) { return axis.label.vertical; })
      .def_prop_ro("upward", [](const Axis& axis) { return axis.label.upward; })
      .def_prop_ro("units", [](const Axis& axis) { return axis.label.units; })
      .def_prop_ro("coordinates", [](const Axis& axis) { return axis.stored.coordinates; })
      .def_prop_ro("resolution", [](const Axis& axis) { return axis.stored.resolution; });
  core.def("attributes_from", attributes_from).def("read_axis", read_axis);
}

}  // namespace raytrace::python
