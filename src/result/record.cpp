#include "result/record.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/version.hpp"

namespace raytrace::result {
namespace {

/// Stores one kind of tally, and the list of its names, from which merging knows how they combine.
template <class T>
void store(const std::map<std::string, T>& values, const std::string& list, Attributes& attributes) {
  std::vector<std::string> names;
  for (const auto& [name, value] : values) {
    attributes[name] = value;
    names.push_back(name);
  }
  attributes[list] = text::joined(names, " ");
}

template <class T>
std::map<std::string, T> restore(const std::string& list, const Attributes& attributes) {
  std::map<std::string, T> values;
  for (const std::string& name : split(value_of<std::string>(attributes, list))) {
    values[name] = value_of<T>(attributes, name);
  }
  return values;
}

}  // namespace

Record fresh_record(const std::string& fingerprint, const Shard& shard) {
  return {.fingerprint = fingerprint,
          .shard = shard,
          .version = std::string(version()),
          .tally = {.counts = {{"steps", 0}}, .seconds = {{"trace_seconds", 0.0}}}};
}

void Record::begin_run(const Engine& engine) {
  tally.counts["resumed_rays"] = tally.counts["rays_traced"];
  note_engine(engine.backend + (engine.detail.empty() ? "" : " (" + engine.detail + ")"));
}

void Record::note_engine(const std::string& engine) {
  std::erase(engines, engine);
  engines.push_back(engine);
}

Attributes attributes_of(const Record& record) {
  const std::string latest = record.engines.empty() ? "" : record.engines.back();
  Attributes attributes = {{"format_version", format_version},
                           {"version", record.version},
                           {"fingerprint", record.fingerprint},
                           {"shard_index", record.shard.index},
                           {"shard_count", record.shard.count},
                           {"backend", latest.substr(0, latest.find(' '))},
                           {"backends", text::joined(record.engines, "; ")}};
  store(record.tally.counts, "merge_counts", attributes);
  store(record.tally.seconds, "merge_seconds", attributes);
  store(record.tally.peaks, "merge_peaks", attributes);
  return attributes;
}

Record record_from(const Attributes& attributes) {
  return {
      .fingerprint = value_of<std::string>(attributes, "fingerprint"),
      .shard = {value_of<std::int64_t>(attributes, "shard_index"),
                value_of<std::int64_t>(attributes, "shard_count")},
      .version = value_of<std::string>(attributes, "version"),
      .engines = split(value_of<std::string>(attributes, "backends"), "; "),
      .tally = {restore<std::int64_t>("merge_counts", attributes),
                restore<double>("merge_seconds", attributes), restore<double>("merge_peaks", attributes)}};
}

}  // namespace raytrace::result
