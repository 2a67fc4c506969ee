#include "io/record.hpp"

#include <algorithm>

#include "io/hdf5_objects.hpp"

namespace raytrace::io {
namespace {

/// Stores one kind of tally, and the list of its names, from which merging knows how they combine.
template <class T>
void store(const std::map<std::string, T>& values, const std::string& list, trace::Attributes& attributes) {
  std::vector<std::string> names;
  for (const auto& [name, value] : values) {
    attributes[name] = value;
    names.push_back(name);
  }
  attributes[list] = join(names);
}

template <class T>
std::map<std::string, T> restore(const std::string& list, const trace::Attributes& attributes) {
  std::map<std::string, T> values;
  for (const std::string& name : split(value_of<std::string>(attributes, list))) {
    values[name] = value_of<T>(attributes, name);
  }
  return values;
}

}  // namespace

void Record::note_engine(const std::string& engine) {
  std::erase(engines, engine);
  engines.push_back(engine);
}

trace::Attributes attributes_of(const Record& record) {
  const std::string latest = record.engines.empty() ? "" : record.engines.back();
  trace::Attributes attributes = {
      {"format_version", format_version},      {"version", record.version},
      {"fingerprint", record.fingerprint},     {"shard_index", record.shard.index},
      {"shard_count", record.shard.count},     {"backend", latest.substr(0, latest.find(' '))},
      {"backends", join(record.engines, "; ")}};
  store(record.tally.counts, "merge_counts", attributes);
  store(record.tally.seconds, "merge_seconds", attributes);
  store(record.tally.peaks, "merge_peaks", attributes);
  return attributes;
}

Record record_from(const trace::Attributes& attributes) {
  return {
      .fingerprint = value_of<std::string>(attributes, "fingerprint"),
      .shard = {value_of<std::int64_t>(attributes, "shard_index"),
                value_of<std::int64_t>(attributes, "shard_count")},
      .version = value_of<std::string>(attributes, "version"),
      .engines = split(value_of<std::string>(attributes, "backends"), "; "),
      .tally = {restore<std::int64_t>("merge_counts", attributes),
                restore<double>("merge_seconds", attributes), restore<double>("merge_peaks", attributes)}};
}

}  // namespace raytrace::io
