#pragma once

#include <string>
#include <vector>

#include "result/sink.hpp"

namespace raytrace::result {

inline constexpr std::int64_t format_version = 1;

/// What traces the rays, for the record.
struct Engine {
  std::string backend;  ///< "cpu" or "cuda"
  std::string detail;   ///< the instruction set or the GPU's name
};

/// What a result says of itself: whose it is, what made it, and the tally.
struct Record {
  std::string fingerprint;
  Shard shard;
  std::string version;
  std::vector<std::string> engines;  ///< such as "cpu (avx2)": each once, the latest last
  Tally tally;

  /// Counts the rays so far as resumed, and notes what traces the rest.
  void begin_run(const Engine& engine);
  void note_engine(const std::string& engine);
  bool is_of(const std::string& survey_fingerprint, const Shard& part) const {
    return fingerprint == survey_fingerprint && shard == part;
  }
};

/// Of a result that this version is about to begin.
Record fresh_record(const std::string& fingerprint, const Shard& shard);

Attributes attributes_of(const Record& record);
Record record_from(const Attributes& attributes);

}  // namespace raytrace::result
