#pragma once

#include <string>
#include <vector>

#include "trace/sink.hpp"

namespace raytrace::io {

inline constexpr std::int64_t format_version = 1;

/// What a result says of itself: whose it is, what made it, and the tally.
struct Record {
  std::string fingerprint;
  trace::Shard shard;
  std::string version;
  std::vector<std::string> engines;  ///< such as "cpu (avx2)": each once, the latest last
  trace::Tally tally;

  void note_engine(const std::string& engine);
  bool is_of(const std::string& survey_fingerprint, const trace::Shard& part) const {
    return fingerprint == survey_fingerprint && shard == part;
  }
};

trace::Attributes attributes_of(const Record& record);
Record record_from(const trace::Attributes& attributes);

}  // namespace raytrace::io
