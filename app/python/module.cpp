// raytrace._core: the library's calls for session.py. Each lets go of the GIL and never calls back.

#include <H5public.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>

#include <memory>
#include <mutex>
#include <utility>

#include "../tracing_options.hpp"
#include "base/version.hpp"
#include "errors.hpp"
#include "input/field.hpp"
#include "input/limits.hpp"
#include "input/yaml_reader.hpp"
#include "labels.hpp"
#include "results.hpp"
#include "session/session.hpp"
#include "trees.hpp"

namespace raytrace::python {
namespace {

namespace nb = nanobind;
using session::Session;

/// The arguments that a session was made with, checked before its survey is read.
struct Settings {
  int threads;
  session::Options options;

  Settings(const std::string& backend, std::optional<int> wanted_threads, const std::string& memory,
           std::optional<int> device)
      : threads(wanted_threads.value_or(available_cores())),
        options(app::tracing_options(backend, device, memory, threads)) {}
};

/// The context of one call. The log's messages wait here until the caller's thread takes them.
class Call {
 public:
  explicit Call(const Settings& settings)
      : context{.log = Log([this](Log::Level level, std::string_view text) { keep(level, text); },
                           spell_as_keyword),
                .threads = settings.threads},
        options(settings.options) {}

  nb::list take_messages() {
    std::unique_lock lock(mutex_);
    const auto messages = std::exchange(messages_, {});
    lock.unlock();
    nb::list taken;
    for (const auto& [level, text] : messages) taken.append(nb::make_tuple(level, to_str(text)));
    return taken;
  }

  Context context;
  const session::Options options;

 private:
  void keep(Log::Level level, std::string_view text) {
    const std::lock_guard lock(mutex_);
    messages_.emplace_back(level, text);
  }

  std::mutex mutex_;
  std::vector<std::pair<Log::Level, std::string>> messages_;
};

template <class Work>
auto without_gil(const Call& call, Work work) {
  const StopScope scope(call.context.stop);
  const nb::gil_scoped_release released;
  return work();
}

std::unique_ptr<Session> load_file(const Call& call, const std::filesystem::path& file) {
  return without_gil(call, [&] { return std::make_unique<Session>(call.context, input::read_yaml(file)); });
}

std::unique_ptr<Session> load_tree(const Call& call, nb::handle tree) {
  input::Node node = to_node(tree);
  return without_gil(call, [&] { return std::make_unique<Session>(call.context, std::move(node)); });
}

input::Draft changed(const Session& session, const Call& call, const nb::bytes& key, nb::handle tree) {
  const std::string path(key.c_str(), key.size());
  input::Node node = to_node(tree);
  return without_gil(call, [&] { return session.draft().changed(call.context, path, std::move(node)); });
}

nb::tuple trace(Session& session, const Call& call) {
  return to_python(without_gil(call, [&] { return session.trace(call.context, call.options); }));
}

void trace_to_file(Session& session, const Call& call, const std::filesystem::path& file, bool force) {
  without_gil(call, [&] { session.trace_to_file(call.context, call.options, {file, force}); });
}

nb::tuple invert_picks(Session& session, const Call& call) {
  return to_python(without_gil(call, [&] { return session.invert(call.context, call.options); }));
}

void invert_picks_to_file(Session& session, const Call& call, const std::filesystem::path& file, bool force) {
  without_gil(call, [&] { session.invert_to_file(call.context, call.options, {file, force}); });
}

nb::list field_keys() {
  nb::list keys;
  for (const std::string_view key : input::field_keys) keys.append(to_str(key));
  return keys;
}

bool hdf5_is_thread_safe() {
  hbool_t safe = false;
  H5is_library_threadsafe(&safe);
  return safe;
}

void bind_calls(nb::module_& core) {
  nb::enum_<Log::Level>(core, "Level")
      .value("DEBUG", Log::Level::debug)
      .value("INFO", Log::Level::info)
      .value("WARNING", Log::Level::warning)
      .value("ERROR", Log::Level::error);
  nb::class_<Settings>(core, "Settings")
      .def(nb::init<const std::string&, std::optional<int>, const std::string&, std::optional<int>>(),
           nb::arg("backend"), nb::arg("threads").none(), nb::arg("memory"), nb::arg("device").none());
  nb::class_<Call>(core, "Call")
      .def(nb::init<const Settings&>())
      .def("stop", [](Call& call) { call.context.stop.make(); })
      .def("take_messages", &Call::take_messages);
}

void bind_session(nb::module_& core) {
  const nb::class_<input::Draft> draft(core, "Draft");
  nb::class_<Session>(core, "Session")
      .def("resolved", [](const Session& session) { return to_str(session.survey().resolved); })
      .def("changed", changed, nb::arg("call"), nb::arg("key"), nb::arg("tree").none())
      .def("adopt", [](Session& session, input::Draft& made) { session.adopt(std::move(made)); })
      .def("trace", trace)
      .def("trace_to_file", trace_to_file)
      .def("invert", invert_picks)
      .def("invert_to_file", invert_picks_to_file);
  core.def("load_file", load_file).def("load_tree", load_tree);
}

}  // namespace

NB_MODULE(_core, core) {
  nb::set_leak_warnings(false);  // a daemon thread or a traceback may rightly hold a session at exit
  translate_errors();
  core.attr("VERSION") = to_str(version());
  core.attr("DEEPEST_NESTING") = input::limits::nesting;
  core.attr("MOST_VALUES") = input::limits::survey_values;
  core.attr("FIELD_KEYS") = field_keys();
  core.attr("HDF5_IS_THREAD_SAFE") = hdf5_is_thread_safe();
  bind_calls(core);
  bind_session(core);
  bind_labels(core);
}

}  // namespace raytrace::python
