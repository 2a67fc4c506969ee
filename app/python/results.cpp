#include "results.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "errors.hpp"

namespace raytrace::python {
namespace {

namespace nb = nanobind;

nb::ndarray<nb::numpy> take_array(const result::Column& column, result::Values& values) {
  std::vector<std::size_t> shape;
  for (const result::Dimension& dimension : column.dimensions) shape.push_back(dimension.size);
  nb::dlpack::dtype type;
  result::with_type(column.type, [&]<class Value>(Value) { type = nb::dtype<Value>(); });
  const nb::capsule owner(values.data.get(), [](void* block) noexcept {
    result::Values::Free()(static_cast<std::byte*>(block));
  });
  return {values.data.release(), shape.size(), shape.data(), owner, nullptr, type};
}

nb::tuple take_column(const result::Column& column, result::Values& values) {
  std::vector<std::string> dimensions;
  for (const result::Dimension& dimension : column.dimensions) dimensions.push_back(dimension.name);
  return nb::make_tuple(column.path, take_array(column, values), dimensions, column.units, column.meaning,
                        column.flags);
}

nb::tuple copy_text(const result::Text& text) {
  nb::list values;
  for (const std::string& value : text.values) values.append(to_str(value));
  return nb::make_tuple(text.path, values, text.dimension);
}

struct AttributeCopier {
  nb::object operator()(const auto& value) const { return nb::cast(value); }
  nb::object operator()(const result::Matrix& matrix) const {
    return nb::module_::import_("numpy").attr("reshape")(matrix.values,
                                                         nb::make_tuple(matrix.rows(), matrix.columns));
  }
};

}  // namespace

nb::tuple to_python(result::MemoryResult result) {
  nb::list columns;
  nb::list texts;
  nb::dict attributes;
  for (std::size_t i = 0; i < result.values.size(); ++i)
    columns.append(take_column(result.layout.columns[i], result.values[i]));
  for (const result::Text& text : result.layout.texts) texts.append(copy_text(text));
  for (const auto& [path, value] : result.layout.attributes)
    attributes[path.c_str()] = std::visit(AttributeCopier(), value);
  return nb::make_tuple(columns, texts, attributes);
}

}  // namespace raytrace::python
