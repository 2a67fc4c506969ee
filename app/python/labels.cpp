#include "labels.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <utility>

#include "formats/grids/labelled_array.hpp"

namespace raytrace::python {
namespace {

namespace nb = nanobind;
using formats::Attributes;
using formats::NumberType;
using formats::Packing;
/// An attribute's values, and whether they are floats.
using Numbers = std::pair<std::vector<double>, bool>;

/// `kind` and `bytes` are those of the NumPy type of the values.
Attributes attributes_from(const std::map<std::string, std::string>& texts,
                           const std::map<std::string, Numbers>& numbers, const std::string& kind,
                           std::int64_t bytes) {
  const NumberType type = {kind == "i"   ? NumberType::Kind::signed_integer
                           : kind == "u" ? NumberType::Kind::unsigned_integer
                                         : NumberType::Kind::floating,
                           bytes};
  return {type, [texts](const char* key) { return texts.contains(key) ? texts.at(key) : ""; },
          [numbers](const char* key) {
            const auto [values, floating] = numbers.contains(key) ? numbers.at(key) : Numbers();
            return formats::NumberAttribute{values, floating};
          }};
}

struct Axis {
  formats::AxisLabel label;
  formats::StoredAxis stored;
};

Axis read_axis(std::string name, const Attributes& attributes, std::vector<double> coordinates) {
  const formats::Dimension dimension = {std::move(name), std::move(coordinates), attributes};
  return {formats::label_of(dimension), formats::labelled_axis(dimension, std::ssize(dimension.coordinates))};
}

std::string axes_order(const std::vector<Axis>& axes, const std::string& directions) {
  std::vector<formats::AxisLabel> labels(axes.size());
  std::ranges::transform(axes, labels.begin(), &Axis::label);
  return formats::labelled_order(labels, directions);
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
      .def("valid_range_only", &Packing::valid_range_only)
      .def("unpack", unpack, nb::arg("values").noconvert());
  nb::class_<Axis>(core, "Axis")
      .def_prop_ro("numbers_lines", [](const Axis& axis) { return axis.label.numbers_lines; })
      .def_prop_ro("upward", [](const Axis& axis) { return axis.label.upward; })
      .def_prop_ro("units", [](const Axis& axis) { return axis.label.units; })
      .def_prop_ro("coordinates", [](const Axis& axis) { return axis.stored.coordinates; })
      .def_prop_ro("resolution", [](const Axis& axis) { return axis.stored.resolution; });
  core.def("attributes_from", attributes_from).def("read_axis", read_axis).def("axes_order", axes_order);
  core.def("holds_elevations", [](const std::string& name, const Attributes& of) {
    return formats::holds_elevations(name, formats::stated_upward(of));
  });
}

}  // namespace raytrace::python
