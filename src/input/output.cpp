#include <algorithm>

#include "base/text.hpp"
#include "input/cusps.hpp"
#include "input/extent.hpp"
#include "input/limits.hpp"
#include "input/sections.hpp"
#include "input/sequence.hpp"

namespace raytrace::input {
namespace {

bool contains(const std::vector<std::string>& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Leaves out, for a 2-D model, the words that are for 3-D.
Words for_model(const model::Model& model, Words words) {
  if (!model.is_3d())
    std::erase_if(words,
                  [](std::string_view word) { return word == "y" || word == "py" || word == "azimuth"; });
  return words;
}

/// A product's settings, if it is asked for. `true` stands for all the defaults.
std::optional<Value> wanted(const Section& output, std::string_view product) {
  std::optional<Value> value = output.find(product);
  if (!value || !value->is_scalar()) return value;
  if (value->is("false")) return std::nullopt;
  if (!value->is("true")) value->refuse("true, false, or a map of settings");
  value->replace("{}");
  return value;
}

survey::Paths read_paths(const Value& value, const survey::Survey& survey) {
  const survey::Trace& trace = survey.trace;
  const Section section = value.section({"interval", "tolerance", "fields"});
  const Value interval = section.get_or("interval", trace.step);
  survey::Paths paths = {.interval = interval.positive()};
  if (trace.max_time / paths.interval > limits::samples_per_ray) {
    interval.fail(
        fmt::format("{} s gives up to {:.3g} samples a ray, past the limit of {:g}; lengthen it or "
                    "shorten trace.max_time",
                    paths.interval, trace.max_time / paths.interval, limits::samples_per_ray));
  }
  if (const std::optional<Value> tolerance = section.find("tolerance"))
    paths.tolerance = tolerance->positive();
  const Value fields = section.get_or("fields", survey.model.is_3d() ? "[t, x, y, z]" : "[t, x, z]");
  paths.fields = fields.choices(for_model(survey.model, {"t", "x", "y", "z", "px", "py", "pz"}));
  return paths;
}

survey::Method read_method(const Section& section, const survey::Survey& survey) {
  const Value value = section.get_or("method", "rays");
  const auto method = static_cast<survey::Method>(value.choice({"rays", "eikonal"}));
  if (method == survey::Method::rays) {
    value.identify("");  // as in the results of versions that had no such key
    return method;
  }
  for (const survey::Phase& phase : survey.phases) {
    refuse_cusps(value, survey.model, phase.wave, "use method: rays");
    if (phase.events.empty()) continue;
    value.fail(
        fmt::format("eikonal gives first breaks, which have no events, but the phase '{}' has some; use "
                    "method: rays, or give that phase a survey of its own",
                    phase.name));
  }
  return method;
}

survey::Arrivals read_arrivals(const Value& value, const survey::Survey& survey) {
  const Section section = value.section({"keep", "paths", "method"});
  const survey::Method method = read_method(section, survey);
  const bool eikonal = method == survey::Method::eikonal;
  const Value keep = section.get_or("keep", eikonal ? "first" : "all");
  const bool first_only = keep.choice({"all", "first", "picked"}) != 0;
  if (keep.is("picked") && !survey.picks) keep.fail("there are no picks; add them, or keep first or all");
  if (eikonal && !first_only)
    keep.warn("method: eikonal finds only first breaks; method: rays finds later arrivals");
  return {first_only || eikonal, section.get_or("paths", "false").flag(), method,
          keep.is("picked") ? std::make_shared<const survey::PickedPairs>(*survey.picks) : nullptr};
}

enum class Marks { nodes, edges };

survey::Sequence read_marks(const Value& value, Marks marks, const model::Range& extent) {
  survey::Sequence sequence = read_sequence(value, limits::mesh_along);
  if (marks == Marks::edges && sequence.count < 2)
    value.fail("these are the edges of cells; give at least two");
  for (std::int64_t i = 1; i < sequence.count; ++i) {
    if (sequence[i] > sequence[i - 1]) continue;
    value.fail(
        fmt::format("{} follows {}, but the values must rise; sort them", sequence[i], sequence[i - 1]));
  }
  if (!covers(extent, {sequence.first, sequence.last})) {
    value.warn(
        fmt::format("it runs from {:.10g} to {:.10g}, and the model from {:.10g} to {:.10g}; what lies "
                    "outside stays empty",
                    sequence.first, sequence.last, extent.low, extent.high));
  }
  return sequence;
}

survey::Mesh read_mesh(const Section& section, Marks marks, const model::Model& model) {
  const physics::Frame& frame = model.frame;
  constexpr std::string_view example = "{from: 0, to: 1000, step: 50}";
  survey::Mesh mesh = {
      read_marks(section.get("x", example), marks, {frame.x0, frame.survey_x(model.width)}),
      read_marks(section.get("z", example), marks, {frame.z0, frame.survey_z(model.height)})};
  if (model.is_3d())
    mesh.y = read_marks(section.get("y", example), marks, {frame.y0, frame.survey_y(model.breadth)});
  const std::int64_t fewer = marks == Marks::edges ? 1 : 0;
  if ((marks == Marks::edges ? mesh.cells() : mesh.nodes()) > limits::mesh_cells) {
    section.fail(fmt::format("{} x {}{} is past the limit of {} in all; make x{} or z coarser",
                             mesh.x.count - fewer,
                             model.is_3d() ? fmt::format("{} x ", mesh.y.count - fewer) : "",
                             mesh.z.count - fewer, limits::mesh_cells, model.is_3d() ? ", y" : ""));
  }
  return mesh;
}

void refuse_what_needs_rays(const Section& section, const survey::Tables& tables) {
  if (tables.strongest)
    section.blame("keep").fail("method: eikonal finds only first breaks; keep first, or use method: rays");
  for (const std::string_view field : {"spreading", "kmah"}) {
    if (!tables.has(field)) continue;
    section.blame("fields").fail(fmt::format(
        "method: eikonal gives t and angle, but no {}; leave it out, or use method: rays", field));
  }
  if (tables.has("amplitude"))
    section.blame("fields").warn(
        "method: eikonal gives no amplitude, so that field is all NaN; use method: rays");
}

survey::Tables read_tables(const Value& value, const survey::Survey& survey) {
  const Section section =
      value.section(for_model(survey.model, {"x", "y", "z", "keep", "fields", "fill", "method"}));
  const std::vector<std::string> keep = section.get_or("keep", "first").choices({"first", "strongest"});
  survey::Tables tables = {
      read_mesh(section, Marks::nodes, survey.model),
      contains(keep, "first"),
      contains(keep, "strongest"),
      section.get_or("fields", "t")
          .choices(for_model(survey.model, {"t", "angle", "azimuth", "spreading", "kmah", "amplitude"})),
      section.get_or("fill", "false").flag(),
      read_method(section, survey)};
  if (tables.method == survey::Method::eikonal) {
    refuse_what_needs_rays(section, tables);
    tables.fill = false;  // there is nothing left to fill
  }
  for (const survey::Phase& phase : survey.phases) {
    if (tables.fill && phase.events.empty())
      refuse_cusps(section.blame("fill"), survey.model, phase.wave, "remove fill");
  }
  if (tables.fill && !(tables.first && tables.has("t"))) {
    section.blame("fill").fail("true completes first-arrival times; add first to keep and t to fields");
  }
  return tables;
}

survey::Illumination read_illumination(const Value& value, const model::Model& model) {
  const Section section = value.section(for_model(model, {"x", "y", "z", "of"}));
  return {read_mesh(section, Marks::edges, model),
          section.get_or("of", "rays").choice({"rays", "arrivals"}) == 1};
}

void check_sampling(const Value& interval, const Value& source, const survey::Wavelet& wavelet) {
  const bool is_ricker = wavelet.kind == survey::Wavelet::Kind::ricker;
  if (const double longest = 1 / (2 * wavelet.highest_frequency); interval.number() > longest) {
    interval.warn(fmt::format("{} s aliases a {}; use {:.3g} s or less", interval.number(),
                              is_ricker
                                  ? fmt::format("{} Hz wavelet", wavelet.peak_frequency)
                                  : fmt::format("wavelet that reaches {:.3g} Hz", wavelet.highest_frequency),
                              longest));
  }
  if (is_ricker) return;
  const double samples = wavelet.reach(0) * std::max(1 / interval.number(), wavelet.top_frequency);
  if (samples <= survey::Wavelet::longest_reach) return;
  source.fail(fmt::format(
      "its tails last {:.3g} s, or {:.3g} samples, past the limit of {:g}; lengthen the interval, or {}",
      wavelet.reach(0), samples, survey::Wavelet::longest_reach,
      wavelet.kind == survey::Wavelet::Kind::ormsby ? "widen the ramps from F1 to F2 and from F3 to F4"
                                                    : "shorten the table or thin its rows"));
}

survey::Seismograms read_seismograms(const Value& value, const survey::Survey& survey) {
  const Section section = value.section({"interval", "duration", "wavelet", "component"});
  const Value interval = section.get("interval", "0.002");
  const Value duration = section.get_or("duration", survey.trace.max_time);
  const Value source = section.get("wavelet", "{ricker: 25}");
  const Words components = {"ray", "x", "z", "pressure", "y"};
  const std::size_t component =
      section.get_or("component", "ray")
          .choice(survey.travels_as(physics::Wave::sh) ? components : for_model(survey.model, components));

  const double samples = whole_steps(duration.positive(), interval.positive()) + 1;
  if (samples < 2)
    duration.refuse(fmt::format("at least the interval, {} s; both are in seconds", interval.number()));
  if (samples > limits::trace_samples ||
      samples * static_cast<double>(survey.receivers.size()) > limits::gather_samples) {
    interval.fail(
        fmt::format("{} s gives {:.3g} samples for each of {}, and the limits are {} a trace and "
                    "{} a shot; lengthen it or shorten the duration",
                    interval.number(), samples, text::counted(survey.receivers.size(), "receiver"),
                    limits::trace_samples, limits::gather_samples));
  }
  survey::Wavelet wavelet = read_wavelet(source, std::max(duration.number(), survey.trace.max_time));
  check_sampling(interval, source, wavelet);
  if (duration.number() > survey.trace.max_time) {
    duration.warn(
        fmt::format("arrivals after trace.max_time, {} s, are missing; raise it", survey.trace.max_time));
  }
  return {interval.number(), static_cast<std::int64_t>(samples), std::move(wavelet),
          static_cast<survey::Component>(component)};
}

/// The product, if any, that is made from arrivals.
std::optional<std::string_view> user_of_arrivals(const survey::Output& output) {
  if (output.sensitivity) return "sensitivity";
  if (output.seismograms) return "seismograms";
  if (output.illuminates_by_arrivals()) return "illumination";
  return std::nullopt;
}

/// Reads the products other than paths and arrivals. False if none is wanted.
bool read_other_products(const Section& section, const survey::Survey& survey, survey::Output& output) {
  const model::Model& model = survey.model;
  for (const std::string_view product : {"tables", "illumination", "sensitivity", "seismograms"}) {
    const std::optional<Value> value = wanted(section, product);
    if (!value) {
      if (section.has(product)) section.blame(product).replace("");
    } else if (product == "tables") {
      output.tables = read_tables(*value, survey);
    } else if (product == "illumination") {
      output.illumination = read_illumination(*value, model);
    } else if (product == "sensitivity") {
      output.sensitivity = read_mesh(value->section(for_model(model, {"x", "y", "z"})), Marks::edges, model);
    } else {
      output.seismograms = read_seismograms(*value, survey);
    }
  }
  return output.tables || output.illumination || output.sensitivity || output.seismograms;
}

}  // namespace

bool lists_only_eikonal(const Value& output, bool has_picks) {
  const auto entry = [](const std::optional<Value>& map, std::string_view key) -> std::optional<Value> {
    if (!map || !map->has(key)) return std::nullopt;
    return Value(map->reading(), *map->node().child(key), "");
  };
  const auto listed = [&](std::string_view product) {
    const std::optional<Value> value = entry(output, product);
    return value && !value->is("false");
  };
  const auto says = [&](std::string_view product, std::string_view key, std::string_view word) {
    const std::optional<Value> value = entry(entry(output, product), key);
    return value && value->is(word);
  };
  const bool tables = says("tables", "method", "eikonal"), arrivals = says("arrivals", "method", "eikonal");
  const bool needs_arrivals = has_picks || listed("arrivals") || listed("sensitivity") ||
                              listed("seismograms") || listed("illumination");
  return (tables || arrivals) && tables == listed("tables") && arrivals == needs_arrivals &&
         !listed("paths") && listed("illumination") == says("illumination", "of", "arrivals");
}

survey::Output read_output(const Value& value, const survey::Survey& survey) {
  const Section section = value.section(
      {"file", "model", "paths", "arrivals", "tables", "illumination", "sensitivity", "seismograms"});
  survey::Output output;
  if (const std::optional<Value> file = section.find("file")) output.file = file->file();
  output.model = section.get_or("model", "true").flag();

  const bool has_receivers = survey.receivers.size() > 0;
  const bool lists_none = !read_other_products(section, survey, output) && !wanted(section, "paths") &&
                          !wanted(section, "arrivals");
  section.get_or("paths", lists_none && !survey.picks ? "true" : "false");
  const Value arrivals = section.get_or("arrivals", lists_none && has_receivers ? "true" : "false");
  const std::optional<std::string_view> user = user_of_arrivals(output);
  if ((user || survey.picks) && arrivals.is("false")) arrivals.replace("true");

  if (const std::optional<Value> paths = wanted(section, "paths")) output.paths = read_paths(*paths, survey);
  if (wanted(section, "arrivals")) output.arrivals = read_arrivals(arrivals, survey);
  const bool eikonal = output.has_arrivals_by(survey::Method::eikonal);
  output.arrival_paths = output.paths.value_or(survey::Paths{.interval = eikonal ? 0 : survey.trace.step});
  if (!output.paths && survey.model.is_3d()) output.arrival_paths.fields = {"t", "x", "y", "z"};
  if (eikonal && output.seismograms) {
    section.blame("seismograms")
        .fail(
            "these need amplitudes, which method: eikonal does not give; use method: rays for the arrivals");
  }
  if (output.arrivals && !has_receivers) {
    section.blame(user.value_or("arrivals"))
        .fail(fmt::format("this needs receivers; add them, as in receivers: {{x: [100, 200], {}z: 0}}",
                          survey.model.is_3d() ? "y: 100, " : ""));
  }
  if (has_receivers && !output.arrivals)
    value.log().info("output: nothing listed uses the receivers; arrivals: true would");
  return output;
}

}  // namespace raytrace::input
