#include "errors.hpp"

#include <exception>

#include "base/error.hpp"

namespace raytrace::python {
namespace {

namespace nb = nanobind;

void raise_as(const char* type, const Error& error) {
  const nb::object raised = nb::module_::import_("raytrace.errors").attr(type);
  PyErr_SetObject(raised.ptr(), to_str(error.message().spelt(spell_as_keyword)).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_as("InputError", error);
  } catch (const RunError& error) {
    raise_as("RunError", error);
  }
}

}  // namespace

std::string spell_as_keyword(const Setting& setting) {
  if (setting.option == Option::list_devices) return "`raytrace devices`";
  if (setting.option == Option::force) return "`force=True`";
  if (setting.option == Option::backend && !setting.value.empty())
    return "`backend=\"" + setting.value + "\"`";
  return plain_spelling(setting);  // the keywords are named as the options are
}

nb::str to_str(std::string_view text) {
  return nb::str(nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace"));
}

void translate_errors() { nb::register_exception_translator(translate); }

}  // namespace raytrace::python
